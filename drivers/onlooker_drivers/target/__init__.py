"""What a target implements to be registered, and the helpers for it."""
