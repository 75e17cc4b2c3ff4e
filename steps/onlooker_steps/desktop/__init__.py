"""Sentences about a desktop app."""
