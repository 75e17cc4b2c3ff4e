"""Sentences about a desktop app."""

from onlooker_steps.desktop import app, files, main_process, outside

__all__ = ["app", "files", "main_process", "outside"]
