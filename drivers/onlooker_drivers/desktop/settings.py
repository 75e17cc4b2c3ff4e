"""The [desktop] section."""

from typing import Annotated

from pydantic import Field

from onlooker_drivers.core.settings import CommandLine, Seconds, SettingsSection
from onlooker_drivers.screen.chat.settings import ScreenSettings

NonBlankText = Annotated[str, Field(pattern=r"\S")]


class WindowSettings(SettingsSection):
    """Which window is the app's own. All that is given must match."""

    title: NonBlankText | None = None
    url: NonBlankText | None = None
    shows: NonBlankText | None = None


class DesktopSettings(ScreenSettings):
    command: CommandLine
    window: WindowSettings = Field(default_factory=WindowSettings)
    start_timeout: Seconds = 30
    sandbox: bool | None = None
    inspect: bool = True
    optional: bool = False
    ignore_errors: tuple[NonBlankText, ...] = ()

    @property
    def names_electron(self) -> bool:
        return any("{electron}" in word for word in self.command)

    def ignores(self, error: str) -> bool:
        return any(words in error for words in self.ignore_errors)
