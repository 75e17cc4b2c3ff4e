import onlooker_steps  # noqa: F401
