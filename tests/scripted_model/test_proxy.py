"""The proxy and Ollama's port, between servers that the tests set up on loopback."""

import socket
import ssl
from contextlib import ExitStack
from urllib.parse import urlsplit

import httpx2
import pytest
from aiohttp import web

from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.core.processes import free_port
from onlooker_drivers.core.proxy.certificate import RunCertificate
from onlooker_drivers.core.proxy.relay import listen, port_of, refuse
from onlooker_drivers.core.proxy.server import LocalProxy
from onlooker_drivers.scripted_model import ollama_port


@pytest.fixture
def background(monkeypatch):
    for name in ("https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    with BackgroundLoop() as background:
        yield background


def serve(background, text):
    async def answer(_):
        return web.Response(text=text)

    app = web.Application()
    app.router.add_get("/", answer)
    return urlsplit(background.serve(app)).port


@pytest.fixture
def start(background):
    def start():
        routes = {("model.test",): serve(background, "local")}
        return stack.enter_context(LocalProxy(background, RunCertificate(["model.test"]), routes)).access

    with ExitStack() as stack:
        yield start


def test_only_a_client_that_was_given_the_certificate_trusts_it(start, tmp_path):
    access = start()
    trusting = ssl.create_default_context(cafile=access.variables({}, tmp_path)["SSL_CERT_FILE"])
    assert len(trusting.get_ca_certs()) > 50, "the usual authorities stay"
    assert httpx2.get("https://eu.model.test/", proxy=access.url, verify=trusting).text == "local"
    for other in (True, ssl.create_default_context(cadata=start().authority)):
        with pytest.raises(httpx2.ConnectError, match="CERTIFICATE_VERIFY_FAILED"):
            httpx2.get("https://model.test/", proxy=access.url, verify=other)


def test_another_host_keeps_its_own_certificate(start, background):
    theirs = RunCertificate(["localhost"])
    with LocalProxy(background, theirs, {("localhost",): (port := serve(background, "theirs"))}) as site:
        url, trust = (
            f"https://localhost:{site.access.tls_port('localhost')}/",
            ssl.create_default_context(cadata=theirs.authority),
        )
        assert httpx2.get(url, proxy=start().url, verify=trust).text == "theirs"
    assert httpx2.get(f"http://127.0.0.1:{port}/", proxy=start().url).text == "theirs"


def test_the_users_own_proxy_serves_other_hosts_and_nobody_else_gets_its_login(start, background, monkeypatch):
    asked = []

    async def own_proxy(client):
        asked.append(await client[0].readuntil(b"\r\n\r\n"))
        refuse(client, "403 By the user's proxy", "")

    monkeypatch.setenv("https_proxy", f"http://me:pw@127.0.0.1:{port_of(background.run(listen(own_proxy)))}")
    access = start()
    with pytest.raises(httpx2.ProxyError, match="By the user's proxy"):
        httpx2.get("https://elsewhere.test/", proxy=access.url)
    with pytest.raises(httpx2.ProxyError, match="407"):
        httpx2.get("https://elsewhere.test/", proxy=f"http://{access.url.partition('@')[2]}")
    assert (
        httpx2.get(
            "https://model.test/", proxy=access.url, verify=ssl.create_default_context(cadata=access.authority)
        ).text
        == "local"
    )
    [request] = asked
    assert (
        request.startswith(b"CONNECT elsewhere.test:443") and request.count(b"Basic") == request.count(b"bWU6cHc=") == 1
    )


def test_ollamas_port_is_not_taken_from_another_nor_served_to_a_stranger(background, monkeypatch):
    monkeypatch.setattr(ollama_port, "OLLAMA_PORT", port := free_port())
    with ollama_port.OllamaPort(background, serve(background, "scripted")) as ours:
        with socket.create_server(("127.0.0.1", port)):
            ours.take()
            assert not ours.is_ours
        ours.take()
        answer = httpx2.get(f"http://127.0.0.1:{port}/")
    assert (answer.status_code, "This is not Ollama" in answer.text) == (503, True)
