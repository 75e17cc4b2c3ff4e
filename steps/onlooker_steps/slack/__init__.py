"""Sentences about a Slack bot."""
