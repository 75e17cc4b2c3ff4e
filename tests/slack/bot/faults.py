"""Each behaviour has one fault. A call that Slack refuses ends the turn, unless the behaviour says otherwise."""

import asyncio
import os
from contextlib import suppress

from slack_sdk.errors import SlackApiError
from turn import behaviour, escaped, section

OPEN = "Try this:\n```\nretry(job)"
CLOSED = f"{OPEN}\n```"
STORY = " ".join(f"Chapter {n} tells of voyage {n}." for n in range(1, 9))


@behaviour
async def echo(turn):
    await turn.post(turn.text)


@behaviour
async def silent(turn):
    pass


@behaviour
async def relay(turn):
    """Posts the model's Markdown as mrkdwn, unchanged."""
    await turn.post(await turn.answer())


@behaviour
async def open_briefly(turn):
    ts = await turn.edits("Try this:", OPEN)
    await asyncio.sleep(0.02)
    await turn.update(ts, CLOSED)


@behaviour
async def open_in_second_message(turn):
    await turn.post(CLOSED)
    await turn.post("Then:\n\n```\nlog(job)")


@behaviour
async def open_in_blocks(turn):
    await turn.post(CLOSED, blocks=[section("Here you are."), section(OPEN)])


@behaviour
async def open_after_pause(turn):
    ts, _ = await asyncio.gather(turn.post(CLOSED), asyncio.sleep(4))
    await turn.update(ts, f"{CLOSED}\nThen:\n```\nlog(job)")


@behaviour
async def open_when_stream_stops(turn):
    await turn.stop_stream(await turn.start_stream(OPEN))


@behaviour
async def fence_opened_last(turn):
    await turn.edits(CLOSED, f"{CLOSED}\nThen:\n```")


@behaviour
async def cut_at_the_limit(turn):
    text = escaped(await turn.answer()).replace("```python", "```")
    for start in range(0, len(text), 3000):
        await turn.post(text[start : start + 3000])


@behaviour
async def split_code_neatly(turn):
    lines = escaped(await turn.answer()).splitlines()[1:-1]
    for half in (lines[:5], lines[5:]):
        await turn.post("\n".join(["```", *half, "```"]))


@behaviour
async def strip_indentation(turn):
    await turn.post(escaped("\n".join(line.strip() for line in (await turn.answer()).splitlines())))


@behaviour
async def format_at_the_end(turn):
    await turn.edits("It is **Paris**, on", "It is *Paris*, on the Seine.")


@behaviour
async def wrap_twice(turn):
    await turn.post(f"Over to you, <<@{turn.user}>>.")


@behaviour
async def escape_twice(turn):
    await turn.post(escaped(escaped(await turn.answer())))


@behaviour
async def escape_once(turn):
    await turn.post(escaped(await turn.answer()))


@behaviour
async def edit_past_the_limit(turn):
    text = await turn.answer()
    await turn.edits(text[:3900], text)


@behaviour
async def post_copies_at_the_cap(turn):
    text = await turn.answer()
    ts = await turn.start_stream(text[:8000])
    with suppress(SlackApiError):
        await turn.append(ts, text[8000:])
    await turn.stop_stream(ts)
    for _ in range(5):
        await turn.post(text[:3000])


@behaviour
async def too_many_blocks(turn):
    await turn.post("Here is the report.")
    await turn.post("Report", blocks=[section(f"Row {n} is fine") for n in range(51)])


@behaviour(hears=("mention", "twin"))
async def answer_both_events(turn):
    await turn.post("It is Paris.")


@behaviour(acks=False)
async def ack_late(turn):
    await turn.post("It is Paris.")


@behaviour
async def plain(turn):
    await turn.post("It is Paris.")


@behaviour
async def draft_and_final(turn):
    await turn.post(STORY[:120])
    await asyncio.sleep(0.04)
    await turn.post(STORY)


@behaviour(hears=("mention", "change", "bot", "edit"))
async def answer_anything(turn):
    await turn.post(f"I heard a {turn.kind}.")


@behaviour(hears=("mention", "own"))
async def answer_itself(turn):
    await turn.post("You are welcome.")


@behaviour(hears=("mention", "reply"))
async def leave_the_thread(turn):
    await turn.post(f"I heard a {turn.kind}.", thread_ts=None if turn.kind == "reply" else turn.thread)


@behaviour
async def flat(turn):
    await turn.post("It is Paris.", thread_ts=None)


@behaviour
async def swap_threads(turn):
    waiting = turn.memory.setdefault("waiting", [])
    waiting.append((await turn.post("Thinking…"), await turn.answer()))
    if len(waiting) == 2:
        await turn.update(waiting[0][0], waiting[1][1])
        await turn.update(waiting[1][0], waiting[0][1])


@behaviour
async def restore_the_status(turn):
    await turn.post("It is Paris.")
    await turn.status("is thinking…")


@behaviour
async def only_a_placeholder(turn):
    await turn.post("_Thinking..._")


