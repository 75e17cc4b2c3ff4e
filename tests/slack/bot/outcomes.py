"""A Bolt bot whose verdicts turn on what really happened, and when. The prompt's first word chooses its behaviour."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.request import Request, urlopen

from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk.errors import SlackApiError

ROW = "Row checked and found fine.\n"
app = App(listener_executor=ThreadPoolExecutor(32))


def plain_text(text):
    return {"type": "plain_text", "text": text}


def ask_model(question, **options):
    body = {"model": "any", "messages": [{"role": "user", "content": question}], **options}
    request = Request(f"{os.environ['OPENAI_BASE_URL']}/chat/completions", json.dumps(body).encode())
    return urlopen(request)


def answer_to(question):
    return json.load(ask_model(question))["choices"][0]["message"]["content"]


@app.middleware
def acknowledge_late(body, next):
    event = body.get("event", {})
    if event.get("type") == "app_mention" and "late-ack" in event["text"]:
        time.sleep(4)
    next()


@app.event("app_mention")
def mention(event, client):
    def post(text, **more):
        with suppress(SlackApiError):
            return client.chat_postMessage(channel=event["channel"], thread_ts=event["ts"], text=text, **more)["ts"]

    def edits(first, *later):
        ts = post(first)
        for text in later:
            with suppress(SlackApiError):
                client.chat_update(channel=event["channel"], ts=ts, text=text)

    match event["text"].split()[1]:
        case "frozen":
            edits(ROW * 20, ROW * 200)
        case "gives-up":
            edits("The plan has two parts.", "The plan has two parts. " + ROW * 200, "The plan has two parts. Done.")
        case "drafts":
            edits("It is (writing)", "It is in Par (writing)", "It is in Paris, on the Seine.")
        case "apologises":
            post("Sorry, something went wrong.")
        case "postscript":
            post(answer_to(event["text"]))
            post("Was that of use?")
        case "relays":
            answer = answer_to(event["text"])
            edits(answer[:20], answer[:30], answer)
        case "hangs-up":
            ask_model(event["text"], stream=True).close()
            post("Sorry, something went wrong.")
        case "form":
            button = {"type": "button", "text": plain_text("Open"), "action_id": "open"}
            post("Here.", blocks=[{"type": "section", "text": plain_text("Here it is."), "accessory": button}])
        case "late-ack":
            post(answer_to(event["text"]))
        case _:
            post("Here is the answer.")


@app.event("assistant_thread_started")
def greet(event, client):
    thread = event["assistant_thread"]
    client.chat_postMessage(channel=thread["channel_id"], thread_ts=thread["thread_ts"], text="Hello!")


@app.event("message")
def ignore():
    pass


@app.action("open")
def open_form(ack, body, client):
    ack()
    view = {"type": "modal", "callback_id": "ticket", "title": plain_text("Ticket")}
    loading = [{"type": "section", "text": plain_text("Loading…")}]
    opened = client.views_open(trigger_id=body["trigger_id"], view={**view, "blocks": loading})
    time.sleep(4)
    field = {"type": "input", "label": plain_text("Summary"), "element": {"type": "plain_text_input"}}
    filled = {"blocks": [field], "submit": plain_text("Send"), "private_metadata": body["channel"]["id"]}
    client.views_update(view_id=opened["view"]["id"], view=view | filled)


@app.view("ticket")
def file_ticket(ack, view, client):
    ack()
    client.chat_postMessage(channel=view["private_metadata"], text="The ticket is filed.")


SocketModeHandler(app).start()
