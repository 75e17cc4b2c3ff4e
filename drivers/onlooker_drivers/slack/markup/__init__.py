"""Reads a Slack message as a person sees it. The entry points are in `reader`."""
