"""Matchers for what only a Slack reply has: threads, cards, forms and acknowledgements."""
