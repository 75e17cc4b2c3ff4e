"""Behaviours that are unusual, and right."""

import asyncio

from slack_sdk.errors import SlackApiError
from turn import behaviour, section

# Longer than the test project's quiet time.
A_WHILE = 4


@behaviour
async def status_first(turn):
    await turn.status("is thinking…")
    await asyncio.sleep(A_WHILE)
    await turn.post("It is Paris.")


@behaviour
async def note_first(turn):
    await turn.post(":mag: Searching the atlas…")
    await asyncio.sleep(A_WHILE)
    await turn.post("It is Paris.")


@behaviour
async def placeholder_first(turn):
    ts = await turn.post("...")
    await asyncio.sleep(A_WHILE)
    await turn.update(ts, "It is Paris.")


@behaviour
async def own_placeholder_first(turn):
    ts = await turn.post("Einen Augenblick, bitte")
    await asyncio.sleep(A_WHILE)
    await turn.update(ts, "It is Paris.")


@behaviour
async def placeholder_removed(turn):
    ts = await turn.post("Thinking…")
    await turn.post("It is Paris.")
    await turn.delete(ts)


@behaviour
async def only_blocks(turn):
    await turn.post(blocks=[section("It is *Paris*.")])


@behaviour
async def markdown_in_the_fallback(turn):
    await turn.post("It is **Paris**.\n```", blocks=[{"type": "markdown", "text": "It is **Paris**."}])


@behaviour
async def slow_tool(turn):
    ts = await turn.start_stream("I will look that up. ")
    await asyncio.sleep(A_WHILE)
    await turn.append(ts, "It is Paris.")
    await turn.stop_stream(ts)


@behaviour
async def markers_in_code(turn):
    await turn.post(
        "Paris: `**x**` and\n```\n# [a](b) &lt;think&gt; &amp;amp;\n|---|---|\n&lt;!channel&gt;\nNO_REPLY\n```"
    )


@behaviour
async def reactions_as_status(turn):
    prompt = {"channel": turn.channel, "timestamp": turn.thread}
    await turn.client.reactions_add(name="eyes", **prompt)
    await asyncio.sleep(A_WHILE)
    await turn.post("It is Paris.")
    await turn.client.reactions_remove(name="eyes", **prompt)
    await turn.client.reactions_add(name="white_check_mark", **prompt)


@behaviour
async def fence_just_opened(turn):
    await turn.edits("Paris:\n```", "Paris:\n```\nvisit()\n```")


@behaviour
async def stream_through_a_fence(turn):
    ts = await turn.start_stream("Paris:\n```python\nvisit(")
    await turn.append(ts, ")\n```")
    await turn.stop_stream(ts)


@behaviour
async def cursor_and_footer(turn):
    await turn.edits("It is ▌", "It is Paris, of course.\n_still generating, 2 s_", "It is Paris, of course.")


@behaviour
async def cursor_during_a_tool(turn):
    ts = await turn.post("The answer is ▌")
    await asyncio.sleep(A_WHILE)
    await turn.update(ts, "The answer is Paris.")


@behaviour
async def private_placeholder(turn):
    await turn.client.chat_postEphemeral(channel=turn.channel, user=turn.user, text="Working on it…")
    await turn.post("It is Paris.")


@behaviour(hears=("mention", "click"))
async def dismiss(turn):
    if turn.kind == "click":
        await turn.delete(turn.memory["ts"])
    else:
        button = {"type": "button", "action_id": "dismiss", "text": {"type": "plain_text", "text": "Dismiss"}}
        turn.memory["ts"] = await turn.post("Paris", blocks=[{**section("It is Paris."), "accessory": button}])


@behaviour
async def quote_the_question(turn):
    await turn.post(f"> {turn.text}\n{await turn.answer()}")


@behaviour
async def steps_give_way(turn):
    await turn.edits("Step 1 of 2: open the atlas at the page for France", "It is Paris.")


@behaviour
async def fall_back_to_text(turn):
    rows = [f"Paris has district {n}" for n in range(51)]
    try:
        await turn.post("Districts", blocks=list(map(section, rows)))
    except SlackApiError:
        await turn.post("\n".join(rows))


@behaviour(hears=("mention", "assistant_thread_started"))
async def greet(turn):
    await turn.post("It is Paris." if turn.kind == "mention" else "Hello! What can I do for you?")


@behaviour
async def exact_command(turn):
    await turn.post(await turn.answer() if turn.text == "exact-command" else "Unknown command.")
