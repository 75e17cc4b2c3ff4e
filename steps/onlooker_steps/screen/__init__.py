"""Sentences about any screen: a desktop window, a page, a popup or a side panel."""

from onlooker_steps.screen import (
    actions,
    appearance,
    approved_pictures,
    checks,
    element_kinds,
    gestures,
    locations,
    tabs,
)

__all__ = ["actions", "appearance", "approved_pictures", "checks", "element_kinds", "gestures", "locations", "tabs"]
