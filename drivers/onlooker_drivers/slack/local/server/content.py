"""Reads a message's content from a call's arguments, and checks it against Slack's limits."""

from contextlib import suppress
from typing import Any

from onlooker_drivers.slack.local.server.blockkit import check_blocks, text_length
from onlooker_drivers.slack.local.server.encoding import CallArguments, WebApiError
from onlooker_drivers.slack.markup.references import with_live_broadcasts
from onlooker_drivers.slack.model.journal import Json

MAX_MARKDOWN = 12_000
MAX_BLOCK_TEXT = 13_200
MAX_ATTACHMENTS = 100


def markdown_block(text: str) -> Json:
    return {"type": "markdown", "text": text}


def checked_blocks(arguments: CallArguments) -> tuple[Json, ...] | None:
    blocks = arguments.objects("blocks", "invalid_blocks_format")
    if blocks:
        check_blocks(blocks)
        if (length := text_length(list(blocks))) > MAX_BLOCK_TEXT:
            raise WebApiError(
                "msg_blocks_too_long", f"{length:,} characters in blocks; the limit is {MAX_BLOCK_TEXT:,}"
            )
    return blocks


def read_content(arguments: CallArguments) -> dict[str, Any]:
    """The fields of a `MessageVersion` that the call sets. New text without blocks drops the old blocks."""
    text, blocks = arguments.optional("text"), checked_blocks(arguments)
    content: dict[str, Any] = {}
    if text and (arguments.flag("link_names") or arguments.optional("parse") == "full"):
        text = with_live_broadcasts(text)
    if markdown := arguments.optional("markdown_text"):
        if text or blocks:
            raise WebApiError("markdown_text_conflict", "markdown_text cannot be sent with text or blocks")
        if len(markdown) > MAX_MARKDOWN:
            raise WebApiError(
                "msg_too_long", f"{len(markdown):,} characters of Markdown; the limit is {MAX_MARKDOWN:,}"
            )
        text, blocks = "", (markdown_block(markdown),)
    if text is not None:
        content = {"text": text, "blocks": ()}
    if blocks is not None:
        content["blocks"] = blocks
    if (attachments := arguments.objects("attachments", "invalid_attachments")) is not None:
        if len(attachments) > MAX_ATTACHMENTS:
            raise WebApiError("too_many_attachments", f"the limit is {MAX_ATTACHMENTS}")
        for index, attachment in enumerate(attachments):
            if attachment.get("blocks"):
                check_blocks(attachment["blocks"], f"/attachments/{index}/blocks", "invalid_attachments")
        content["attachments"] = attachments
    return content


def require_content(content: dict[str, Any]) -> None:
    if not (content.get("text") or content.get("blocks") or content.get("attachments")):
        raise WebApiError("no_text", "the message would be empty")


def attempted_content(arguments: CallArguments) -> tuple[str, tuple[Json, ...]]:
    """As much as can be read of the text and blocks of a call that was refused."""
    text = ""
    blocks: list[Json] = []
    with suppress(WebApiError):
        text = arguments.optional("text") or ""
        if markdown := arguments.optional("markdown_text"):
            blocks.append(markdown_block(markdown))
        chunks = arguments.objects("chunks") or ()
        if streamed := "".join(str(each.get("text", "")) for each in chunks if each.get("type") == "markdown_text"):
            blocks.append(markdown_block(streamed))
        blocks += arguments.objects("blocks") or ()
    return text, tuple(blocks)
