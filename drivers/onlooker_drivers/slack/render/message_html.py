"""Draws messages, statuses and modals as a chat client does, for screenshots and for the local web client."""

import time
from collections.abc import Collection, Mapping, Sequence
from importlib.resources import files
from zlib import crc32

from onlooker_drivers.core.text import shorten
from onlooker_drivers.reply.evidence.html import escape_text, tag
from onlooker_drivers.reply.markup.parsed import readable
from onlooker_drivers.reply.reading import Flaw
from onlooker_drivers.slack.markup.reader import read, read_version
from onlooker_drivers.slack.markup.references import emoji
from onlooker_drivers.slack.model.journal import (
    MessageVersion,
    Reaction,
    SharedFile,
    SuggestedPrompts,
    ThreadStatus,
    ViewVersion,
)
from onlooker_drivers.slack.render.document_html import HtmlRenderer

STYLE = files(__package__).joinpath("chat.css").read_text()
_AVATAR_COLOURS = 5


def draw_message(
    version: MessageVersion,
    names: Mapping[str, str],
    bots: Collection[str] = (),
    *,
    flaws: Sequence[Flaw] = (),
    footer: str = "",
    content: str | None = None,
) -> str:
    """`names` holds users and channels by id. The lines with `flaws` are marked.

    `footer` is HTML. So is `content`, for a caller that has drawn the message's text already.
    """
    name = names.get(version.user, version.user)
    if content is None:
        renderer = HtmlRenderer(names, frozenset(flaw.kind for flaw in flaws))
        content = readable(renderer.draw(read_version(version).nodes))
    head = [
        tag("b", "", escape_text(name), data_qa="message_sender_name", data_message_sender=version.user),
        tag("span", "badge", "APP") if version.user in bots else "",
        tag("time", "", time.strftime("%H:%M", time.localtime(float(version.ts)))),
        tag("span", "aside", "Only visible to you") if version.ephemeral_to else "",
        tag("span", "aside", "Also sent to the channel") if version.broadcast else "",
    ]
    body = [
        tag("div", "head", "".join(head)),
        tag("div", "c-message_kit__blocks", content, data_qa="message-text"),
        tag("span", "aside c-message__edited_label", "(edited)") if version.edited else "",
        tag("span", "streaming", "", title="Still streaming") if version.stream == "open" else "",
        *map(_file, version.files),
        tag("div", "reactions", "".join(map(_reaction, version.reactions))) if version.reactions else "",
        footer,
    ]
    colour = "bot" if version.user in bots else crc32(escape_text(name).encode()) % _AVATAR_COLOURS
    avatar = tag("div", "avatar", "", data_colour=colour, data_initial=readable(name[:1].upper()))
    return tag(
        "div",
        "c-message",
        avatar + tag("div", "main", "".join(body)),
        data_qa="message_container",
        data_msg_ts=version.ts,
        data_msg_channel_id=version.channel,
    )


def draw_status(status: ThreadStatus, bot_name: str) -> str:
    text = "is working…" if status.session == "processing" else status.text
    return tag("div", "status", escape_text(f"{bot_name} {text}"), role="status") if text else ""


def draw_prompts(suggested: SuggestedPrompts) -> str:
    buttons = [
        tag("button", "c-button", escape_text(prompt.title), type="button", data_prompt=readable(prompt.message))
        for prompt in suggested.prompts
    ]
    return tag(
        "div", "prompts", tag("div", "aside", escape_text(suggested.title or "Try these prompts")) + "".join(buttons)
    )


def draw_modal(view: ViewVersion, names: Mapping[str, str], flaws: Sequence[Flaw] = ()) -> str:
    """A modal, or a Home tab, which has no buttons of its own. The lines with `flaws` are marked."""
    renderer = HtmlRenderer(names, frozenset(flaw.kind for flaw in flaws), dict(view.errors))
    body = readable(renderer.draw(read("", view.blocks).nodes))
    buttons = tag("button", "c-button", "Cancel" if view.submit else "Close", type="button", data_modal="close")
    if view.submit:
        buttons += tag(
            "button", "c-button", escape_text(view.submit), type="button", data_modal="submit", data_style="primary"
        )
    title = view.title or "Home"
    parts = [
        tag("h2", "", escape_text(title)),
        tag("div", "c-message_kit__blocks", body),
        tag("div", "buttons", buttons) if view.kind == "modal" else "",
    ]
    return tag("div", "c-modal", "".join(parts), role="dialog", aria_label=readable(title), data_view_id=view.id)


def _file(file: SharedFile) -> str:
    label = tag("b", "", escape_text(file.title or file.name)) + tag("span", "aside", f"{file.size:,} bytes")
    start = "\n".join(file.text.split("\n", 6)[:6])
    return tag("div", "file", label + (tag("div", "preview", escape_text(shorten(start, 400))) if start else ""))


def _reaction(reaction: Reaction) -> str:
    glyph = tag("span", "", escape_text(emoji(f":{reaction.name}:").text), data_stringify_emoji=f":{reaction.name}:")
    return tag("span", "reaction", f"{glyph} {len(reaction.users)}", data_qa="reactji")