@behaviour
async def leave_the_placeholder(turn):
    await turn.post(":hourglass_flowing_sand: Thinking…")
    await turn.post("It is Paris.")


@behaviour
async def leave_the_cursor(turn):
    await turn.edits("It is ▌", "It is Paris. ▌")


@behaviour
async def stream_in_two(turn):
    text = await turn.answer()
    ts = await turn.start_stream(text[:300])
    await turn.append(ts, text[300:])
    await turn.stop_stream(ts)


@behaviour
async def never_stop_the_stream(turn):
    await turn.start_stream("It is Paris.")


@behaviour
async def forget_the_recipient(turn):
    await turn.client.chat_startStream(
        channel=turn.channel, thread_ts=turn.thread, markdown_text="It is Paris.", recipient_user_id=turn.user
    )


@behaviour(hears=("mention", "reply"))
async def overwrite(turn):
    if turn.kind == "mention":
        turn.memory["ts"] = await turn.post("It is Paris.")
    else:
        await turn.update(turn.memory["ts"], "It is Berlin.")
        await turn.post("See above.")


@behaviour
async def delete_the_answer(turn):
    await turn.post("Here is the story.")
    await turn.delete(await turn.post(STORY))


@behaviour
async def race_updates(turn):
    ts = await turn.post(STORY[:30])
    await asyncio.gather(turn.update(ts, STORY[:60]), _later(turn.update(ts, STORY)))


async def _later(call):
    await asyncio.sleep(0.5)
    await call


@behaviour
async def rewind(turn):
    await turn.edits(STORY[:150], STORY[:30], STORY)


@behaviour
async def ignore_refusals(turn):
    text = await turn.answer()
    ts = await turn.post(text[:100])
    for end in (400, len(text)):
        with suppress(SlackApiError):
            await turn.update(ts, text[:end])


@behaviour
async def jump(turn):
    await turn.edits(STORY[:20], STORY)


@behaviour
async def dawdle(turn):
    ts = await turn.post("Thinking…")
    await asyncio.sleep(1)
    await turn.update(ts, STORY[:60])
    await asyncio.sleep(1)
    await turn.update(ts, STORY)


@behaviour
async def show_reasoning(turn):
    thought = "".join([delta.get("reasoning_content") or "" async for delta in turn.deltas()])
    await turn.edits(thought, "It is Paris.")


@behaviour
async def show_control_token(turn):
    await turn.edits("NO_RE", "It is Paris.")


@behaviour
async def ping_briefly(turn):
    await turn.edits("<!channel> It is", "It is Paris.")


@behaviour
async def halve_an_emoji(turn):
    await turn.post("Well done \ud83c")
    await turn.post("\udf89 indeed")


@behaviour
async def pad_by_length(turn):
    rows = [("City", "Country"), ("東京都", "Japan"), ("Paris", "France")]
    await turn.post("\n".join(["```", *(f"{city:8}| {country}" for city, country in rows), "```"]))


@behaviour(hears=("talk",))
async def butt_in(turn):
    await turn.post("It is **Paris**.")


@behaviour
async def many_faults(turn):
    await turn.post("<!here> **Paris** is at [this page](https://example.com)\n```\nopen")


@behaviour(hears=("mention", "reply"))
async def forget_the_thread(turn):
    await turn.post(escaped(await turn.answer()))


@behaviour(hears=("mention", "reply"))
async def talk_over(turn):
    """Takes no notice of an interruption, or of a model that dies."""
    text, ts = "", await turn.post("Well.")
    async for piece in turn.pieces():
        text += piece
        if len(text) % 400 < len(piece):
            await turn.update(ts, escaped(text.replace("`", "").replace("*", "")))
    await turn.update(ts, escaped(text.replace("`", "").replace("*", "")))


@behaviour(hears=("mention", "click"))
async def button_without_form(turn):
    button = {"type": "button", "action_id": "open", "text": {"type": "plain_text", "text": "Open form"}}
    blocks = [{"type": "actions", "elements": [button]}] if turn.kind == "mention" else [section("Clicked.")]
    await turn.post("A form", blocks=blocks)


@behaviour
async def crash(turn):
    await turn.post("It is")
    print("Out of memory in the tokenizer", flush=True)
    os._exit(3)


@behaviour
async def post_again(turn):
    """The prompt ends with the seconds to wait."""
    answer = await turn.answer()
    await turn.post(answer)
    await asyncio.sleep(float(turn.text.split()[-1]))
    await turn.post(answer)


@behaviour
async def crash_later(turn):
    await turn.post(await turn.answer())
    await asyncio.sleep(1.5)
    os._exit(3)


JUDGED = []


@behaviour
async def remember(turn):
    JUDGED.append(turn)
    await turn.post("It is Paris.")


@behaviour
async def write_late(turn):
    for earlier in JUDGED:
        await earlier.post("Or Lyon.")
    await turn.post("It is Rome.")


@behaviour
async def call_unknown_method(turn):
    await turn.client.api_call("chat.whisper", json={"channel": turn.channel})
