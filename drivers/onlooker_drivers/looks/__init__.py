"""Compares a screen with an approved picture."""
