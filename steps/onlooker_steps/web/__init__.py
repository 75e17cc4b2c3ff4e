"""Sentences about a web app."""

from onlooker_steps.web import app

__all__ = ["app"]
