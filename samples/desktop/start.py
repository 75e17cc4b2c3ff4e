"""Starts Notes on Electron where that is installed, and otherwise shows the same windows in a Chromium app window.

To install Electron, run `npm install` and `npx install-electron` in this folder. All switches are passed on.
"""

import os
import secrets
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer

HERE = Path(__file__).resolve().parent
BROWSERS = [
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"),
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
]
DOWNLOADED = ["chromium-*/*/chrome", "chromium-*/*/chrome.exe", "chromium-*/*/*.app/Contents/MacOS/*"]
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


def find_electron() -> Path | None:
    package = HERE / "node_modules" / "electron"
    with suppress(FileNotFoundError):
        return package / "dist" / (package / "path.txt").read_text().strip()
    return Path(on_path) if (on_path := shutil.which("electron")) else None


def find_browser() -> str:
    """NOTES_BROWSER, or an installed browser, or the one that Playwright downloaded."""
    downloads = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or Path.home() / ".cache" / "ms-playwright")
    for name in [os.environ.get("NOTES_BROWSER", ""), *BROWSERS]:
        if found := shutil.which(name):
            return found
    for pattern in DOWNLOADED:
        if paths := sorted(downloads.glob(pattern)):
            return str(paths[-1])
    raise SystemExit("Neither Electron nor Chromium was found. Install one, or set NOTES_BROWSER to a browser's path.")


def serve(state: Path) -> str:
    """Serves the windows and the saved state on loopback, under an address that cannot be guessed."""
    secret = secrets.token_hex(16)
    files = {f"/{secret}/{path.name}": path for path in (HERE / "windows").iterdir()} | {f"/{secret}/state": state}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if not (file := files.get(self.path)):
                return self.reply(204)
            return self.reply(200, file.read_bytes() if file.exists() else b"{}", TYPES.get(file.suffix, "text/plain"))

        def do_PUT(self) -> None:
            if files.get(self.path) != state:
                return self.reply(404)
            state.write_bytes(self.rfile.read(int(self.headers["Content-Length"])))
            return self.reply(204)

        def reply(self, status: int, body: bytes = b"", media_type: str = "text/plain") -> None:
            self.send_response_only(status)
            self.send_header("Content-Type", media_type)
            self.end_headers()
            self.wfile.write(body)

    server = ThreadingTCPServer(("127.0.0.1", 0), Handler)
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_address[1]}/{secret}"


def main(switches: list[str]) -> int:
    if electron := find_electron():
        return subprocess.call([electron, HERE, *switches])
    given = [switch.partition("=")[2] for switch in switches if switch.startswith("--user-data-dir=")]
    data = Path(given[-1]) if given else Path.home() / ".notes-sample"
    address = serve(data / "notes.json")
    window = [f"--app={address}/splash.html", "--window-size=860,560", "--disable-popup-blocking", "--no-first-run"]
    return subprocess.call([find_browser(), *window, f"--user-data-dir={data}", *switches])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
