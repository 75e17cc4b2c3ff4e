"""One [[services]] entry."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator

from onlooker_drivers.core.settings import CommandLine, CommandSection, Seconds


def _web_address(url: str) -> str:
    parts = urlsplit(url.replace("{port}", "1"))
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("it should be an address such as http://127.0.0.1:3000/health")
    return url


def _origin(url: str) -> str:
    if urlsplit(_web_address(url))._replace(scheme="", netloc="").geturl().strip("/"):
        raise ValueError("it should be an address with no path, such as https://api.example.com")
    return url.rstrip("/")


class ServiceSettings(CommandSection):
    command: CommandLine
    ready_url: Annotated[str, AfterValidator(_web_address)]
    ready_timeout: Seconds = 60
    name: str | None = None
    targets: tuple[Literal["slack", "desktop", "extension"], ...] = ("slack", "desktop", "extension")
    stands_in_for: Annotated[str, AfterValidator(_origin)] | None = None
