"""The Web API, one module for each family. Importing a module registers its methods."""

from onlooker_drivers.slack.local.server.methods import (
    apps,  # noqa: F401
    assistant,  # noqa: F401
    chat,  # noqa: F401
    conversations,  # noqa: F401
    files,  # noqa: F401
    reactions,  # noqa: F401
    streams,  # noqa: F401
    users,  # noqa: F401
    views,  # noqa: F401
)
