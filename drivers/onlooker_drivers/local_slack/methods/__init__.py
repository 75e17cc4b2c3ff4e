"""The Web API, one module for each family. Importing a module registers its methods."""

from onlooker_drivers.local_slack.methods import (  # noqa: F401
    apps,
    assistant,
    chat,
    conversations,
    files,
    reactions,
    streams,
    users,
    views,
)
