"""One [[services]] entry."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, ValidationInfo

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


def _known_target(name: str, info: ValidationInfo) -> str:
    known = (info.context or {}).get("targets", [name])
    if name not in known:
        raise ValueError(f"Input should be {', '.join(map(repr, known[:-1]))} or {known[-1]!r}")
    return name


WebAddress = Annotated[str, AfterValidator(_web_address)]


class ServiceSettings(CommandSection):
    command: CommandLine
    ready_url: WebAddress
    ready_timeout: Seconds = 60
    name: str | None = None
    targets: tuple[Annotated[str, AfterValidator(_known_target)], ...] | None = None
    """The targets that need it; all by default."""
    stands_in_for: Annotated[str, AfterValidator(_origin)] | None = None
