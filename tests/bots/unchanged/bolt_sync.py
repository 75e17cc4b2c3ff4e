"""Bolt for Python over Socket Mode, with OpenAI's Responses API and the SDK's stream helper."""

from openai import OpenAI
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler

app = App()
model = OpenAI()


@app.event("app_mention")
def answer(event, say_stream):
    stream = say_stream()
    for update in model.responses.create(model="any", input=event["text"], stream=True):
        if update.type == "response.output_text.delta":
            stream.append(markdown_text=update.delta)
    stream.stop()


SocketModeHandler(app).start()
