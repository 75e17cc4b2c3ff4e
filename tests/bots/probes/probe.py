"""Makes a request in each of the ways that a Python bot might, and notes what came of each."""

import asyncio
import json
import os
import socket
import ssl
import urllib.request
from pathlib import Path

import aiohttp
import httpx2
from anthropic import Anthropic
from dotenv import load_dotenv
from openai import OpenAI
from slack_sdk import WebClient
from slack_sdk.signature import SignatureVerifier
from slack_sdk.web.async_client import AsyncWebClient

load_dotenv("bot.env", override=True)
TOKEN, KEY, API = "xoxb-hard-coded", "hard-coded", "https://slack.test/api/"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
PROXY = os.environ["HTTPS_PROXY"]


def with_urllib(url):
    return json.load(urllib.request.urlopen(urllib.request.Request(url, b"", BEARER)))


async def with_aiohttp():
    async with aiohttp.ClientSession(headers=BEARER) as session:
        return await (await session.post(API + "auth.test", proxy=PROXY)).json()


def shake_hands_through_a_tunnel():
    ssl.create_default_context().wrap_socket(socket.socketpair()[0], server_hostname="slack.test")


def from_openai():
    client = OpenAI(api_key=KEY, base_url="https://gateway.test/v1")
    return client.post("/responses", cast_to=object, body={})


WAYS = {
    "slack: WebClient": lambda: WebClient(TOKEN, base_url="https://gateway.test/", proxy=PROXY).auth_test().data,
    "slack: AsyncWebClient": lambda: asyncio.run(AsyncWebClient(TOKEN, base_url=API).auth_test()).data,
    "slack: urllib": lambda: with_urllib(API + "auth.test"),
    "slack: aiohttp": lambda: asyncio.run(with_aiohttp()),
    "slack: httpx": lambda: httpx2.post(API + "auth.test", headers=BEARER, proxy=PROXY).json(),
    "model: OpenAI": from_openai,
    "model: Anthropic": lambda: Anthropic(api_key=KEY, base_url="https://gateway.test").post(
        "/v1/messages", cast_to=object, body={}
    ),
    "model: by hand": lambda: with_urllib("https://model.test/v1/embeddings"),
    "refused: webhook": lambda: with_urllib("https://hooks.slack.test/services/1"),
    "refused: socket": lambda: socket.create_connection(("model.test", 443)),
    "refused: tunnel": shake_hands_through_a_tunnel,
    "elsewhere": lambda: socket.create_connection(("elsewhere.test", 443)),
    "signing secret": lambda: SignatureVerifier("hard-coded").signing_secret,
    "variables": lambda: dict(os.environ),
}

results = {}
for name, way in WAYS.items():
    try:
        results[name] = way()
    except OSError as error:
        results[name] = str(error)
Path("results.json").write_text(json.dumps(results))
