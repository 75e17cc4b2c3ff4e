"""Sentences about a Chrome extension."""
