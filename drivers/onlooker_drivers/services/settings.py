"""One [[services]] entry."""

from onlooker_drivers.settings import CommandLine, CommandSection


class ServiceSettings(CommandSection):
    command: CommandLine
    ready_url: str
