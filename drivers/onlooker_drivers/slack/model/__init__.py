"""Plain data about Slack: journal entries, actions, faults and replies."""
