"""Reads a Slack message as a person sees it. `reading` and `tree` are light; `reader.read` does the work."""
