"""A home for one scenario's app, and the variables that send the app there."""

import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.desktop.folders import AppFolder, SavedFile

# A socket's path may have 104 bytes on macOS and 108 on Linux, and the single-instance lock adds 46 to this folder's.
_LONGEST_TEMP = 56
_LARGEST_READ = 20_000_000
_USER_FOLDERS = {
    "DESKTOP": "Desktop",
    "DOCUMENTS": "Documents",
    "DOWNLOAD": "Downloads",
    "MUSIC": "Music",
    "PICTURES": "Pictures",
    "VIDEOS": "Videos",
}
_CONFIG, _CACHE = {
    "darwin": ("Library/Application Support", "Library/Caches"),
    "win32": ("AppData/Roaming", "AppData/Local"),
}.get(sys.platform, (".config", ".cache"))


class AppHome:
    def __init__(self, scenario: ScenarioContext) -> None:
        self._scenario = scenario
        self.home = scenario.folder / "home"
        self.is_seeded = False
        self._folders = {
            AppFolder.HOME: self.home,
            AppFolder.DATA: scenario.folder / "data",
            AppFolder.CONFIG: self.home / _CONFIG,
            AppFolder.TEMP: scenario.folder / "tmp",
            **{
                folder: self.home / folder.value
                for folder in (AppFolder.DOCUMENTS, AppFolder.DOWNLOADS, AppFolder.DESKTOP)
            },
        }
        for path in [*self._folders.values(), self.home / _CACHE, self.home / ".config"]:
            path.mkdir(parents=True, exist_ok=True)
        # On Linux this file is how Chromium finds Documents and the like.
        lines = [f'XDG_{key}_DIR="$HOME/{name}"\n' for key, name in _USER_FOLDERS.items()]
        (self.home / ".config" / "user-dirs.dirs").write_text("".join(lines))
        self._temp = self._short_path_to(self._folders[AppFolder.TEMP])

    def path(self, folder: AppFolder, name: str = "") -> Path:
        root = self._folders[folder]
        path = Path(os.path.normpath(root / name))
        if not path.is_relative_to(root):
            raise SetupError(f'"{name}" is outside the app\'s {folder.value} folder. Name a file inside it.')
        return path

    def write(self, folder: AppFolder, name: str, text: str) -> None:
        try:
            self._to_seed(folder, name).write_text(text, encoding="utf-8")
        except OSError as error:
            raise SetupError(f'"{name}" cannot be written in the {folder.value} folder: {error.strerror}.') from None

    def copy_in(self, folder: AppFolder, name: str) -> None:
        """Copies a file of the project, or all that is in a folder. Links are followed, so the app gets copies."""
        source = self._scenario.run.root / name
        if source.is_dir():
            shutil.copytree(source, self._to_seed(folder, ""), dirs_exist_ok=True)
        elif source.is_file():
            shutil.copyfile(source, self._to_seed(folder, source.name))
        else:
            raise SetupError(f"There is no {source} to copy. Its path is relative to the settings file.")

    def read(self, folder: AppFolder, name: str) -> SavedFile:
        path = self.path(folder, name)
        try:
            if path.stat().st_size > _LARGEST_READ:
                raise SetupError(
                    f'"{name}" is larger than the 20 MB that a step reads. Check it in a step of your own.'
                )
            return SavedFile(path.read_text(encoding="utf-8", errors="replace"), ())
        except OSError:
            near = next(parent for parent in [path, *path.parents] if parent.is_dir())
            return SavedFile(None, tuple(sorted(entry.name for entry in near.iterdir())), is_folder=near == path)

    def variables(self) -> dict[str, str]:
        home, temp = str(self.home), str(self._temp)
        variables = {
            **_tool_homes(),
            # npx keeps its downloads and logs here.
            "npm_config_cache": str(self._scenario.run.scratch / "npm-cache"),
            "npm_config_update_notifier": "false",
            "HOME": home,
            "XDG_CONFIG_HOME": str(self.home / ".config"),
            "XDG_CACHE_HOME": str(self.home / ".cache"),
            "XDG_DATA_HOME": str(self.home / ".local" / "share"),
            "XDG_STATE_HOME": str(self.home / ".local" / "state"),
            **{f"XDG_{key}_DIR": str(self.home / name) for key, name in _USER_FOLDERS.items()},
            **dict.fromkeys(["TMPDIR", "TMP", "TEMP"], temp),
        }
        if sys.platform == "darwin":
            # Cocoa ignores HOME, and Chromium ignores TMPDIR.
            variables |= {"CFFIXED_USER_HOME": home, "MAC_CHROMIUM_TMPDIR": temp}
        if sys.platform == "win32":
            variables |= {"USERPROFILE": home, "HOMEDRIVE": self.home.drive, "HOMEPATH": home[len(self.home.drive) :]}
            variables |= {"APPDATA": str(self.home / _CONFIG), "LOCALAPPDATA": str(self.home / _CACHE)}
        return variables

    def _to_seed(self, folder: AppFolder, name: str) -> Path:
        self.is_seeded = True
        path = self.path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _short_path_to(self, folder: Path) -> Path:
        if sys.platform == "win32" or len(bytes(folder)) <= _LONGEST_TEMP:
            return folder
        link = Path(self._scenario.cleanups.enter_context(TemporaryDirectory(prefix="onlooker-", dir="/tmp"))) / "tmp"
        link.symlink_to(folder)
        return link


def _tool_homes() -> dict[str, str]:
    """Variables that point launchers and version managers at the real home folder, where their programs are."""
    home = Path.home()
    cache = home / _CACHE if sys.platform == "win32" else user_cache_path()
    data = Path(os.environ.get("XDG_DATA_HOME") or home / ".local" / "share")
    usual = {
        "npm_config_userconfig": home / ".npmrc",
        "COREPACK_HOME": (home / ".cache" if sys.platform == "darwin" else cache) / "node" / "corepack",
        "VOLTA_HOME": cache / "Volta" if sys.platform == "win32" else home / ".volta",
        "NVM_DIR": home / ".nvm",
        "NODENV_ROOT": home / ".nodenv",
        "PYENV_ROOT": home / ".pyenv",
        "ASDF_DATA_DIR": home / ".asdf",
        "MISE_DATA_DIR": data / "mise",
        "MISE_CONFIG_DIR": home / ".config" / "mise",
        "PLAYWRIGHT_BROWSERS_PATH": cache / "ms-playwright",
        # X11's credentials for the user's own display, for --headed.
        "XAUTHORITY": home / ".Xauthority",
    }
    already = {name.upper() for name in os.environ}
    return {name: str(path) for name, path in usual.items() if name.upper() not in already and path.exists()}
