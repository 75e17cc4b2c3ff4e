"""The [extension] section."""

from onlooker_drivers.settings import BuiltSection, ProjectPath


class ExtensionSettings(BuiltSection):
    path: ProjectPath
    pages: ProjectPath | None = None
