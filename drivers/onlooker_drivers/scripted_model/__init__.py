"""A language model on loopback that says what a scenario tells it to."""
