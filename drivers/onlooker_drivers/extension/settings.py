"""The [extension] section."""

from typing import Annotated

from pydantic import Field

from onlooker_drivers.core.settings import ProjectPath, Seconds
from onlooker_drivers.screen.chat.settings import ScreenSettings


class ExtensionSettings(ScreenSettings):
    path: ProjectPath
    production_path: ProjectPath | None = None
    pages: ProjectPath | None = None
    marks: str = "mark"
    quiet: Seconds = 1
    backend_timeout: Seconds = 60
    ignore_errors: tuple[Annotated[str, Field(min_length=1)], ...] = ()
    fresh_browser: bool = False
    switches: tuple[str, ...] = ()
