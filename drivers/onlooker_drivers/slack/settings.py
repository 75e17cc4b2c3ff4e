"""The [slack] section."""

from typing import Annotated

from pydantic import AfterValidator, Field

from onlooker_drivers.core.settings import CommandLine, ProjectPath, Seconds
from onlooker_drivers.reply.settings import ReplySettings
from onlooker_drivers.slack import checks  # noqa: F401 (registers the names that `ignore` takes)
from onlooker_drivers.slack.capabilities import known_capability
from onlooker_drivers.slack.live_settings import LiveSettings


class SlackSettings(ReplySettings):
    command: CommandLine | None = None
    events_url: Annotated[str, Field(pattern=r"^https?://")] | None = None
    manifest: ProjectPath | None = None
    start_timeout: Seconds = 30
    without: tuple[Annotated[str, AfterValidator(known_capability)], ...] = ()
    # Bolt for Python answers five at a time unless told otherwise; a queue in the bot must not look like silence.
    conversations: int = Field(default=4, ge=1)
    live: LiveSettings = Field(default_factory=LiveSettings)
