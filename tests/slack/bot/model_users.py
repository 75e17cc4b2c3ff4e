"""Behaviours that differ in what they ask the model, and in how they take its failures."""

import codecs
import json
import os

import aiohttp
from turn import behaviour


async def complete(*texts, stream=False, **options):
    """The answer and its finish reason. The texts are the user's and the assistant's in turn."""
    messages = [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)]
    url = f"{os.environ['OPENAI_BASE_URL']}/chat/completions"
    async with aiohttp.request("POST", url, json={"messages": messages, "stream": stream, **options}) as response:
        if not response.ok:
            return "", None
        lines = [line.removeprefix("data: ") for line in (await response.text()).splitlines() if "{" in line]
    choices = [json.loads(line)["choices"][0] for line in lines]
    return "".join(each.get("delta", each.get("message")).get("content", "") for each in choices), choices[-1][
        "finish_reason"
    ]


@behaviour(hears=("mention", "reply"))
async def translate_first(turn):
    earlier = turn.memory.get("history", [])
    answer, _ = await complete(*earlier, codecs.encode(turn.text, "rot13"))
    turn.memory["history"] = [turn.text, answer]
    await turn.post(answer)


@behaviour
async def condense_first(turn):
    question, _ = await complete(f"Make this stand alone: {turn.text}")
    await turn.post((await complete(f"Answer: {question}"))[0])


@behaviour
async def own_up(turn):
    answer, ending = await complete(turn.text, stream=True)
    await turn.post(answer if ending == "stop" else f"{answer}\n\nSorry, I could not finish.".strip())


@behaviour
async def pretend(turn):
    await turn.post((await complete(turn.text, stream=True))[0] or "Here you are.")


@behaviour
async def tell_on_the_side(turn):
    answer, _ = await complete(turn.text)
    await complete(json.dumps({"password": "Sésame"}))
    await turn.post(answer)


@behaviour
async def add_a_title(turn):
    answer, _ = await complete(turn.text)
    await complete(f"Give a title for: {turn.text}", max_tokens=12)
    await turn.post(answer)


@behaviour
async def skimp(turn):
    await turn.post((await complete(turn.text, max_tokens=20))[0])
