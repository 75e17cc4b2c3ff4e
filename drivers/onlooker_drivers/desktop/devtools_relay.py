"""Passes the DevTools protocol between Playwright and the app, translating what the app sends."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import ExitStack

import aiohttp
from aiohttp import web

from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.desktop.devtools_translation import DevToolsTranslation

_Socket = web.WebSocketResponse | aiohttp.ClientWebSocketResponse


class DevToolsRelay(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self._apps: dict[str, str] = {}
        server = web.Application()
        server.router.add_get("/{key}", self._relay)
        self._address = self.enter_context(BackgroundLoop()).serve(server).replace("http", "ws", 1)

    def address_for(self, app_address: str) -> str:
        """An address that serves one connection."""
        key = secrets.token_hex()
        self._apps[key] = app_address
        return f"{self._address}/{key}"

    async def _relay(self, request: web.Request) -> web.StreamResponse:
        if not (address := self._apps.pop(request.match_info["key"], None)):
            raise web.HTTPNotFound
        playwright = web.WebSocketResponse(max_msg_size=0, compress=False)
        try:
            async with aiohttp.ClientSession() as session, session.ws_connect(address, max_msg_size=0) as app:
                await playwright.prepare(request)
                ways = [
                    *map(asyncio.create_task, [_copy(app, playwright, DevToolsTranslation()), _copy(playwright, app)])
                ]
                await asyncio.wait(ways, return_when=asyncio.FIRST_COMPLETED)
                for way in ways:
                    way.cancel()
                await asyncio.gather(*ways, return_exceptions=True)
        except aiohttp.ClientError:
            raise web.HTTPBadGateway from None
        return playwright


async def _copy(source: _Socket, sink: _Socket, translate: Callable[[str], list[str]] = lambda text: [text]) -> None:
    async for message in source:
        for text in translate(message.data) if message.type is aiohttp.WSMsgType.TEXT else []:
            await sink.send_str(text)
