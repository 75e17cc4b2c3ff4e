"""Sentences about any screen: a desktop window, a page, a popup or a side panel."""

from onlooker_steps.screen import actions, approved_pictures, checks, element_kinds, locations, tabs

__all__ = ["actions", "approved_pictures", "checks", "element_kinds", "locations", "tabs"]
