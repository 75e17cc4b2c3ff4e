"""Sentences about a web app."""

from onlooker_steps.web import app, backend, downloads

__all__ = ["app", "backend", "downloads"]
