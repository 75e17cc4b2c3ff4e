"""A Slack workspace on loopback that is as strict as Slack, and records all that happens in it."""
