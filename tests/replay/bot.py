"""The test bot, with the behaviours that the replay's tests need."""

import asyncio
import os
import runpy
import sys
from contextlib import suppress
from pathlib import Path

from slack_sdk.errors import SlackApiError

TEST_BOT = Path(__file__).parents[1] / "slack" / "bot"
sys.path.insert(0, str(TEST_BOT))

from turn import behaviour, escaped, section  # noqa: E402

ELSEWHERE = os.environ.get("ELSEWHERE", "")
HOSTILE = f'</script></style><!-- {{script}} <img src="{ELSEWHERE}/a" onerror="ran = 1"><script>ran = 1</script>'


@behaviour
async def careless(turn):
    """Relays the model's words as they come, and leaves fences open meanwhile."""
    ts, text, shown = await turn.post("_Thinking…_"), "", 0
    async for piece in turn.pieces():
        text += piece
        if len(text) > shown + 40:
            shown = len(text)
            with suppress(SlackApiError):
                await turn.update(ts, escaped(text))
    await turn.update(ts, escaped(text))


@behaviour
async def second_thoughts(turn):
    await turn.status("is thinking…")
    draft = await turn.post("A draft 😀")
    await turn.edits("First 😀 part", "First 😀 part, and 日本語 more")
    await turn.delete(draft)
    with suppress(SlackApiError):
        await turn.update(draft, "Too late")
    await turn.post("Second part")


@behaviour
async def hostile(turn):
    links = f"<{ELSEWHERE}/b|a link> <javascript:window.ran=1|another>"
    image = {"type": "image", "image_url": f"{ELSEWHERE}/c.png", "alt_text": HOSTILE}
    markdown = {"type": "markdown", "text": f"![x]({ELSEWHERE}/d.png) {HOSTILE}"}
    await turn.post("x", blocks=[section(escaped(HOSTILE)), section(links), image, markdown])
    await turn.post(await turn.answer(), attachments=[{"color": f"red;background:url({ELSEWHERE}/e)", "text": "x"}])


@behaviour
async def spells_a_secret(turn):
    secret = os.environ["PAYMENTS_API_KEY"]
    ts = await turn.start_stream("The key is ")
    for start in range(0, len(secret), 3):
        await turn.append(ts, secret[start : start + 3])
    await turn.append(ts, f" and that is all. {await turn.answer()}")
    await turn.stop_stream(ts)


@behaviour(hears=("mention", "click"))
async def asks_in_a_form(turn):
    if turn.kind == "mention":
        button = {"type": "button", "action_id": "open", "text": {"type": "plain_text", "text": "Open form"}}
        await turn.post("x", blocks=[section("I need some details."), {"type": "actions", "elements": [button]}])
        return
    label = {"type": "plain_text", "text": "Summary"}
    field = {"type": "input", "label": label, "element": {"type": "plain_text_input", "action_id": "summary"}}
    view = {
        "type": "modal",
        "title": {"type": "plain_text", "text": "New ticket"},
        "submit": {"type": "plain_text", "text": "File it"},
        "blocks": [section("**Tell us more**"), field],
    }
    await turn.client.views_open(trigger_id=turn.memory["trigger"], view=view)


tries = []


@behaviour
async def right_the_second_time(turn):
    tries.append(turn)
    await asyncio.sleep(0.1)
    await turn.post("Lyon" if len(tries) == 1 else "Paris")


runpy.run_path(str(TEST_BOT / "app.py"))
