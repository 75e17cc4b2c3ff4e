"""The [slack] section."""

from typing import Literal

from pydantic import Field

from onlooker_drivers.settings import CommandLine, CommandSection, ProjectPath, Seconds
from onlooker_drivers.slack.live.settings import LiveSettings


class SlackSettings(CommandSection):
    command: CommandLine | None = None
    events_url: str | None = None
    manifest: ProjectPath | None = None
    model: Literal["scripted", "real"] = "scripted"
    start_timeout: Seconds = 30
    reply_timeout: Seconds = 60
    quiet_time: Seconds = 5
    # Bolt for Python answers five at a time unless told otherwise; a queue in the bot must not look like silence.
    conversations: int = Field(default=4, ge=1)
    live: LiveSettings = Field(default_factory=LiveSettings)
