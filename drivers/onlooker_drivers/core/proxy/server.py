"""The proxy's listeners. Chosen domains end at a local server, and all else goes where it would have gone."""

import asyncio
import re
import secrets
from base64 import b64encode
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from urllib.parse import SplitResult, unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.core.proxy.access import ProxyAccess
from onlooker_drivers.core.proxy.certificate import RunCertificate
from onlooker_drivers.core.proxy.relay import Connection, listen, port_of, refuse, relay, relay_to_port

_OUR_HEADERS = re.compile(rb"(?im)^proxy-(?:authorization|connection):.*\n")


class LocalProxy(ExitStack):
    def __init__(
        self,
        background: BackgroundLoop,
        certificate: RunCertificate,
        routes: Mapping[Sequence[str], int],
    ) -> None:
        """`routes` gives the port of the plain HTTP server that answers for each group of domains."""
        super().__init__()
        self._background = background
        self._tls_ports: dict[str, int] = {}
        for domains, port in routes.items():
            server = background.run(listen(partial(relay_to_port, port=port), tls=certificate.server_context))
            self._tls_ports |= dict.fromkeys(domains, self._keep(server))
        proxies = getproxies()
        own = proxies.get("https") or proxies.get("all")
        self._own_proxy = urlsplit(own if "://" in own else f"http://{own}") if own else None
        # Otherwise anybody on this machine could use the user's proxy under their name.
        self._login = f"onlooker:{secrets.token_hex(16)}" if self._own_proxy and self._own_proxy.username else ""
        url = ""
        if not self._own_proxy or self._own_proxy.scheme in ("http", "https"):
            port = self._keep(background.run(listen(self._serve)))
            url = f"http://{self._login and self._login + '@'}127.0.0.1:{port}"
        self.access = ProxyAccess(url, self._tls_ports, certificate.authority, certificate.key_hash)

    def _keep(self, server: asyncio.Server) -> int:
        self.callback(self._background.call, server.close)
        return port_of(server)

    async def _serve(self, client: Connection) -> None:
        line, _, headers = (await client[0].readuntil(b"\r\n\r\n")).partition(b"\r\n")
        if self._login and b64encode(self._login.encode()) not in headers:
            return refuse(client, "407 Proxy Authentication Required", "", 'Proxy-Authenticate: Basic realm=""\r\n')
        try:
            method, target, version = line.decode().split()
            address = urlsplit(f"//{target}" if method == "CONNECT" else target)
            server = await self._connect(method, address, line, _OUR_HEADERS.sub(b"", headers), version, client)
        except (OSError, ValueError) as error:
            return refuse(client, "502 Bad Gateway", str(error))
        return await relay(client, server)

    async def _connect(
        self, method: str, address: SplitResult, line: bytes, headers: bytes, version: str, client: Connection
    ) -> Connection:
        host = address.hostname
        if not host:
            raise ValueError("This is a proxy, and the request names no host.")
        local_port = self.access.tls_port(host)
        if self._own_proxy and not local_port and not proxy_bypass(host):
            return await _through(self._own_proxy, line, headers)
        if local_port and method == "CONNECT":
            server = await asyncio.open_connection("127.0.0.1", local_port)
        elif local_port:
            raise ValueError(f"{host} is served only through CONNECT.")
        else:
            port = address.port or (80 if address.scheme == "http" else 443)
            server = await asyncio.open_connection(host, port, ssl=address.scheme == "https" or None)
        if method == "CONNECT":
            client[1].write(b"HTTP/1.1 200 Connection established\r\n\r\n")
        else:
            # Some clients, such as axios, leave TLS to the proxy. Their next request may be for another host.
            path = address._replace(scheme="", netloc="").geturl() or "/"
            headers = re.sub(rb"(?im)^connection: *keep-alive.*\n", b"", headers)
            server[1].write(f"{method} {path} {version}\r\nConnection: close\r\n".encode() + headers)
        return server


async def _through(proxy: SplitResult, line: bytes, headers: bytes) -> Connection:
    """Hands the request to the user's own proxy, whose answer the client then reads."""
    is_secure = proxy.scheme == "https"
    port = proxy.port or (443 if is_secure else 80)
    server = await asyncio.open_connection(proxy.hostname, port, ssl=is_secure or None)
    if proxy.username:
        login = b64encode(unquote(f"{proxy.username}:{proxy.password or ''}").encode())
        headers = b"Proxy-Authorization: Basic %s\r\n%s" % (login, headers)
    server[1].write(line + b"\r\n" + headers)
    return server
