"""The two ways to put a growing answer on screen."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from drafts import Section
from mrkdwn import convert, without_broadcasts
from pages import Page, paginate
from recovery import CrashNote
from slack_api import Place, call, code_of, post
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

_STREAM_IS_OVER = {"message_not_in_streaming_state", "stopped_by_user"}
_MESSAGE_IS_CLOSED = {"edit_window_closed", "cant_update_message"}


@dataclass
class Message:
    ts: str
    page: Page
    """How far it has got."""
    text: str
    streaming: bool = False
    earlier: Page = field(default_factory=Page)
    """The start of its page, if that is in a message which can no longer be edited."""


class EditingWriter:
    """Posts messages and updates them. Calls go one at a time, so a slow one cannot undo a later one."""

    text_field = "text"

    def __init__(self, client: AsyncWebClient, place: Place) -> None:
        self.client = client
        self.place = place
        self.messages: dict[int, Message] = {}

    def pages(self, sections: Iterable[Section]) -> list[Page]:
        return paginate((converted for section in sections for converted in convert(section)), 3800)

    async def show(self, sections: Iterable[Section], *, final: bool) -> None:
        pages = self.pages(sections)
        for number, page in enumerate(pages):
            await self.write(number, page, final=final or page is not pages[-1])

    async def write(self, number: int, page: Page, *, final: bool) -> None:
        message = self.messages.get(number)
        if not message:
            await self._post(number, page, Page())
        elif (text := page.after(message.earlier)) != message.text:
            try:
                await call(
                    self.client.chat_update, channel=self.place.channel, ts=message.ts, **{self.text_field: text}
                )
                message.page, message.text = page, text
            except SlackApiError as error:
                if code_of(error) not in _MESSAGE_IS_CLOSED:
                    raise
                await self._post(number, page, message.page)

    async def _post(self, number: int, page: Page, earlier: Page) -> None:
        if text := page.after(earlier):
            ts = await post(self.client, self.place, **{self.text_field: text})
            self.messages[number] = Message(ts, page, text, earlier=earlier)


class StreamingWriter(EditingWriter):
    """Uses Slack's streams. If one is refused, or is over too soon, its message is posted and edited instead."""

    text_field = "markdown_text"

    def __init__(self, client: AsyncWebClient, place: Place, note: CrashNote) -> None:
        super().__init__(client, place)
        self._note = note

    def pages(self, sections: Iterable[Section]) -> list[Page]:
        safe = (each if each.fence else replace(each, text=without_broadcasts(each.text)) for each in sections)
        return paginate(safe, 10_000)

    async def write(self, number: int, page: Page, *, final: bool) -> None:
        if number not in self.messages:
            with suppress(SlackApiError):
                self.messages[number] = await self._start(page)
        message = self.messages.get(number)
        if message and message.streaming:
            await self._append(message, page, final=final)
        if not (message and message.streaming):
            await super().write(number, page, final=final)

    async def _start(self, page: Page) -> Message:
        self._note.save(page.closer)
        started = await call(
            self.client.chat_startStream,
            channel=self.place.channel,
            thread_ts=self.place.thread,
            recipient_user_id=self.place.user,
            recipient_team_id=self.place.team,
            markdown_text=page.text,
        )
        return Message(started["ts"], page, page.text, streaming=True)

    async def _append(self, message: Message, page: Page, *, final: bool) -> None:
        only_grew = page.text.startswith(message.text)
        added = page.text[len(message.text) :] if only_grew else ""
        message.streaming = only_grew and not final
        if message.streaming and not added:
            return
        self._note.save(page.closer)
        method = self.client.chat_appendStream if message.streaming else self.client.chat_stopStream
        try:
            await call(method, channel=self.place.channel, ts=message.ts, markdown_text=added or None)
        except SlackApiError as error:
            if code_of(error) not in _STREAM_IS_OVER:
                raise
            message.streaming = False
        else:
            if only_grew:
                message.page, message.text = page, page.text
