"""What a scenario needs from a run. Its steps and tags say so, and the runner schedules or skips it accordingly."""

from collections.abc import Iterable
from enum import Flag, auto
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from onlooker.settings import Settings


class Need(Flag):
    NOTHING = 0
    SLACK = auto()
    DESKTOP = auto()
    EXTENSION = auto()
    LOCAL_SLACK = auto()
    """Skipped on live Slack."""
    SCRIPTED_MODEL = auto()
    """Skipped with a real model, or with a bot that Onlooker did not start."""
    STARTED_BOT = auto()
    """Skipped with a bot that Onlooker did not start."""
    BOT_TO_ITSELF = auto()
    """No other Slack scenario runs meanwhile."""
    CALM = auto()
    """It measures time, so only a few others of its kind run meanwhile."""
    ALONE = auto()
    """No other scenario runs meanwhile."""


TARGETS = {Need.SLACK: "slack", Need.DESKTOP: "desktop", Need.EXTENSION: "extension"}
TAGS = {"alone": Need.ALONE, "timing": Need.CALM, "local-only": Need.LOCAL_SLACK}


def combined(needs: Iterable[Need]) -> Need:
    return reduce(or_, needs, Need.NOTHING)


def unmet(needs: Need, settings: "Settings", live: bool) -> str | None:
    """Why a scenario with these needs is skipped, if it is."""
    for target, section in TARGETS.items():
        if target in needs and getattr(settings, section) is None:
            return f"the settings have no [{section}] section"
    if Need.SLACK not in needs or settings.slack is None:
        return None
    if Need.LOCAL_SLACK in needs and live:
        return "it needs the local Slack, and this run is live"
    if Need.SCRIPTED_MODEL in needs and settings.slack.model == "real":
        return "it scripts the model, and the bot uses a real one"
    if needs & (Need.SCRIPTED_MODEL | Need.STARTED_BOT) and live and not settings.slack.command:
        return "it needs a bot that Onlooker starts, and [slack] has no command"
    return None
