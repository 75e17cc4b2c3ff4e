"""Reads the parts of a Slack app manifest that change what Slack does."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from onlooker_drivers.core.errors import SetupError

_FIX = "Copy it from the App Manifest page of the app's settings, or correct `manifest` under [slack]."


@dataclass(frozen=True, slots=True)
class AppManifest:
    scopes: tuple[str, ...]
    events: tuple[str, ...]
    commands: tuple[str, ...]
    interactive: bool
    has_assistant: bool
    bot_name: str | None


def read_manifest(path: Path) -> AppManifest:
    try:
        source = path.read_bytes()
        document = json.loads(source) if path.suffix == ".json" else yaml.safe_load(source)
        scopes = _names(document, "oauth_config.scopes.bot")
        if not scopes:
            raise ValueError("it lists no scopes under oauth_config.scopes.bot")
        commands = _at(document, "features.slash_commands", list) or []
        events = _names(document, "settings.event_subscriptions.bot_events")
        views = {"assistant_view", "agent_view"} & set(_at(document, "features", dict) or ())
        return AppManifest(
            scopes=scopes,
            events=events,
            commands=tuple(_at(command, "command", str) for command in commands),
            interactive=bool(_at(document, "settings.interactivity.is_enabled", bool)),
            has_assistant=bool(views) or "assistant_thread_started" in events,
            bot_name=_at(document, "features.bot_user.display_name", str),
        )
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        raise SetupError(f"The manifest {path} cannot be used: {error}.\n{_FIX}") from None


def _at(document: Any, path: str, kind: type) -> Any:
    for key in path.split("."):
        if document is None:
            return None
        if not isinstance(document, dict):
            raise ValueError(f"{path} is not inside a mapping")
        document = document.get(key)
    if document is not None and not isinstance(document, kind):
        raise ValueError(f"{path} is not a {kind.__name__}")
    return document


def _names(document: Any, path: str) -> tuple[str, ...]:
    names = _at(document, path, list) or []
    if not all(isinstance(name, str) for name in names):
        raise ValueError(f"{path} is not a list of names")
    return tuple(names)
