"""The step library. Importing it registers every sentence."""

from onlooker_steps import desktop, extension, model, screen, slack, web

__all__ = ["desktop", "extension", "model", "screen", "slack", "web"]
