"""Serves the web client beside the local Slack's API."""

import asyncio
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from aiohttp import WSMsgType, web

from onlooker_drivers.slack.local.client.connections import PageConnection, PageConnections
from onlooker_drivers.slack.local.client.sign_in import ClientSignIn, check_origin
from onlooker_drivers.slack.local.server.local_slack import LocalSlack
from onlooker_drivers.slack.render.message_html import STYLE

_STATIC = Path(__file__).parent / "static"
_HEADERS = {
    # Inline styles are let in for the colour of an attachment's bar.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_WRONG_PASSWORD = '<p class="error" role="alert" data-qa-error="true">That is not the password.</p>'
_SIGNED_OUT = 4401
_MAX_REQUEST_BYTES = 1_000_000
_SESSION_CHECK_SECONDS = 0.25


class ChatClient:
    """Pass its `attach` to `local_slack` as an extension."""

    _slack: LocalSlack
    _pages: PageConnections

    def __init__(self) -> None:
        self.sign_in = ClientSignIn()

    def attach(self, app: web.Application, slack: LocalSlack) -> None:
        self._slack = slack
        app.on_startup.append(self._start)
        app.router.add_get("/", self._index)
        app.router.add_get("/sign-in", self._sign_in_page)
        app.router.add_post("/sign-in", self._sign_in)
        app.router.add_get("/client/{team}/{channel}", self._client_page)
        app.router.add_get("/client-socket", self._socket)
        app.router.add_get("/static/chat.css", self._message_style)
        app.router.add_static("/static", _STATIC)

    @property
    def sign_in_link(self) -> str:
        """A link that signs in. The password is in its fragment, which a browser sends to nobody."""
        return f"{self._slack.credentials().url}/sign-in#{self.sign_in.password}"

    @cached_property
    def _channel_path(self) -> str:
        state = self._pages.state
        return f"/client/{state.bot.team_id}/{state.space.channel}"

    async def _start(self, _: web.Application) -> None:
        self._pages = PageConnections(self._slack)

    async def _index(self, request: web.Request) -> web.Response:
        return _redirect(self._channel_path if self.sign_in.is_signed_in(request) else "/sign-in")

    async def _sign_in_page(self, _: web.Request) -> web.Response:
        return _html_page("sign-in.html")

    async def _sign_in(self, request: web.Request) -> web.Response:
        check_origin(request)
        if not self.sign_in.accepts((await request.post()).get("password")):
            return _html_page("sign-in.html", problem=_WRONG_PASSWORD, status=401)
        response = _redirect(self._channel_path)
        self.sign_in.start_session(request, response)
        return response

    async def _client_page(self, request: web.Request) -> web.Response:
        return _html_page("client.html") if self.sign_in.is_signed_in(request) else _redirect("/sign-in")

    async def _message_style(self, _: web.Request) -> web.Response:
        return web.Response(text=STYLE, content_type="text/css")

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        check_origin(request)
        if not self.sign_in.is_signed_in(request):
            raise web.HTTPUnauthorized(text="Sign in first.")
        socket = web.WebSocketResponse(max_msg_size=_MAX_REQUEST_BYTES, compress=False)
        await socket.prepare(request)
        page = self._pages.connect()
        sending = asyncio.create_task(self._send_updates(request, socket, page))
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT and self.sign_in.is_signed_in(request):
                    self._pages.handle(page, frame.json())
        finally:
            self._pages.disconnect(page)
            sending.cancel()
        return socket

    async def _send_updates(self, request: web.Request, socket: web.WebSocketResponse, page: PageConnection) -> None:
        with suppress(ConnectionError):
            while self.sign_in.is_signed_in(request):
                with suppress(TimeoutError):
                    async with asyncio.timeout(_SESSION_CHECK_SECONDS):
                        update = await page.outbox.get()
                    await socket.send_json(update)
            await socket.close(code=_SIGNED_OUT)


def _html_page(name: str, *, problem: str = "", status: int = 200) -> web.Response:
    html = (_STATIC / name).read_text(encoding="utf-8").replace("<!-- problem -->", problem)
    return web.Response(text=html, content_type="text/html", status=status, headers=_HEADERS)


def _redirect(path: str) -> web.Response:
    return web.Response(status=303, headers={"Location": path})
