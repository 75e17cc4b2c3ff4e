"""Reads a behave project, picks the scenarios to run and finds the mistakes in them, without starting anything."""
