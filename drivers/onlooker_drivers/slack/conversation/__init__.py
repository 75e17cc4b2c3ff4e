"""Turns one scenario's journal into replies, and decides when each is finished."""
