"""Loads a Chrome extension as shipped and drives its pages."""
