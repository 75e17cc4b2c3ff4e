"""The local workspace: a Slack server on loopback, and its web client."""
