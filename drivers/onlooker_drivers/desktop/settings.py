"""The [desktop] section."""

from typing import Annotated

from pydantic import Field

from onlooker_drivers.settings import BuiltSection, CommandLine, Seconds, Section

Words = Annotated[str, Field(pattern=r"\S")]


class WindowSettings(Section):
    """Which window is the app's own. All that is given must match."""

    title: Words | None = None
    url: Words | None = None
    shows: Words | None = None


class DesktopSettings(BuiltSection):
    command: CommandLine
    window: WindowSettings = Field(default_factory=WindowSettings)
    start_timeout: Seconds = 30
    sandbox: bool | None = None
    inspect: bool = True
    ignore_errors: tuple[Words, ...] = ()
