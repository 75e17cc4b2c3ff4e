"""A live workspace: sends through the real client or a user token, and samples what the bot writes."""
