"""Steps that only a Slack bot has."""

from onlooker_steps.slack import asking, conversation, faults, interaction

__all__ = ["asking", "conversation", "faults", "interaction"]
