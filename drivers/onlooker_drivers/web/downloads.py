"""Keeps the files that a web app's tabs download."""

from asyncio import Future

from playwright.sync_api import BrowserContext, Download, Page

from onlooker_drivers.browser import playwright_internals
from onlooker_drivers.web.downloaded_file import DownloadedFile


class Downloads:
    def __init__(self, context: BrowserContext) -> None:
        self._ends: dict[Download, Future[str | None]] = {}
        self._before_action = 0
        context.on("page", self._watch_page)
        for page in context.pages:
            self._watch_page(page)

    def before_action(self) -> None:
        self._before_action = len(self._ends)

    def files(self) -> tuple[DownloadedFile, ...]:
        """Oldest first."""
        return tuple(_file(download, end) for download, end in list(self._ends.items()))

    def since_the_action(self) -> tuple[DownloadedFile, ...]:
        return self.files()[self._before_action :]

    def _watch_page(self, page: Page) -> None:
        page.on("download", self._on_download)

    def _on_download(self, download: Download) -> None:
        self._ends[download] = playwright_internals.download_end(download)


def _file(download: Download, end: Future[str | None]) -> DownloadedFile:
    if not end.done():
        return DownloadedFile(download.suggested_filename, None)
    failure = "its tab closed" if end.exception() else end.result()
    return DownloadedFile(download.suggested_filename, None if failure else download.path(), failure)
