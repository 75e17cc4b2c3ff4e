"""A web app: its server, and a fresh browser profile for each scenario."""
