"""Sentences about any screen: a desktop window, a page, a popup or a side panel."""

from onlooker_steps.screen import acting, kinds, places, seeing

__all__ = ["acting", "kinds", "places", "seeing"]
