"""The parts from which each driver builds its section of the settings."""

import os
import shlex
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo

from onlooker_drivers.core.source_files import BUILD_FOLDERS

_SHELL_OPERATORS = {"&&", "||", "|", "&", ";", ">", ">>", "<", "2>&1"}


def _relative_to_settings(path: Path, info: ValidationInfo) -> Path:
    root: Path = (info.context or {}).get("root", Path.cwd())
    return (root / path.expanduser()).resolve()


def _split(command: object) -> object:
    if not isinstance(command, str):
        return command
    # On Windows a backslash separates folders and escapes nothing.
    words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    # As an argument it would do harm: `npm install && npm run build` would install packages called run and build.
    for word in _SHELL_OPERATORS.intersection(words):
        raise ValueError(f'no shell runs it, so {word} does not work. Use a script, or ["sh", "-c", "…"]')
    return words


def _as_text(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


ProjectPath = Annotated[Path, AfterValidator(_relative_to_settings)]
CommandLine = Annotated[tuple[str, ...], BeforeValidator(_split), Field(min_length=1)]
Variables = dict[str, Annotated[str, BeforeValidator(_as_text)]]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class SettingsSection(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", validate_default=True, defer_build=True)


class CommandSection(SettingsSection):
    """A section whose commands take `env` and `cwd`, and whose product may ask a model."""

    env: Variables = Field(default_factory=dict)
    cwd: ProjectPath = Path()
    model: Literal["scripted", "real"] = "scripted"


class BuiltSection(CommandSection):
    """A section for a product that may have to be built first."""

    build: CommandLine | None = None
    outputs: tuple[ProjectPath, ...] = ()
    build_timeout: Seconds = 600

    def output_folders(self) -> list[Path]:
        """For each output, the folder with a name such as `dist` that holds it, or else the entry in `cwd`."""
        inside = [output.relative_to(self.cwd) for output in self.outputs if output.is_relative_to(self.cwd)]
        folders = []
        for parts in (path.parts for path in inside if path.parts):
            last = next((index for index, part in enumerate(parts) if part in BUILD_FOLDERS), 0)
            folders.append(self.cwd.joinpath(*parts[: last + 1]))
        return folders
