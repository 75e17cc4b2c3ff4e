"""Runs first in every Python process of a product, and redirects it to this run's Slack and model.

Its own interpreter runs this: it may be as old as 3.8, and has no Onlooker. redirect.cjs does the same for Node.
"""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable, MutableMapping
from functools import partial, wraps
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

PLAN = json.loads(os.environ.get("ONLOOKER_REDIRECT", "{}"))
SLACK, MODEL, PINNED = PLAN.get("slack"), PLAN.get("model"), PLAN.get("pinned", {})
TLS = PLAN.get("tls", {})
REDIRECTED_SERVICES = [service for service in (SLACK, MODEL) if service]


def belongs_to(service: Any, host: str | None) -> bool:
    name = "." + (host or "").lower().rstrip(".")
    return any(name.endswith("." + domain) for domain in service["domains"])


def is_ollama(host: object, port: object) -> bool:
    return bool(MODEL) and str(port) == str(MODEL["port"]) and host in ("localhost", "127.0.0.1", "0.0.0.0", "::1")


def tls_port(host: str | bytes | None) -> int | None:
    """The port on loopback that answers for this host with the run's certificate, if there is one."""
    name = host.decode() if isinstance(host, bytes) else host
    return next(
        (port for domain, port in TLS.get("ports", {}).items() if belongs_to({"domains": [domain]}, name)), None
    )


def is_local_service(url: object) -> bool:
    parts = urlsplit(str(url))
    return parts.hostname == "127.0.0.1" and any(
        parts.netloc == urlsplit(each["url"]).netloc for each in REDIRECTED_SERVICES
    )


def reroute(url: str, headers: MutableMapping[str, str]) -> str:
    """Where the request goes instead. Real credentials in its headers are swapped for this run's."""
    parts = urlsplit(url)
    query = f"?{parts.query}" if parts.query else ""
    names = {name.lower(): name for name in headers}

    if SLACK and belongs_to(SLACK, parts.hostname) and parts.path.startswith("/api/"):
        url = SLACK["url"] + parts.path[len("/api/") :] + query
    if SLACK and url.startswith(SLACK["url"]):
        kind = re.search("xoxb|xapp|$", headers.get(names.get("authorization", ""), ""))
        if kind and SLACK["tokens"].get(kind[0]):
            headers[names["authorization"]] = f"Bearer {SLACK['tokens'][kind[0]]}"
        return url

    from_an_sdk = "anthropic-version" in names or "OpenAI" in headers.get(names.get("user-agent", ""), "")
    is_for_a_model = parts.path.endswith("/chat/completions") or is_ollama(
        parts.hostname, parts.netloc.rpartition(":")[2]
    )
    if MODEL and (from_an_sdk or is_for_a_model or belongs_to(MODEL, parts.hostname)):
        if MODEL["header"].lower() not in names:
            headers[MODEL["header"]] = parts.netloc.rpartition("@")[2]
        for name in names.keys() & {"authorization", "x-api-key", "api-key", "x-goog-api-key"}:
            headers[names[name]] = ("Bearer " if name == "authorization" else "") + MODEL["key"]
        # Of the query, which may hold a real key, only Gemini's choice of format is kept.
        return str(MODEL["url"] + parts.path + ("?alt=sse" if "alt=sse" in query else ""))
    return url


def refuse_real_services(host: str | bytes | None) -> None:
    name = host.decode() if isinstance(host, bytes) else host
    if any(belongs_to(service, name) for service in REDIRECTED_SERVICES):
        message = f"Onlooker kept the bot from reaching {name}: this request cannot be redirected."
        print(message, file=sys.stderr)
        raise ConnectionRefusedError(message)


