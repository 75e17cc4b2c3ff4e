"""Answers the dialog of a page's file field, which does not go through Electron's `dialog`."""

from collections.abc import Callable
from contextlib import suppress

from playwright.sync_api import BrowserContext, Error, FileChooser, Page

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.desktop.main_process import MainProcess


def answer_file_choosers(
    context: BrowserContext, main_process: Callable[[], MainProcess | None], unless: Callable[[], bool]
) -> None:
    def answer(chooser: FileChooser) -> None:
        if unless():
            return
        # The page or the app may be gone by now.
        with suppress(Error, ProductFault):
            kind = "openDirectory" if chooser.element.evaluate("(field) => field.webkitdirectory") else "openFile"
            if (process := main_process()) and (path := process.call("choosePath", "open", [kind])):
                chooser.set_files(path)
            else:
                chooser.element.dispatch_event("cancel")

    def watch(page: Page) -> None:
        page.on("filechooser", answer)

    context.on("page", watch)
    for page in context.pages:
        watch(page)
