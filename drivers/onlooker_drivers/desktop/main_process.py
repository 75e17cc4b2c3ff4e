"""Reaches the app's main process through Node's inspector."""

import asyncio
import json
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import aiohttp

from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.screen.timers import NOTE_TIMERS

_LOADER = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_SCRIPTS = [
    path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("main_process_scripts/*.js"))
]
_SLOWEST_INTERRUPT = 2

NativeDialog = Literal["open", "save", "message"]
Call = tuple[str, tuple[object, ...]]
"""A method of the scripts in main_process_scripts/, and its arguments."""


class MainProcessEnded(ProductFault):
    pass


class MainProcess:
    def __init__(self, address: str, loop: BackgroundLoop, event_file: Path, timeout: float) -> None:
        self._address = address
        self._loop = loop
        self._event_file = event_file
        self._timeout = timeout
        self._answers: list[tuple[object, ...]] = []

    def install(self, first_calls: Sequence[Call], *, at_first_line: bool, **options: object) -> Future[str | None]:
        """Lets the process run to the app's first line, and puts the scripts in place there.

        The result is Electron's version, or None if this is plain Node, as a launcher is. With `at_first_line`, it
        never comes from a process that was not told to stop there.
        """
        self._answers = [arguments for method, arguments in first_calls if method == "answer"]
        values = json.dumps({"eventFile": str(self._event_file), "firstCalls": first_calls, **options})
        script = f"process.versions.electron && ({NOTE_TIMERS}, ({_LOADER})(require, [{','.join(_SCRIPTS)}], {values}))"
        return asyncio.run_coroutine_threadsafe(self._ask(script, at_first_line=at_first_line), self._loop.loop)

    def evaluate(self, expression: str, timeout: float | None = None) -> Any:
        """The value of a JavaScript expression, as JSON. It can use `require`, even if the app is an ES module."""
        timeout = timeout or self._timeout
        try:
            return self._loop.run(asyncio.wait_for(self._ask(expression), timeout))
        except TimeoutError:
            raise ProductFault(f"The app's main process gave no answer for {timeout:g} s.") from None
        except aiohttp.ClientError:
            raise MainProcessEnded("The app's main process has ended.") from None

    async def why_hung(self) -> str | None:
        """None if its event loop turns within the timeout, or if it has ended."""
        with suppress(aiohttp.ClientError, ProductFault):
            try:
                await asyncio.wait_for(
                    self._ask("new Promise(require('timers').setImmediate)", awaits=True), self._timeout
                )
            except TimeoutError:
                return f"The app's main process hung for {self._timeout:g} s. {await self._where()}"
        return None

    async def _where(self) -> str:
        # The inspector interrupts running JavaScript, so the stack of a question goes on into the app's code.
        with suppress(TimeoutError):
            stack = await asyncio.wait_for(self._ask("new Error().stack"), _SLOWEST_INTERRUPT)
            return "\n".join(
                ["It was running:", *(line for line in stack.splitlines()[1:] if "at <anonymous>" not in line)]
            )
        return "It was blocked outside JavaScript, as by a synchronous call that does not return."

    def take_unused_answers(self) -> list[Call]:
        """The answers that no dialog has used, for the copy of the app that follows this one."""
        left = self._unused()
        for answer in left:
            self._answers.remove(answer)
        return [("answer", answer) for answer in left]

    def call(self, method: str, *arguments: object) -> Any:
        """Calls a method of the scripts in main_process_scripts/."""
        result = self.evaluate(f"globalThis[Symbol.for('onlooker')].{method}(...{json.dumps(arguments)})")
        if method == "answer":
            self._answers.append(arguments)
        return result

    def unused_answers(self) -> list[str]:
        return [f'the {dialog} dialog ("{answer}")' for dialog, answer in self._unused()]

    def _unused(self) -> list[tuple[object, ...]]:
        left = list(self._answers)
        for used in [text for kind, text in self.events() if kind == "answered"]:
            left.remove(next(each for each in left if each[0] == used))
        return left

    def events(self) -> list[tuple[str, str]]:
        """What has happened there so far: each is a kind that a script gave to `note`, and its text."""
        lines = self._event_file.read_text(encoding="utf-8").split("\n")[:-1] if self._event_file.exists() else []
        return [(note["kind"], note["text"]) for note in map(json.loads, lines)]

    async def _ask(self, expression: str, *, at_first_line: bool = False, awaits: bool = False) -> Any:
        # A connection for each question, because Node does not exit while a debugger is attached.
        # Closing it also lets a paused process go on.
        async with aiohttp.ClientSession() as session, session.ws_connect(self._address, max_msg_size=0) as socket:
            if at_first_line:
                await socket.send_json({"id": 2, "method": "Debugger.enable"})
                await socket.send_json({"id": 3, "method": "Runtime.runIfWaitingForDebugger"})
                await _receive(socket, "method", "Debugger.paused")
            parameters = {
                "expression": expression,
                "includeCommandLineAPI": True,
                "returnByValue": True,
                "awaitPromise": awaits,
            }
            await socket.send_json({"id": 1, "method": "Runtime.evaluate", "params": parameters})
            reply = await _receive(socket, "id", 1)
        if "error" in reply:
            # A process that is exiting loses its JavaScript context before its inspector closes.
            if "context" in reply["error"]["message"]:
                raise aiohttp.ClientConnectionError
            raise ProductFault(f"The app's main process refused: {reply['error']['message']}")
        if thrown := reply["result"].get("exceptionDetails"):
            raise ProductFault(f"The app's main process threw: {thrown['exception'].get('description', thrown)}")
        return reply["result"]["result"].get("value")


async def _receive(socket: aiohttp.ClientWebSocketResponse, key: str, value: object) -> dict[str, Any]:
    async for message in socket:
        if message.type is aiohttp.WSMsgType.TEXT and (content := message.json()).get(key) == value:
            return dict(content)
    raise aiohttp.ClientConnectionError
