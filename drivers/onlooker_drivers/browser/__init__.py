"""Finds and starts Chromium through Playwright."""
