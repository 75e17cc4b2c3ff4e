"""Asks a Slack bot, in the local workspace or a live one, and returns its reply as a timeline."""
