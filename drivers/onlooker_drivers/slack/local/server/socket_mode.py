"""Socket Mode: hello, pings, envelopes and their acknowledgements."""

import asyncio
import secrets
import uuid
from contextlib import suppress

from aiohttp import WSMsgType, web

from onlooker_drivers.slack.local.server.encoding import MAX_REQUEST_BYTES, WebApiError, dumps, loads
from onlooker_drivers.slack.model.journal import Json

MAX_CONNECTIONS = 10
# Node's client gives up on a server that has not pinged for 30 s, however much else it hears.
PING_SECONDS = 10.0
_DEBUG_INFO = {"host": "onlooker", "build_number": 1, "approximate_connection_time": 18060}


class SocketModeServer:
    def __init__(self) -> None:
        self.ticket = secrets.token_hex(20)
        self.open: list[web.WebSocketResponse] = []
        self._opened = asyncio.Event()
        self._acks: dict[str, asyncio.Future[object]] = {}
        self._closing: set[asyncio.Task[None]] = set()

    async def serve(self, app_id: str, request: web.Request) -> web.StreamResponse:
        if request.query.get("ticket") != self.ticket:
            raise web.HTTPUnauthorized
        socket = web.WebSocketResponse(compress=False, max_msg_size=MAX_REQUEST_BYTES, timeout=1)
        await socket.prepare(request)
        if len(self.open) >= MAX_CONNECTIONS:
            await _send(socket, _disconnect("too_many_websockets"))
            await socket.close()
            return socket
        hello = {"num_connections": len(self.open) + 1, "connection_info": {"app_id": app_id}}
        await _send(socket, {"type": "hello", **hello, "debug_info": _DEBUG_INFO})
        self.open.append(socket)
        self._opened.set()
        pinging = asyncio.ensure_future(_ping(socket))
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    self._acknowledge(frame.data)
        finally:
            pinging.cancel()
            if socket in self.open:
                self.open.remove(socket)
        return socket

    async def wait_for_one(self) -> None:
        while not self.open:
            self._opened.clear()
            await self._opened.wait()

    async def exchange(self, envelope: Json) -> object:
        """Sends to the sockets in turn, and returns the payload of the acknowledgement."""
        await self.wait_for_one()
        envelope_id = str(uuid.uuid4())
        self._acks[envelope_id] = ack = asyncio.get_running_loop().create_future()
        try:
            self.open.append(self.open.pop(0))
            await _send(self.open[-1], {"envelope_id": envelope_id, **envelope})
            return await ack
        finally:
            self._acks.pop(envelope_id).cancel()

    def drop(self, warned: bool) -> None:
        dropped, self.open = self.open, []
        task = asyncio.ensure_future(self._close(dropped, warned))
        self._closing.add(task)
        task.add_done_callback(self._closing.discard)

    async def _close(self, dropped: list[web.WebSocketResponse], warned: bool) -> None:
        # Closing under an acknowledgement would give some other scenario a retry that it never asked for.
        if awaited := list(self._acks.values()):
            await asyncio.wait(awaited)
        for socket in dropped:
            if warned:
                await _send(socket, _disconnect("refresh_requested"))
            await socket.close()

    def _acknowledge(self, frame: str) -> None:
        with suppress(WebApiError):
            body = loads(frame)
            ack = self._acks.get(str(body.get("envelope_id"))) if isinstance(body, dict) else None
            if ack and not ack.done():
                ack.set_result(body.get("payload"))


def _disconnect(reason: str) -> Json:
    return {"type": "disconnect", "reason": reason, "debug_info": _DEBUG_INFO}


async def _send(socket: web.WebSocketResponse, body: Json) -> None:
    # What is sent to a bot that has just died is simply never acknowledged.
    with suppress(ConnectionError):
        await socket.send_str(dumps(body).decode())


async def _ping(socket: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        while True:
            await asyncio.sleep(PING_SECONDS)
            await socket.ping(b"Ping from onlooker")
