"""A DevTools connection beside Playwright's own.

Playwright reports no uncaught error of a worker, puts no time limit on a call to one, and delivers events only while
it is being called. This connection has its own thread, so requests flow and errors are seen whatever a step is doing.
"""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import AbstractContextManager, suppress
from itertools import count
from typing import Any

import aiohttp

from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.core.errors import SetupError

Json = dict[str, Any]
DevToolsListener = Callable[[str, Json, str], None]
"""Takes an event's name, its parameters and its session."""

BROWSER_TIMEOUT = 60


class BrowserGone(SetupError):
    def __init__(self) -> None:
        super().__init__("The browser ended in the middle of the scenario. It may have run out of memory.")


class DevToolsError(Exception):
    """The browser answered a call with an error, or the target of the call went away."""


class DevTools(AbstractContextManager["DevTools"]):
    def __init__(self, address: str, while_waiting: Callable[[], None]) -> None:
        """`while_waiting` is called now and then during a slow call: Playwright may have to answer an alert first."""
        self._while_waiting = while_waiting
        self.connected = True
        self.listeners: tuple[DevToolsListener, ...] = ()
        """Called on the connection's thread, so they may `post` but not `call`."""
        self._ids = count(1)
        self._waiting: dict[int, tuple[str, asyncio.Future[Json]]] = {}
        self._outbox: asyncio.Queue[Json] = asyncio.Queue()
        self._background = BackgroundLoop()
        self._connection = asyncio.run_coroutine_threadsafe(self._connect(address), self._background.loop)

    def call(
        self, method: str, session: str = "", /, *, timeout: float = BROWSER_TIMEOUT, **parameters: object
    ) -> Json:
        """Returns the result. Raises DevToolsError, BrowserGone, or TimeoutError after `timeout` seconds."""
        asking = asyncio.wait_for(self.ask(method, session, parameters), timeout)
        answer = asyncio.run_coroutine_threadsafe(asking, self._background.loop)
        while not wait([answer], timeout=0.1).done:
            self._while_waiting()
        return answer.result()

    def post(self, method: str, session: str = "", /, **parameters: object) -> None:
        """Sends a call whose answer does not matter."""
        self._background.loop.call_soon_threadsafe(self._send, method, session, parameters)

    def run_on_thread(self, function: Callable[[], None]) -> None:
        """Calls it on the connection's thread, where the listeners' state needs no lock."""
        self._background.call(function)

    def fail_calls_to(self, session: str) -> None:
        """Fails the pending calls to a closed or stopped target, which would never be answered. For listeners."""
        self._fail_calls(DevToolsError("it has stopped"), session)

    def __exit__(self, *_: object) -> None:
        self._background.__exit__()

    def _send(self, method: str, session: str, parameters: Json) -> int:
        number = next(self._ids)
        to = {"sessionId": session} if session else {}
        self._outbox.put_nowait({"id": number, "method": method, "params": parameters, **to})
        return number

    async def ask(self, method: str, session: str, parameters: Json) -> Json:
        """`call` for code on the connection's thread."""
        if not self.connected:
            raise BrowserGone
        number = self._send(method, session, parameters)
        answer = self._background.loop.create_future()
        self._waiting[number] = session, answer
        try:
            result: Json = await answer
            return result
        finally:
            del self._waiting[number]

    async def _connect(self, address: str) -> None:
        try:
            async with aiohttp.ClientSession() as http, http.ws_connect(address, max_msg_size=0) as socket:
                writer = asyncio.create_task(self._write(socket))
                async for message in socket:
                    self._receive(json.loads(message.data))
                writer.cancel()
        finally:
            self.connected = False
            self._fail_calls(BrowserGone())

    async def _write(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        with suppress(ConnectionError):
            while True:
                await socket.send_json(await self._outbox.get())

    def _receive(self, message: Json) -> None:
        if method := message.get("method"):
            if method == "Target.detachedFromTarget":
                self.fail_calls_to(message["params"]["sessionId"])
            for listener in self.listeners:
                # As a callback, a listener's own fault is logged and does not end the connection.
                self._background.loop.call_soon(listener, method, message["params"], message.get("sessionId", ""))
        elif (waiting := self._waiting.get(message["id"])) and not waiting[1].done():
            if "error" in message:
                waiting[1].set_exception(DevToolsError(message["error"]["message"]))
            else:
                waiting[1].set_result(message["result"])

    def _fail_calls(self, error: Exception, only_session: str | None = None) -> None:
        for session, answer in self._waiting.values():
            if only_session in (None, session) and not answer.done():
                answer.set_exception(error)
