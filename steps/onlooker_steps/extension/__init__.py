"""Sentences about a Chrome extension."""

from onlooker_steps.extension import backend, highlights, state, using

__all__ = ["backend", "highlights", "state", "using"]
