"""Serves the project's pages on loopback."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from aiohttp import web

from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.text import did_you_mean


@dataclass(frozen=True)
class PageServer:
    folder: Path | None
    origin: str = ""

    def address(self, name: str) -> str:
        """The URL for a file in the folder, which may have a query, or for a whole web address."""
        parts = urlsplit(name)
        if parts.scheme in ("http", "https"):
            return name
        if not self.folder:
            raise SetupError(f'"{name}" is no web address, and [extension] has no `pages` folder to find it in.')
        if not _file(self.folder, unquote(parts.path)):
            known = [path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*.htm*")]
            raise SetupError(f'There is no page "{name}" in {self.folder}.{did_you_mean(name, known)}')
        return f"{self.origin}/{name.lstrip('/')}"

    def saved_copy(self, url: str) -> str | None:
        """The local URL that answers for a site's URL, if there is a folder named for that site."""
        parts = urlsplit(url)
        if self.folder and parts.hostname and "." in parts.hostname and (self.folder / parts.hostname).is_dir():
            return f"{self.origin}/{quote(parts.hostname)}{parts.path}"
        return None


@contextmanager
def served_pages(folder: Path | None) -> Iterator[PageServer]:
    if folder is None:
        yield PageServer(None)
        return
    if not folder.is_dir():
        raise SetupError(f"There is no folder {folder}. Correct `pages` in [extension].")

    async def serve(request: web.Request) -> web.StreamResponse:
        if not (file := _file(folder, request.path)):
            # Every tab asks for an icon, and a 404 would put an error in its console.
            return web.Response(status=204 if request.path.endswith("/favicon.ico") else 404)
        headers = {"Content-Type": "text/html; charset=utf-8"} if file.suffix in (".html", ".htm") else {}
        return web.FileResponse(file, headers=headers)

    app = web.Application()
    app.router.add_get("/{path:.*}", serve)
    with BackgroundLoop() as background:
        yield PageServer(folder, background.serve(app))


def _file(folder: Path, path: str) -> Path | None:
    named = (folder / path.lstrip("/")).resolve()
    candidates = [named, named / "index.html", Path(f"{named}.html")]
    return next((file for file in candidates if file.is_relative_to(folder) and file.is_file()), None)