def around(owner: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """Replaces a function with the decorated one, which gets the original as its first argument."""

    def replace(replacement: Callable[..., Any]) -> None:
        original = getattr(owner, name)
        setattr(owner, name, wraps(original)(lambda *args, **kwargs: replacement(original, *args, **kwargs)))

    return replace


def constant_property(value: object) -> property:
    return property(lambda _: value, lambda *_: None)


def pin_variables() -> None:
    os.environ.update(PINNED)

    @around(type(os.environ), "__setitem__")
    def assign(original: Any, self: Any, name: str, value: str) -> None:
        original(self, name, PINNED.get(name, value))


def patch_socket(socket: Any) -> None:
    @around(socket, "getaddrinfo")
    def look_up(original: Any, host: Any, *args: Any, **kwargs: Any) -> Any:
        port = args[0] if args else kwargs.get("port")
        if local_port := tls_port(host) or (is_ollama(host, port) and urlsplit(MODEL["url"]).port):
            kwargs.pop("port", None)
            return original("127.0.0.1", local_port, *args[1:], **kwargs)
        refuse_real_services(host)
        return original(host, *args, **kwargs)

    def connect(original: Any, self: Any, address: Any) -> Any:
        if self.family == socket.AF_INET and is_ollama(*address[:2]):
            address = ("127.0.0.1", urlsplit(MODEL["url"]).port)
        return original(self, address)

    around(socket.socket, "connect")(connect)
    around(socket.socket, "connect_ex")(connect)


def patch_ssl(ssl: Any) -> None:
    """A proxy, or a resolver written in C, gets past `getaddrinfo`. TLS still has to name the server."""

    def wrap(original: Any, context: Any, *args: Any, **kwargs: Any) -> Any:
        if tls_port(kwargs.get("server_hostname")):
            # It trusts nothing else, so a tunnel to the real host fails.
            context = ssl.create_default_context(cadata=TLS["authority"])
        else:
            refuse_real_services(kwargs.get("server_hostname"))
        return original(context, *args, **kwargs)

    around(ssl.SSLContext, "wrap_socket")(wrap)
    around(ssl.SSLContext, "wrap_bio")(wrap)


def patch_urllib(urllib: Any) -> None:
    @around(urllib.OpenerDirector, "open")
    def send(original: Any, self: Any, fullurl: Any, *args: Any, **kwargs: Any) -> Any:
        request = urllib.Request(fullurl) if isinstance(fullurl, str) else fullurl
        url = reroute(request.full_url, request.headers)
        if url != request.full_url:
            request.full_url = url
        return original(self, request, *args, **kwargs)


def patch_requests(sessions: Any) -> None:
    @around(sessions.Session, "send")
    def send(original: Any, self: Any, request: Any, **options: Any) -> Any:
        request.url = reroute(request.url, request.headers)
        return original(self, request, **{**options, **({"proxies": {}} if is_local_service(request.url) else {})})


def patch_aiohttp(client: Any) -> None:
    @around(client.ClientSession, "_request")
    def send(original: Any, self: Any, method: str, str_or_url: Any, **options: Any) -> Any:
        url = str(self._build_url(str_or_url))
        headers = self._prepare_headers(options.get("headers"))
        rerouted = reroute(url, headers)
        if rerouted == url and not is_local_service(url):
            return original(self, method, str_or_url, **options)
        proxy = None if is_local_service(rerouted) else options.get("proxy")
        return original(self, method, rerouted, **{**options, "headers": headers, "proxy": proxy})


def patch_httpx(httpx: Any) -> None:
    def send(original: Any, self: Any, request: Any, *args: Any, **kwargs: Any) -> Any:
        url = reroute(str(request.url), request.headers)
        if url != str(request.url):
            request.url = httpx.URL(url)
            request.headers["Host"] = urlsplit(url).netloc
        return original(self, request, *args, **kwargs)

    def choose_transport(original: Any, self: Any, url: Any) -> Any:
        return self._transport if is_local_service(url) else original(self, url)

    for client in (httpx.Client, httpx.AsyncClient):
        around(client, "send")(send)
        around(client, "_transport_for_url")(choose_transport)


def patch_slack_client(name: str, module: Any) -> None:
    client = getattr(module, name)
    client.base_url = constant_property(SLACK["url"])
    # Most of slack_sdk's clients ignore NO_PROXY.
    if is_local_service(SLACK["url"]):
        client.proxy = constant_property(None)


def patch_signatures(signature: Any) -> None:
    if "SLACK_SIGNING_SECRET" in PINNED:
        signature.SignatureVerifier.signing_secret = constant_property(PINNED["SLACK_SIGNING_SECRET"])


PATCHES: dict[str, Callable[[Any], None]] = {
    "socket": patch_socket,
    "ssl": patch_ssl,
    "urllib.request": patch_urllib,
    "requests.sessions": patch_requests,
    "aiohttp.client": patch_aiohttp,
    "httpx": patch_httpx,
    "httpx2": patch_httpx,
}
SLACK_PATCHES: dict[str, Callable[[Any], None]] = {
    "slack_sdk.web.base_client": partial(patch_slack_client, "BaseClient"),
    "slack_sdk.web.async_base_client": partial(patch_slack_client, "AsyncBaseClient"),
    "slack_sdk.web.legacy_base_client": partial(patch_slack_client, "LegacyBaseClient"),
    "slack_sdk.socket_mode.client": partial(patch_slack_client, "BaseSocketModeClient"),
    "slack_sdk.socket_mode.async_client": partial(patch_slack_client, "AsyncBaseSocketModeClient"),
    "slack_sdk.signature": patch_signatures,
}


class PatchOnImport:
    """Imports nothing for the bot: each library is patched if and when the bot loads it."""

    def __init__(self, patches: dict[str, Callable[[Any], None]]) -> None:
        for name in patches.keys() & sys.modules.keys():
            patches.pop(name)(sys.modules[name])
        self._patches = patches

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in self._patches else None
        if spec:

            @around(spec.loader, "exec_module")
            def load(original: Any, module: Any) -> None:
                original(module)
                self._patches[name](module)

        return spec


def run_shadowed_sitecustomize() -> None:
    here = Path(__file__).parent
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if Path(entry) != here])
    if spec and spec.loader:
        sys.modules["sitecustomize"] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules["sitecustomize"])


if __name__ == "sitecustomize":
    pin_variables()
    sys.meta_path.insert(0, PatchOnImport({**PATCHES, **(SLACK_PATCHES if SLACK else {})}))
    run_shadowed_sitecustomize()
