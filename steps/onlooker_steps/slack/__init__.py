"""Steps about a Slack bot."""

from onlooker_steps.slack import asking, content, conversation, faults, interaction, rendering, streaming

__all__ = ["asking", "content", "conversation", "faults", "interaction", "rendering", "streaming"]
