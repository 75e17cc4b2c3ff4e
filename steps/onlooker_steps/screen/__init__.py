"""Sentences about any screen: a desktop window, a page, a popup or a side panel."""
