"""Reads and checks onlooker.toml, or [tool.onlooker] in pyproject.toml."""

import os
import tomllib
import typing
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from io import StringIO
from pathlib import Path
from typing import Annotated, Any

from dotenv import dotenv_values
from pydantic import BaseModel, Field, StringConstraints, ValidationError, create_model
from pydantic_core import ErrorDetails

from onlooker.targets import TARGETS
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.secret_variables import keep_secrets_among
from onlooker_drivers.core.settings import Seconds, SettingsSection
from onlooker_drivers.core.text import did_you_mean
from onlooker_drivers.services.settings import ServiceSettings
from onlooker_drivers.target.interface import S, Target

if typing.TYPE_CHECKING:
    _TargetSections = SettingsSection
else:
    _SECTIONS = {target.name: (target.settings_type() | None, None) for target in TARGETS}
    _TargetSections = create_model("_TargetSections", __base__=SettingsSection, **_SECTIONS)


_Filled = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Settings(_TargetSections):
    browser: str | None = None
    step_timeout: Seconds = 10
    scenario_timeout: Seconds = 300
    names: dict[_Filled, _Filled] = Field(default_factory=dict)
    services: tuple[ServiceSettings, ...] = ()

    def section(self, target: Target[S, Any]) -> S | None:
        section: S | None = getattr(self, target.name)
        return section

    def configured(self) -> list[tuple[Target[Any, Any], Any]]:
        """The targets that have a section, each with that section."""
        return [(target, section) for target in TARGETS if (section := self.section(target))]


def find_settings(start: Path) -> Path | None:
    """The nearest file of settings in or above `start`."""
    for folder in [start, *start.parents]:
        if (path := folder / "onlooker.toml").is_file():
            return path
        if (path := folder / "pyproject.toml").is_file() and b"[tool.onlooker" in path.read_bytes():
            return path
    return None


def load_settings(start: Path) -> tuple[Settings, Path]:
    """The nearest settings, and the folder that holds them."""
    path = find_settings(start)
    if path is None:
        raise SetupError(f"There is no onlooker.toml in or above {start}. Run `onlooker init` to write one.")
    keep_project_secrets(start)
    table = _read(path)
    return _validated(table.get("tool", {}).get("onlooker", table), path), path.parent


def load_variables(root: Path) -> dict[str, str]:
    return {**_saved_variables(root), **os.environ}


def keep_project_secrets(start: Path) -> None:
    """Has this process redact the secrets of the environment, of .env files and of the settings, even faulty ones."""
    keep_secrets_among(os.environ)
    if not (path := find_settings(start)):
        return
    folders = {path.parent}
    with suppress(SetupError):
        table = _read(path)
        for section in _tables_in(table.get("tool", {}).get("onlooker", table)):
            keep_secrets_among({key: value for key, value in section.items() if isinstance(value, str | int)})
            # A product reads its own .env, and may print what it found there.
            folders.add(path.parent / str(section.get("cwd", "")))
    for folder in folders:
        with suppress(SetupError, OSError):
            keep_secrets_among(_saved_variables(folder))


def _tables_in(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else []:
        yield from _tables_in(item)


def _saved_variables(folder: Path) -> dict[str, str]:
    file = folder / ".env"
    return _parsed_variables(_text_of(file)) if file.is_file() else {}


@cache
def _parsed_variables(text: str) -> dict[str, str]:
    """Cached, so that a line that cannot be read is reported once."""
    saved = dotenv_values(stream=StringIO(text))
    return {name: value for name, value in saved.items() if value is not None}


def _read(path: Path) -> dict[str, Any]:
    text = _text_of(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hint = " It has curly quotes, and TOML takes only straight ones." if set(text) & set("“”‘’") else ""
        raise SetupError(f"{path} is not valid TOML: {error}.{hint}") from None


def _text_of(path: Path) -> str:
    try:
        # A command pasted from a web page often has non-breaking spaces.
        return path.read_text(encoding="utf-8-sig").replace("\N{NO-BREAK SPACE}", " ")
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8. Save it as UTF-8.") from None


def _validated(table: dict[str, Any], path: Path) -> Settings:
    try:
        settings = Settings.model_validate(
            table, context={"root": path.parent, "targets": [each.name for each in TARGETS]}
        )
    except ValidationError as invalid:
        errors = invalid.errors()
        problems = [f"{path}: {_describe(each)}" for each in errors if not any(_explains(e, each) for e in errors)]
        raise SetupError("\n".join(problems)) from None
    if settings.browser and ("/" in settings.browser or os.sep in settings.browser):
        return settings.model_copy(update={"browser": str(path.parent / Path(settings.browser).expanduser())})
    return settings


def _explains(cause: ErrorDetails, effect: ErrorDetails) -> bool:
    """Whether one error only follows from the other: a key is missing as it is misspelt, or a list lost an item."""
    here, there = cause["loc"], effect["loc"]
    if (cause["type"], effect["type"]) == ("extra_forbidden", "missing"):
        return here[:-1] == there[:-1] and bool(did_you_mean(str(here[-1]).lower(), [str(there[-1])]))
    return effect["type"] == "too_short" and here[:-1] == there


def _describe(error: ErrorDetails) -> str:
    names = [part for part in error["loc"] if isinstance(part, str)]
    key = ".".join(names)
    if error["type"] == "extra_forbidden":
        known = list(_section_at(names[:-1]).model_fields)
        return f"`{key}` is not a setting." + (
            did_you_mean(names[-1].lower(), known) or f" Known here: {', '.join(known)}."
        )
    if error["type"] == "missing":
        return f"`{key}` is missing."
    return f"`{key}`: {error['msg'].removeprefix('Value error, ')} (it is {error['input']!r})."


def _section_at(names: list[str]) -> type[BaseModel]:
    section: type[BaseModel] = Settings
    for name in names:
        if name in section.model_fields:
            section = next(_sections_in(section.model_fields[name].annotation), section)
    return section


def _sections_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from _sections_in(argument)
