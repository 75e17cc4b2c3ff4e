"""The [desktop] section."""

from onlooker_drivers.settings import BuiltSection, CommandLine


class DesktopSettings(BuiltSection):
    command: CommandLine
