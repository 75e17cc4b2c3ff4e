"""An extension's files, checked before any browser starts."""

import json
import re
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote, urlsplit

from onlooker_drivers.core.errors import ProductFault, SetupError

LARGEST_UNPACKED_MB = 2048
_CODE = {".js", ".mjs", ".cjs", ".html", ".htm", ".json"}
_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)

# With these alone, an extension can neither leave nor see anything that a reset of the browser misses.
_RESETTABLE = {
    *("activeTab", "alarms", "contextMenus", "cookies", "declarativeContent", "declarativeNetRequest"),
    *("declarativeNetRequestFeedback", "declarativeNetRequestWithHostAccess", "offscreen", "scripting", "sidePanel"),
    *("storage", "tabs", "unlimitedStorage", "webNavigation", "webRequest"),
}


@dataclass(frozen=True)
class ExtensionPackage:
    folder: Path
    manifest: dict[str, Any]

    def entry(self, *keys: str) -> Any:
        """A value in the manifest, or None."""
        value: Any = self.manifest
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    @property
    def worker(self) -> str | None:
        return _text(self.entry("background", "service_worker"))

    @property
    def options_page(self) -> str | None:
        return _text(self.entry("options_ui", "page") or self.entry("options_page"))

    @property
    def permissions(self) -> list[str]:
        return [str(each) for key in ("permissions", "optional_permissions") for each in _list(self.entry(key))]

    @property
    def access(self) -> list[str]:
        """All that it is granted on being installed."""
        return [str(each) for key in ("permissions", "host_permissions") for each in _list(self.entry(key))]

    def require_permission(self, name: str) -> None:
        if name not in self.permissions:
            raise ProductFault(f'The extension\'s manifest lacks the "{name}" permission, which this step needs.')

    def require_toolbar_button(self) -> None:
        if self.entry("action") is None:
            raise ProductFault('The extension has no toolbar button: its manifest has no "action".')

    def require_worker(self) -> None:
        if not self.worker:
            raise ProductFault("The extension has no worker: its manifest names no background.service_worker.")

    @cached_property
    def unresettable_features(self) -> list[str]:
        """The features it uses whose effects a browser reset would miss, such as history or bookmarks."""
        # Zoom needs no permission, and is remembered for each site.
        zoom = ["zoom"] if self.files_that_mention("setZoom") else []
        return sorted(set(self.permissions) - _RESETTABLE) + zoom

    @cached_property
    def code_files(self) -> list[Path]:
        return sorted(path for path in self.folder.rglob("*") if path.suffix in _CODE and path.is_file())

    def files_that_mention(self, name: str) -> list[str]:
        found = (path for path in self.code_files if name.encode() in path.read_bytes())
        return [path.relative_to(self.folder).as_posix() for path in found]


@contextmanager
def opened_package(path: Path, setting: str, scratch: Path) -> Iterator[ExtensionPackage]:
    fix = f"Point `{setting}` in [extension] at the built folder or its zip, or set `build` to make it."
    if not path.exists():
        raise SetupError(f"There is no extension at {path}. {fix}")
    with TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as private:
        folder = _unzipped(path, Path(private), fix) if path.is_file() else path
        if not (folder / "manifest.json").is_file():
            near = next(folder.glob("*/manifest.json"), None)
            hint = f" There is one in {near.parent.name}/." if near else ""
            raise SetupError(f"{path} has no manifest.json.{hint} {fix}")
        package = ExtensionPackage(folder, _manifest(folder / "manifest.json", path))
        _check_files(package, path)
        # The browser writes its index of the rules into the folder, where other browsers would trip over it.
        if folder == path and package.entry("declarative_net_request"):
            package = ExtensionPackage(shutil.copytree(path, Path(private, "copy")), package.manifest)
        yield package


def _unzipped(path: Path, folder: Path, fix: str) -> Path:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED_MB << 20:
                raise SetupError(f"{path} unpacks to more than the limit of {LARGEST_UNPACKED_MB} MB.")
            archive.extractall(folder)
    except zipfile.BadZipFile as error:
        raise SetupError(f"{path} cannot be read as a zip: {error}. {fix}") from None
    # Zipping a folder, and not its contents, puts everything one level down.
    inner = [] if (folder / "manifest.json").exists() else list(folder.glob("*/manifest.json"))
    return inner[0].parent if len(inner) == 1 else folder


def _manifest(file: Path, path: Path) -> dict[str, Any]:
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    # Chrome allows comments. Their line breaks stay, so that an error names the right line.
    text = _STRING_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    try:
        manifest = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise SetupError(f"manifest.json in {path} is not valid JSON: {error}. Correct it there.") from None
    version = manifest.get("manifest_version") if isinstance(manifest, dict) else None
    if version == 2:
        raise SetupError(f"{path} is a Manifest V2 extension, which Chrome no longer runs. Move it to Manifest V3.")
    if version != 3:
        raise SetupError(f'manifest.json in {path} does not say "manifest_version": 3. Add that.')
    return dict(manifest)


def _check_files(package: ExtensionPackage, path: Path) -> None:
    """Refuses a manifest that names a missing file. Chrome would load it, and show an error page as the popup."""
    scripts = [script for script in _list(package.entry("content_scripts")) if isinstance(script, dict)]
    named = [
        package.worker,
        package.options_page,
        package.entry("action", "default_popup"),
        package.entry("side_panel", "default_path"),
        *(name for script in scripts for kind in ("js", "css") for name in _list(script.get(kind))),
    ]
    for name in filter(None, map(_text, named)):
        if not (package.folder / unquote(urlsplit(name).path).lstrip("/")).is_file():
            raise SetupError(f"manifest.json names {name}, which is not in {path}. Build it, or correct the name.")


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
