"""The settings of any target whose product streams replies."""

from typing import Annotated

from pydantic import AfterValidator, Field

from onlooker_drivers.core.settings import CommandSection, Seconds
from onlooker_drivers.reply import checks  # noqa: F401 (registers the names that `ignore` takes)
from onlooker_drivers.reply.breakage import known_check


class ReplySettings(CommandSection):
    reply_timeout: Seconds = 60
    quiet_time: Seconds = 5
    settle_time: Seconds = 1
    placeholders: tuple[Annotated[str, Field(pattern=r"\S")], ...] = ()
    ignore: tuple[Annotated[str, AfterValidator(known_check)], ...] = ()
