"""Steps that ask a bot and judge its reply, in Slack or on a screen."""

from onlooker_steps.reply import asking, content, conversation, reading, rendering, streaming

__all__ = ["asking", "content", "conversation", "reading", "rendering", "streaming"]
