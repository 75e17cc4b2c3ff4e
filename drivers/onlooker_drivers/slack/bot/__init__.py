"""Starts a team's bot, unchanged, and points it at the Slack and the model of this run."""
