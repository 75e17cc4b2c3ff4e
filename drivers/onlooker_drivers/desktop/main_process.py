"""Reaches the app's main process through Node's inspector."""

import asyncio
import json
from pathlib import Path
from typing import Any, Literal

import aiohttp

from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.desktop.menu import MenuItem
from onlooker_drivers.screen.timers import NOTE_TIMERS

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")

NativeDialog = Literal["open", "save", "message"]


class MainProcess:
    def __init__(self, address: str, loop: BackgroundLoop, event_file: Path, timeout: float) -> None:
        self._address = address
        self._loop = loop
        self._event_file = event_file
        self._timeout = timeout
        self._answers: list[tuple[NativeDialog, str]] = []

    def install(self, timeout: float) -> str | None:
        """Puts main_process.js in place, and returns Electron's version."""
        script = f"{NOTE_TIMERS}, ({_SCRIPT})(require, {json.dumps(str(self._event_file))})"
        version: str | None = self.evaluate(script, timeout)
        return version

    def evaluate(self, expression: str, timeout: float | None = None) -> Any:
        """The value of a JavaScript expression, as JSON. It can use `require`, even if the app is an ES module."""
        timeout = timeout or self._timeout
        try:
            reply = self._loop.run(asyncio.wait_for(self._ask(expression), timeout))
        except TimeoutError:
            raise ProductFault(f"The app's main process gave no answer for {timeout:g} s.") from None
        except aiohttp.ClientError:
            raise ProductFault("The app's main process has ended.") from None
        if thrown := reply.get("exceptionDetails"):
            raise ProductFault(f"The app's main process threw: {thrown['exception'].get('description', thrown)}")
        return reply["result"].get("value")

    def answer(self, dialog: NativeDialog, answer: str) -> None:
        self._call("answer", dialog, answer)
        self._answers.append((dialog, answer))

    def unused_answers(self) -> list[str]:
        left = list(self._answers)
        for used in [text for kind, text in self.events() if kind == "answered"]:
            left.remove(next(each for each in left if each[0] == used))
        return [f'the {dialog} dialog ("{answer}")' for dialog, answer in left]

    def menu(self) -> tuple[MenuItem, ...]:
        return tuple(MenuItem(tuple(item["path"]), item["enabled"], item["ticked"]) for item in self._call("menu"))

    def choose(self, index: int, window_address: str) -> None:
        self._call("choose", index, window_address)

    def hidden_addresses(self) -> list[str]:
        return list(self._call("hiddenAddresses"))

    def events(self) -> list[tuple[str, str]]:
        """What has happened there so far: each is a kind (message, answered, log, uncaught or fault) and its text."""
        lines = self._event_file.read_text(encoding="utf-8").split("\n")[:-1] if self._event_file.exists() else []
        return [(note["kind"], note["text"]) for note in map(json.loads, lines)]

    def _call(self, method: str, *arguments: object) -> Any:
        return self.evaluate(f"globalThis[Symbol.for('onlooker')].{method}(...{json.dumps(arguments)})")

    async def _ask(self, expression: str) -> dict[str, Any]:
        # A connection for each question, because Node does not exit while a debugger is attached.
        async with aiohttp.ClientSession() as session, session.ws_connect(self._address, max_msg_size=0) as socket:
            parameters = {"expression": expression, "includeCommandLineAPI": True, "returnByValue": True}
            await socket.send_json({"id": 1, "method": "Runtime.evaluate", "params": parameters})
            async for message in socket:
                if message.type is aiohttp.WSMsgType.TEXT and (reply := message.json()).get("id") == 1:
                    if "error" in reply:
                        raise ProductFault(f"The app's main process refused: {reply['error']['message']}")
                    return dict(reply["result"])
        raise aiohttp.ClientConnectionError
