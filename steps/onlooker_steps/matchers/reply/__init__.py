"""Matchers for a streamed reply on any target."""
