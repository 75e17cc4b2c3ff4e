"""Judges a desktop app's windows, menu, files and what it does outside itself."""

import re
from collections.abc import Callable
from urllib.parse import unquote

from onlooker_drivers.core.text import fold, shorten
from onlooker_drivers.desktop.folders import AppFolder, SavedFile
from onlooker_drivers.desktop.menu import MenuItem, find_item
from onlooker_drivers.desktop.window import AppWindow, listed
from onlooker_steps.matchers.check import Check

Windows = tuple[AppWindow, ...]
Menu = tuple[MenuItem, ...]


def _has(windows: Windows, title: str) -> bool:
    return any(window.is_titled(title) and not window.hidden for window in windows)


def include_window(title: str) -> Check[Windows]:
    return Check(f'an open "{title}" window', lambda windows: None if _has(windows, title) else listed(windows))


def lack_window(title: str) -> Check[Windows]:
    return Check(f'no "{title}" window', lambda windows: listed(windows) if _has(windows, title) else None)


def is_clean_exit() -> Check[int | None]:
    faults = {0: None, None: "it is still running"}
    return Check("an app that has quit", lambda code: faults.get(code, f"it exited with code {code}"))


def is_one_copy() -> Check[int]:
    return Check("one running copy of the app", lambda count: None if count == 1 else f"there are {count}")


def has_relaunched() -> Check[bool]:
    return Check("an app that has relaunched itself", lambda has: None if has else "it has not started anew")


def has_item(name: str, state: str) -> Check[Menu]:
    def find_fault(menu: Menu) -> str | None:
        if isinstance(item := find_item(menu, name), str):
            return item
        states = ["enabled" if item.enabled else "disabled", "ticked" if item.ticked else "not ticked"]
        return None if state in states else f"it is {' and '.join(states)}"

    return Check(f'a menu in which "{name}" is {state}', find_fault)


def include_opened(wanted: str) -> Check[tuple[str, ...]]:
    """An address matches whole. A file or folder matches by the last parts of its path."""

    def plain(address: str) -> str:
        return re.sub(r"^(\w+://[^/]*)/(?=$|[?#])", r"\1", unquote(address.strip())).replace("\\", "/")

    pattern = ".*".join(map(re.escape, plain(wanted).split("*")))

    def is_wanted(opened: str) -> bool:
        is_path = re.match(r"/|[A-Za-z]:/|file:", plain(opened))
        return bool(re.fullmatch(f"(.*/)?{pattern}" if is_path else pattern, plain(opened), re.DOTALL))

    def find_fault(opened: tuple[str, ...]) -> str | None:
        if any(map(is_wanted, opened)):
            return None
        return "it opened " + (", ".join(f'"{shorten(each, 300)}"' for each in opened[-5:]) or "nothing")

    return Check(f'an app that opened "{wanted}"', find_fault)


def is_clipboard_with(wanted: str) -> Check[str]:
    def find_fault(text: str) -> str | None:
        if fold(text) == fold(wanted):
            return None
        return f'it holds "{shorten(text, 400)}"' if text else "it holds no text"

    return Check(f'a clipboard that holds "{wanted}"', find_fault)


def _file_that(expected: str, judge: Callable[[str], str | None]) -> Check[SavedFile]:
    def find_fault(file: SavedFile) -> str | None:
        if file.is_folder:
            return "it is a folder"
        if file.text is None:
            return (
                f"there is no such file. Its folder holds: {shorten(', '.join(file.folder_contents), 400) or 'nothing'}"
            )
        return judge(file.text)

    return Check(expected, find_fault)


def contains_text(name: str, wanted: str) -> Check[SavedFile]:
    return _file_that(
        f'"{name}" containing "{wanted}"',
        lambda text: None if fold(wanted) in fold(text) else f'it holds "{shorten(text, 400)}"',
    )


def lacks_text(name: str, unwanted: str) -> Check[SavedFile]:
    return _file_that(
        f'"{name}" without "{unwanted}"',
        lambda text: f'it holds "{shorten(text, 400)}"' if fold(unwanted) in fold(text) else None,
    )


def is_missing(name: str, folder: AppFolder) -> Check[SavedFile]:
    return Check(
        f'no "{name}" in the {folder.value} folder',
        lambda file: "it is there" if file.is_folder or file.text is not None else None,
    )
