"""Sentences about a Chrome extension."""

from onlooker_steps.extension import actions, backend, highlights, state

__all__ = ["actions", "backend", "highlights", "state"]
