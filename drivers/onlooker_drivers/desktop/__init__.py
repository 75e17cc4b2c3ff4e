"""Starts a desktop app in isolation and attaches to its windows."""
