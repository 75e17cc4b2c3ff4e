"""Steps about the scripted model, on any target."""

from onlooker_steps.model import answers, faults, told

__all__ = ["answers", "faults", "told"]
