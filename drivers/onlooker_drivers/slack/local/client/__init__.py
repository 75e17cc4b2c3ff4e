"""The local Slack's web client: a person chats with the bot in it, and the live path is tested against it."""
