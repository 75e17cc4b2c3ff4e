"""The settings that every target with a screen has for its chat."""

from onlooker_drivers.core.settings import BuiltSection
from onlooker_drivers.reply.settings import ReplySettings
from onlooker_drivers.screen.chat import checks  # noqa: F401 (registers the names that `ignore` takes)


class ScreenSettings(BuiltSection, ReplySettings):
    pass
