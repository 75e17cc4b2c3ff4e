"""Sentences about any screen: a desktop window, a page, a popup or a side panel."""

from onlooker_steps.screen import places

__all__ = ["places"]
