"""Finds and uses things on a screen as a person does, for desktop windows and browser pages alike."""
