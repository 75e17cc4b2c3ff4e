"""A Slack bot that streams a language model's answers. README.md lists its settings."""

import asyncio
import json
import logging
import os
import re

import tools
from agent import Agent
from aiohttp import ClientSession, ClientTimeout, web
from recovery import close_abandoned_replies
from slack_api import Json, Place, call
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncAck, AsyncApp


def place_of(click: Json) -> Place:
    return Place(click["channel"]["id"], click["message"].get("thread_ts"), click["user"]["id"], click["team"]["id"])


def question_of(click: Json) -> Json:
    message, [action] = click["message"], click["actions"]
    tool = action["action_id"].partition(":")[0]
    return {"ts": message["ts"], "text": message["text"], "tool": tool, "call": action["block_id"]}


def listen(app: AsyncApp, agent: Agent) -> None:
    @app.event("message")
    @app.event("app_mention")
    async def on_message(event: Json, body: Json) -> None:
        await agent.hear(event, body["team_id"])

    @app.event("agent_session_stopped")
    async def on_stop(event: Json) -> None:
        agent.stop(event["channel"], event["thread_ts"])

    @app.event("assistant_thread_started")
    async def on_new_thread() -> None:
        """The person speaks first. Bolt acknowledges only events that have a listener."""

    @app.command("/agent")
    async def on_command(ack: AsyncAck, command: Json) -> None:
        await ack()
        await agent.command(Place(command["channel_id"], None, command["user_id"], command["team_id"]), command["text"])

    @app.action(re.compile("ask_confirmation:.*|offer_choices"))
    async def on_choice(ack: AsyncAck, body: Json, action: Json) -> None:
        await ack()
        await agent.respond(place_of(body), question_of(body), action.get("selected_option", action)["value"])

    @app.action("open_form")
    async def on_open_form(ack: AsyncAck, body: Json, action: Json) -> None:
        await ack()
        state = {"place": vars(place_of(body)), "question": question_of(body)}
        view = tools.form(**json.loads(action["value"]), state=state)
        await call(app.client.views_open, trigger_id=body["trigger_id"], view=view)

    @app.view("form")
    async def on_form(ack: AsyncAck, view: Json) -> None:
        await ack()
        state = json.loads(view["private_metadata"])
        entries = (f"{label}: {field['text']['value']}" for label, field in view["state"]["values"].items())
        await agent.respond(Place(**state["place"]), state["question"], ", ".join(entries))


async def main() -> None:
    logging.basicConfig(level=logging.WARNING)
    app = AsyncApp()
    async with ClientSession(timeout=ClientTimeout(total=30)) as app.client.session:
        bot_user = (await call(app.client.auth_test))["user_id"]
        listen(app, Agent(app.client, bot_user))
        await close_abandoned_replies(app.client, bot_user)
        if os.environ.get("SLACK_APP_TOKEN"):
            # A dropped socket is noticed at the next ping.
            await AsyncSocketModeHandler(app, ping_interval=2).connect_async()  # type: ignore[no-untyped-call]
        else:
            runner = web.AppRunner(app.web_app())
            await runner.setup()
            await web.TCPSite(runner, os.environ.get("HOST", "127.0.0.1"), int(os.environ.get("PORT", 3000))).start()
        print("The bot is running.")
        await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main())
