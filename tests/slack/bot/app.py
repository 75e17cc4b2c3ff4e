"""One bot with many behaviours. The prompt's first word chooses one, or "be NAME" in the channel, or $ONLY."""

import asyncio
import os
import re
from collections import defaultdict

import faults  # noqa: F401
import model_users  # noqa: F401
import oddities  # noqa: F401
import relays  # noqa: F401
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.response import SocketModeResponse
from slack_sdk.web.async_client import AsyncWebClient
from turn import BEHAVIOURS, Turn

memories = defaultdict(dict)


def kind_of(event, me):
    if event["type"] == "app_mention":
        return "edit" if "edited" in event else "mention"
    if event["type"] != "message":
        return event["type"]
    if event.get("message", event).get("user") == me:
        return "own"
    if event.get("subtype") == "message_changed":
        return "change"
    if "bot_id" in event:
        return "bot"
    if event.get("channel_type") == "im":
        return "mention"
    return "twin" if f"<@{me}>" in event["text"] else "reply" if "thread_ts" in event else "talk"


def turn_of(request, web, me):
    payload = request.payload
    if request.type == "slash_commands":
        return Turn(web, "mention", payload["channel_id"], None, payload["user_id"], payload["text"], {})
    if request.type == "interactive":
        channel, thread = payload["channel"]["id"], payload["message"].get("thread_ts")
        memories[channel]["trigger"] = payload["trigger_id"]
        return Turn(web, "click", channel, thread, payload["user"]["id"], "", memories[channel])
    event = payload["event"]
    message, channel = event.get("message", event), event.get("channel", "")
    text = re.sub(r"^<@\w+> ", "", message.get("text", ""))
    thread = message.get("thread_ts") or message.get("ts")
    if opened := event.get("assistant_thread"):
        channel, thread = opened["channel_id"], opened["thread_ts"]
    return Turn(web, kind_of(event, me), channel, thread, message.get("user"), text, memories[channel])


async def main():
    web = AsyncWebClient(os.environ["SLACK_BOT_TOKEN"], base_url=os.environ["SLACK_API_URL"])
    me = (await web.auth_test())["user_id"]

    async def receive(socket, request):
        turn = turn_of(request, web, me)
        name = turn.text.removeprefix("be ").partition(" ")[0]
        if turn.kind != "own" and name in BEHAVIOURS:
            turn.memory["behaviour"] = name
        chosen = BEHAVIOURS.get(os.environ.get("ONLY") or turn.memory.get("behaviour"))
        if not chosen or chosen.acks or request.retry_attempt:
            await socket.send_socket_mode_response(SocketModeResponse(request.envelope_id))
        if chosen and turn.kind in chosen.hears:
            await chosen(turn)

    socket = SocketModeClient(os.environ["SLACK_APP_TOKEN"], web_client=web)
    socket.socket_mode_request_listeners.append(receive)
    await socket.connect()
    await asyncio.Event().wait()


asyncio.run(main())
