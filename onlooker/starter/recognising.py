"""Guesses what a folder holds, and how it is started."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

Section = dict[str, Any]

_BUILT = ["dist", "build", "out", ".output/chrome-mv3", "build/chrome-mv3-prod", "dist/chrome", "build/extension"]
_UNBUILT = [".", "extension", "src", "public", "app", "static"]
_NODE_SLACK = {"@slack/bolt", "@slack/socket-mode", "@slack/web-api", "@chat-adapter/slack"}
_NOT_SOURCE = {"node_modules", "venv", "env", "site-packages", "tests", "test", "steps", "features", "dist", "build"}
_MOST_FILES = 2000
_PYTHON_START = re.compile(r"__name__\s*==\s*.__main__|^\S.*\.start\(", re.MULTILINE)
_SOCKET_MODE = re.compile(r"SocketMode(Handler|Client|Receiver)|socketMode\s*:\s*(?!false)|mode:\s*.socket")


def recognise(root: Path) -> dict[str, Section]:
    """The settings' sections, by name."""
    package = _json(root / "package.json")
    found = {"slack": _bot(root, package), "desktop": _desktop(root, package), "extension": _extension(root, package)}
    return {name: section for name, section in found.items() if section}


def place_to_ask(root: Path, bot: Section) -> str | None:
    """Where a bot listens, if its manifest shows that it hears no mentions."""
    manifest = _text(root / bot.get("manifest", ""))
    if "app_mention" in manifest or "message.channels" in manifest or "message.im" not in manifest:
        return None
    return "an assistant thread" if "assistant_thread_started" in manifest else "a direct message"


def _bot(root: Path, package: dict[str, Any]) -> Section | None:
    if _NODE_SLACK & _dependencies(package):
        sources = dict(_sources(root, {".js", ".mjs", ".cjs", ".ts"}))
        entry = package.get("main") or _likeliest(list(sources)) or "index.js"
        command = ["npm", "start"] if "start" in package.get("scripts", {}) else ["node", entry]
    else:
        sources = dict(_sources(root, {".py"}))
        of_slack = [name for name, text in sources.items() if re.search(r"\bslack_(bolt|sdk)\b", text)]
        if not of_slack:
            return None
        startable = [name for name, text in sources.items() if _PYTHON_START.search(text)]
        entry = _likeliest([name for name in startable if name in of_slack] or startable or of_slack)
        command = [*_python_of(root), entry]
    section: Section = {"command": command}
    if not any(map(_SOCKET_MODE.search, sources.values())):
        section |= {"env": {"PORT": "{port}"}, "events_url": "http://127.0.0.1:{port}/slack/events"}
    for manifest in sorted(root.glob("*manifest.*")):
        if manifest.suffix in (".json", ".yaml", ".yml") and "display_information" in _text(manifest):
            return section | {"manifest": manifest.name}
    return section


def _desktop(root: Path, package: dict[str, Any]) -> Section | None:
    if "electron" not in _dependencies(package):
        return None
    section: Section = {"command": ["npx", "electron", "."]}
    main = os.path.normpath(package.get("main", "index.js"))
    is_built = not (root / main).exists() or Path(main).parts[0].startswith(("dist", "out", "build", "."))
    if is_built and "build" in package.get("scripts", {}):
        section |= {"build": ["npm", "run", "build"], "outputs": [Path(main).as_posix()]}
    return section


def _extension(root: Path, package: dict[str, Any]) -> Section | None:
    holders = [folder for folder in _BUILT + _UNBUILT if "manifest_version" in _json(root / folder / "manifest.json")]
    frameworks = {"wxt": ".output/chrome-mv3", "plasmo": "build/chrome-mv3-prod", "@crxjs/vite-plugin": "dist"}
    built = [folder for name, folder in frameworks.items() if name in _dependencies(package)]
    built += [folder for folder in holders if folder in _BUILT]
    if not built and not holders:
        return None
    if "build" not in package.get("scripts", {}):
        return {"path": (built or holders)[0], "pages": "pages"}
    path = built[0] if built else "dist"
    return {"path": path, "pages": "pages", "build": ["npm", "run", "build"], "outputs": [f"{path}/manifest.json"]}


def _python_of(root: Path) -> list[str]:
    for interpreter in (".venv/bin/python", "venv/bin/python", ".venv/Scripts/python.exe", "venv/Scripts/python.exe"):
        if (root / interpreter).exists():
            return [interpreter]
    for lock, tool in {"uv.lock": "uv", "poetry.lock": "poetry"}.items():
        if (root / lock).exists():
            return [tool, "run", "python"]
    return ["{python}"]


def _likeliest(names: list[str]) -> str:
    usual = ("app", "main", "bot", "index", "server")
    return min(names, key=lambda name: (name.count("/"), Path(name).stem not in usual, name), default="")


def _sources(root: Path, suffixes: set[str]) -> Iterator[tuple[str, str]]:
    def walk() -> Iterator[Path]:
        for folder, folders, names in os.walk(root):
            folders[:] = sorted(name for name in folders if name not in _NOT_SOURCE and not name.startswith("."))
            yield from (Path(folder, name) for name in sorted(names) if Path(name).suffix in suffixes)

    return ((file.relative_to(root).as_posix(), _text(file)) for file in islice(walk(), _MOST_FILES))


def _dependencies(package: dict[str, Any]) -> set[str]:
    return {*package.get("dependencies", {}), *package.get("devDependencies", {})}


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""


def _json(file: Path) -> dict[str, Any]:
    with suppress(ValueError, TypeError):
        return dict(json.loads(_text(file)))
    return {}
