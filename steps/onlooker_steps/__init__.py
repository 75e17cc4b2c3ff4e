"""The step library. Importing it registers every sentence."""

from onlooker_steps import backend_faults, desktop, extension, model, reply, screen, slack, web

__all__ = ["backend_faults", "desktop", "extension", "model", "reply", "screen", "slack", "web"]
