"""Passes the DevTools protocol between Playwright and the app, so that a <webview> is a page to Playwright."""

import asyncio
import json
import secrets
from contextlib import ExitStack

import aiohttp
from aiohttp import web

from onlooker_drivers.core.background_loop import BackgroundLoop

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
                ways = [asyncio.create_task(_copy(*ends)) for ends in ((app, playwright), (playwright, app))]
                await asyncio.wait(ways, return_when=asyncio.FIRST_COMPLETED)
                for way in ways:
                    way.cancel()
                await asyncio.gather(*ways, return_exceptions=True)
        except aiohttp.ClientError:
            raise web.HTTPBadGateway from None
        return playwright


async def _copy(source: _Socket, sink: _Socket) -> None:
    async for message in source:
        if message.type is aiohttp.WSMsgType.TEXT:
            await sink.send_str(_with_webview_as_page(message.data))


def _with_webview_as_page(text: str) -> str:
    if not text.startswith('{"method":"Target.attachedToTarget"'):
        return text
    message = json.loads(text)
    target = message["params"]["targetInfo"]
    if target["type"] == "webview" and "sessionId" not in message:
        target["type"] = "page"
    return json.dumps(message)
