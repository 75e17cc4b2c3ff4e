"""The [web] section."""

from typing import Annotated

from pydantic import Field, ValidationInfo, field_validator

from onlooker_drivers.core.settings import CommandLine, Seconds
from onlooker_drivers.screen.chat.settings import ScreenSettings
from onlooker_drivers.services.settings import WebAddress


class WebSettings(ScreenSettings):
    command: CommandLine | None = None
    url: WebAddress
    start_timeout: Seconds = 60
    backend_timeout: Seconds = 60
    ignore_errors: tuple[Annotated[str, Field(pattern=r"\S")], ...] = ()

    @field_validator("url")
    @classmethod
    def _port_reaches_the_server(cls, url: str, info: ValidationInfo) -> str:
        if "command" in info.data and "env" in info.data:
            is_passed = "{port}" in " ".join([*(info.data["command"] or ()), *info.data["env"].values()])
            if "{port}" in url and not (is_passed and info.data["command"]):
                raise ValueError("{port} is a free port for `command`, so it has to be in `command` or `env` too")
        return url
