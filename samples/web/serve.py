"""A streaming chat on the web: `python serve.py PORT`. The OpenAI SDK finds its model through the usual variables."""

import json
import os
import sys
from pathlib import Path

from aiohttp import web
from openai import AsyncOpenAI, OpenAIError

HERE = Path(__file__).parent
INSTRUCTIONS = {"role": "system", "content": "You are a helpful assistant. Answer in Markdown."}


async def page(_: web.Request) -> web.FileResponse:
    return web.FileResponse(HERE / "index.html")


async def chat(request: web.Request) -> web.StreamResponse:
    """One line of JSON for each piece of the answer. An answer that breaks off lacks the line with `finish`."""
    messages = [INSTRUCTIONS, *(await request.json())["messages"]]
    response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
    await response.prepare(request)
    try:
        model = os.environ.get("MODEL", "gpt-4o-mini")
        async with await client.chat.completions.create(model=model, messages=messages, stream=True) as stream:
            async for chunk in stream:
                for choice in chunk.choices:
                    piece = {"text": choice.delta.content, "finish": choice.finish_reason}
                    await response.write(f"{json.dumps(piece)}\n".encode())
    except OpenAIError as error:
        print(f"The model failed: {error}", file=sys.stderr)
    return response


client = AsyncOpenAI(api_key=os.environ.get("OPENAI_API_KEY", "none"), timeout=30)
app = web.Application()
app.add_routes([web.get("/", page), web.post("/api/chat", chat), web.static("/chat", HERE.parent / "chat")])

if __name__ == "__main__":
    # A reader who stops the answer, or leaves, cancels the handler, which hangs up on the model.
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), handler_cancellation=True, shutdown_timeout=0)
