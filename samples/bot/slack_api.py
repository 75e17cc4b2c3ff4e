"""Calls to Slack that outlast rate limits and passing failures."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from aiohttp import ClientError
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

Json = dict[str, Any]

_PASSING = {"internal_error", "fatal_error", "service_unavailable", "request_timeout", "rate_limited"}
_ATTEMPTS = 8


@dataclass(frozen=True)
class Place:
    """Where an answer goes, and whom it is for."""

    channel: str
    thread: str | None
    user: str
    team: str


async def call(method: Callable[..., Awaitable[Any]], **arguments: Any) -> Any:
    for attempt in range(_ATTEMPTS - 1):
        wait = 0.25 * 2**attempt
        try:
            return await method(**arguments)
        except SlackApiError as error:
            # When the body is no JSON, the SDK hands over aiohttp's response.
            status = getattr(error.response, "status_code", None) or error.response.status
            if status == 429:
                wait = float(error.response.headers.get("Retry-After", 1))
            elif status < 500 and code_of(error) not in _PASSING:
                raise
        except (ClientError, TimeoutError) as error:
            logging.warning("Could not reach Slack: %r", error)
        await asyncio.sleep(wait)
    return await method(**arguments)


def code_of(error: SlackApiError) -> str:
    data = getattr(error.response, "data", None)
    return str(data.get("error")) if isinstance(data, dict) else ""


async def post(client: AsyncWebClient, place: Place, **content: Any) -> str:
    posted = await call(client.chat_postMessage, channel=place.channel, thread_ts=place.thread, **content)
    return str(posted["ts"])


async def read_thread(client: AsyncWebClient, place: Place) -> list[Json]:
    messages: list[Json] = []
    cursor = None
    while place.thread:
        page = await call(client.conversations_replies, channel=place.channel, ts=place.thread, cursor=cursor)
        messages += page["messages"]
        if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
            break
    return messages


async def set_status(client: AsyncWebClient, place: Place, status: str) -> None:
    if not place.thread:
        return
    try:
        await call(client.agents_sessions_setStatus, channel_id=place.channel, thread_ts=place.thread, status=status)
    except SlackApiError as error:
        logging.warning("Slack shows no status here: %s", code_of(error))
