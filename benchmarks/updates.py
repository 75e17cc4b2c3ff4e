"""chat.update calls a second: the local Slack, limits off and recording, against Vercel's emulate."""

import asyncio
import multiprocessing
import os
import socket
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import Connection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import orjson
from slack_sdk import WebClient

from compare import compare
from onlooker_drivers.core.processes import Process, free_port
from onlooker_drivers.slack.local.server.local_slack import local_slack
from onlooker_drivers.slack.model.journal import MessageVersion
from support.npm import npm_packages

CONNECTIONS = 8
SENTENCE = "The job is *retried* after a pause, and `attempts` grows by one.\n"
EMULATE_TOKEN = "benchmark"


def load(api_url: str, token: str, channel: str, calls: int, as_json: bool) -> float:
    """Edits one message on each connection, as streaming bots do. Requests are made up first, to cost little."""
    address = urlsplit(api_url)
    client = WebClient(token, base_url=api_url)
    kind = "application/json; charset=utf-8" if as_json else "application/x-www-form-urlencoded"

    def requests() -> list[bytes]:
        ts = client.chat_postMessage(channel=channel, text="…")["ts"]
        made = []
        for number in range(calls // CONNECTIONS):
            fields = {"channel": channel, "ts": ts, "text": f"{SENTENCE * (number % 30)}{number}"}
            body = orjson.dumps(fields) if as_json else urlencode(fields).encode()
            headers = f"Host: {address.netloc}\r\nAuthorization: Bearer {token}\r\nContent-Type: {kind}"
            head = f"POST {address.path}chat.update HTTP/1.1\r\n{headers}\r\nContent-Length: {len(body)}\r\n\r\n"
            made.append(head.encode() + body)
        return made

    async def send(batch: list[bytes]) -> None:
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        for request in batch:
            writer.write(request)
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            if length := head.partition(b"content-length:")[2].partition(b"\r\n")[0]:
                body = await reader.readexactly(int(length))
            else:
                body = await reader.readuntil(b"\r\n0\r\n\r\n")
            if b'"ok":true' not in body:
                raise SystemExit(f"{api_url} refused an edit: {body!r}")
        writer.close()

    async def send_all(batches: list[list[bytes]]) -> float:
        start = time.perf_counter()
        await asyncio.gather(*map(send, batches))
        return sum(map(len, batches)) / (time.perf_counter() - start)

    return asyncio.run(send_all([requests() for _ in range(CONNECTIONS)]))


def serve(pipe: Connection) -> None:
    """In a process of its own, as in a run. For each key, opens a space, and later counts the edits recorded."""
    with local_slack() as slack:
        slack.set_behaviour(rate_limits=False)
        credentials = slack.credentials()
        while key := pipe.recv():
            pipe.send((credentials.api_url, credentials.bot_token, slack.open_space(key).channel))
            pipe.recv()
            entries = slack.close_space(key, since=0)
            pipe.send(sum(isinstance(entry, MessageVersion) and entry.cause == "chat.update" for entry in entries))


@contextmanager
def our_server() -> Iterator[Connection]:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=serve, args=(theirs,), daemon=True)
    process.start()
    yield ours
    ours.send(None)
    process.join()


@contextmanager
def emulate() -> Iterator[str]:
    program = npm_packages("emulate@0.12.2") / "node_modules" / "emulate" / "dist" / "index.js"
    port = free_port()

    def listening() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = ["{node}", str(program), "--service", "slack", "--host", "127.0.0.1", "--port", str(port)]
        with Process("emulate", command, cwd=folder, env=os.environ, log=folder / "log") as process:
            process.wait_until(listening, doing="listening", timeout=60)
            yield f"http://127.0.0.1:{port}/api/"


def main(calls: int = 4000, rounds: int = 5) -> None:
    for encoding, as_json in (("JSON, as Python's SDK sends", True), ("forms, as Node's SDK sends", False)):
        with ExitStack() as stack:
            pipe, peer = stack.enter_context(our_server()), stack.enter_context(emulate())

            def ours(pipe: Connection = pipe, as_json: bool = as_json) -> float:
                pipe.send("benchmark")
                api_url, token, channel = pipe.recv()
                rate = load(api_url, token, channel, calls, as_json)
                pipe.send("done")
                if (recorded := pipe.recv()) != calls:
                    raise SystemExit(f"Only {recorded} of {calls} edits were recorded.")
                return rate

            def theirs(peer: str = peer, as_json: bool = as_json) -> float:
                # emulate allows a token 5,000 calls an hour, and takes any token.
                token = f"{EMULATE_TOKEN}-{time.monotonic_ns()}"
                channel = WebClient(token, base_url=peer).conversations_list()["channels"][0]["id"]
                return load(peer, token, channel, calls, as_json)

            contenders = {"local Slack": ours, "emulate 0.12.2": theirs}
            for warm_up in contenders.values():
                warm_up()
            medians = compare(f"chat.update in {encoding}", contenders, rounds, "/s")
            print(f"  The local Slack takes {medians['local Slack'] / medians['emulate 0.12.2']:.2f}x as many.")


if __name__ == "__main__":
    main()
