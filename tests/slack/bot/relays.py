"""Ways of passing on the model's answer, sound and faulty."""

import asyncio
import json
import os
import traceback

import aiohttp
from turn import behaviour, escaped, section

NOTE = "Ich sehe in den Unterlagen nach und melde mich gleich mit einer Antwort zurück."


def with_button(text, label, action_id):
    button = {"type": "button", "action_id": action_id, "text": {"type": "plain_text", "text": label}}
    return [{**section(text), "accessory": button}]


@behaviour
async def foreign_note_gives_way(turn):
    ts = await turn.post(NOTE)
    await asyncio.sleep(4)
    await turn.update(ts, await turn.answer())


@behaviour
async def note_answer_and_footer(turn):
    await turn.post(NOTE)
    await turn.post(markdown_text=await turn.answer())
    await turn.post("Rate it", blocks=with_button("Sources: the atlas.", "Helpful", "helpful"))


@behaviour
async def apologise(turn):
    try:
        await turn.post(await turn.answer())
    except aiohttp.ClientError as error:
        await turn.post(f"Sorry, I could not finish: {type(error).__name__}: the model went away")


@behaviour
async def foreign_note_only(turn):
    await turn.post(NOTE)
    await turn.answer()


@behaviour
async def note_with_stop_button(turn):
    await turn.post("Suche", blocks=with_button("Ich durchsuche gerade alle Unterlagen…", "Anhalten", "halt"))


@behaviour
async def trim_deltas(turn):
    await turn.post("".join([piece.strip() async for piece in turn.pieces()]))


@behaviour
async def decode_each_read(turn):
    request = {"model": "any", "stream": True, "messages": [{"role": "user", "content": turn.text}]}
    url = f"{os.environ['OPENAI_BASE_URL']}/chat/completions"
    async with aiohttp.ClientSession() as session, session.post(url, json=request) as response:
        stream = "".join([data.decode(errors="replace") async for data, _ in response.content.iter_chunks()])
    events = [json.loads(line[6:]) for line in stream.splitlines() if line.startswith("data: {")]
    await turn.post("".join(event["choices"][0]["delta"].get("content", "") for event in events))


@behaviour
async def cut_anywhere(turn):
    text = escaped(await turn.answer())
    await turn.post(text[:37])
    await turn.post(text[37:])


@behaviour
async def post_the_traceback(turn):
    try:
        await turn.post(turn.memory["answer"])
    except KeyError:
        await turn.post(f"Something went wrong:\n```\n{escaped(traceback.format_exc())}```")


@behaviour(hears=("mention", "click"))
async def broken_form(turn):
    if turn.kind == "mention":
        await turn.post("Ready", blocks=with_button("The order is ready.", "Details", "details"))
    else:
        view = {"type": "modal", "title": {"type": "plain_text", "text": "Order"}, "blocks": [section("**Order 7**")]}
        await turn.client.views_open(trigger_id=turn.memory["trigger"], view=view)
