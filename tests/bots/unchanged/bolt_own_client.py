"""Bolt for Python with clients of its own, whose settings it reads from a file and never from the environment."""

from dotenv import dotenv_values
from openai import OpenAI
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk import WebClient

config = dotenv_values("bot.env")
slack = WebClient(token=config["SLACK_BOT_TOKEN"])
model = OpenAI(api_key=config["OPENAI_API_KEY"], base_url=config["OPENAI_BASE_URL"])
app = App(client=slack)


@app.event("app_mention")
def answer(event):
    reply = model.chat.completions.create(model="any", messages=[{"role": "user", "content": event["text"]}])
    thread = event.get("thread_ts", event["ts"])
    slack.chat_postMessage(channel=event["channel"], thread_ts=thread, markdown_text=reply.choices[0].message.content)


SocketModeHandler(app, config["SLACK_APP_TOKEN"]).start()
