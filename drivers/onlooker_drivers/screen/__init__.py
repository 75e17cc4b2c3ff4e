"""Finds and uses elements on a screen as a person does, for desktop windows and browser pages alike."""
