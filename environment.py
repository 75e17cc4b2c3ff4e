from onlooker.hooks import before_all  # noqa: F401
