"""Async Bolt for Python over HTTP, with Anthropic's SDK. Its .env overrides the environment."""

import os

from anthropic import AsyncAnthropic
from dotenv import load_dotenv
from slack_bolt.async_app import AsyncApp

load_dotenv("bot.env", override=True)
app = AsyncApp()
model = AsyncAnthropic()


@app.event("app_mention")
async def answer(event, say_stream):
    stream = await say_stream()
    question = [{"role": "user", "content": event["text"]}]
    async with model.messages.stream(model="any", max_tokens=1000, messages=question) as reply:
        async for text in reply.text_stream:
            await stream.append(markdown_text=text)
    await stream.stop()


app.start(port=int(os.environ["PORT"]), host="127.0.0.1")
