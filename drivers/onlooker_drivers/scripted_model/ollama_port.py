"""Holds Ollama's port, for the programs of this run that no variable, hook or switch redirects."""

import asyncio
import json
import os
import sys
from contextlib import AbstractContextManager, suppress

import psutil

from onlooker_drivers.core import process_tree
from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.core.proxy.relay import Connection, listen, refuse, relay_to_port
from onlooker_drivers.scripted_model.providers import OLLAMA_PORT

_NOT_OURS = "This is not Ollama. A run of Onlooker holds its port, and serves only the products that it started."


class OllamaPort(AbstractContextManager["OllamaPort"]):
    """Another run's product, or the user's own tools, must neither get this run's scripts nor show in its records."""

    def __init__(self, background: BackgroundLoop, model_port: int) -> None:
        self._background = background
        self._model_port = model_port
        self._server: asyncio.Server | None = None

    @property
    def is_ours(self) -> bool:
        return self._server is not None

    def take(self) -> None:
        """Listens there, unless another program does."""
        if not self._server:
            with suppress(OSError):
                # Elsewhere than on Linux, reuse would take the port from an Ollama that listens on every interface.
                self._server = self._background.run(
                    listen(self._serve, OLLAMA_PORT, reuse_address=sys.platform == "linux")
                )

    async def _serve(self, client: Connection) -> None:
        if await asyncio.to_thread(_belongs_to_this_run, client[1].get_extra_info("peername")[1]):
            await relay_to_port(client, self._model_port)
        else:
            await client[0].readuntil(b"\r\n\r\n")
            refuse(client, "503 Service Unavailable", json.dumps({"error": _NOT_OURS}))

    def __exit__(self, *_: object) -> None:
        if self._server:
            self._background.call(self._server.close)


def _belongs_to_this_run(client_port: int) -> bool:
    # The last mark is this host's own, and the one before it the run's.
    marks = os.environ.get(process_tree.VARIABLE, "").split()[-2:-1]
    for process in process_tree.with_descendants(each for mark in marks for each in process_tree.marked(mark)):
        with suppress(psutil.Error):
            if any(each.laddr.port == client_port and each.raddr for each in process.net_connections("tcp")):
                return True
    return False
