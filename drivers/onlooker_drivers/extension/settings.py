"""The [extension] section."""

from typing import Annotated

from pydantic import Field

from onlooker_drivers.core.settings import BuiltSection, ProjectPath, Seconds


class ExtensionSettings(BuiltSection):
    path: ProjectPath
    production_path: ProjectPath | None = None
    pages: ProjectPath | None = None
    marks: str = "mark"
    quiet: Seconds = 1
    backend_timeout: Seconds = 60
    ignore_errors: tuple[Annotated[str, Field(min_length=1)], ...] = ()
    fresh_browser: bool = False
    switches: tuple[str, ...] = ()
