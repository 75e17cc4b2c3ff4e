"""Passes bytes between two connections as they come."""

import asyncio
import ssl
from asyncio import StreamReader, StreamWriter
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from typing import Any

Connection = tuple[StreamReader, StreamWriter]
_PIECE = 64 * 1024


async def listen(
    serve: Callable[[Connection], Awaitable[None]], port: int = 0, tls: ssl.SSLContext | None = None, **options: Any
) -> asyncio.Server:
    """Serves on loopback. A connection is closed when `serve` returns, or when either side breaks it."""

    async def accept(reader: StreamReader, writer: StreamWriter) -> None:
        with closing(writer), suppress(OSError, EOFError, asyncio.LimitOverrunError, asyncio.CancelledError):
            await serve((reader, writer))

    return await asyncio.start_server(accept, "127.0.0.1", port, ssl=tls, **options)


def port_of(server: asyncio.Server) -> int:
    return int(server.sockets[0].getsockname()[1])


async def relay(client: Connection, server: Connection) -> None:
    """Returns once the server has closed. A client that hangs up is seen to by the server."""
    sending = asyncio.ensure_future(_copy(client[0], server[1]))
    with closing(server[1]):
        try:
            await _copy(server[0], client[1])
        finally:
            sending.cancel()


async def relay_to_port(client: Connection, port: int) -> None:
    await relay(client, await asyncio.open_connection("127.0.0.1", port))


def refuse(client: Connection, status: str, body: str, headers: str = "") -> None:
    data = body.encode()
    head = f"HTTP/1.1 {status}\r\n{headers}Connection: close\r\nContent-Length: {len(data)}\r\n\r\n"
    client[1].write(head.encode() + data)


async def _copy(reader: StreamReader, writer: StreamWriter) -> None:
    try:
        while data := await reader.read(_PIECE):
            writer.write(data)
            await writer.drain()
        writer.write_eof() if writer.can_write_eof() else writer.close()
    # uvloop raises RuntimeError for a write to a closed connection.
    except (OSError, RuntimeError):
        writer.close()
