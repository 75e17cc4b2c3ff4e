"""The two ways to put a growing answer on screen."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from drafts import Section
from mrkdwn import convert, without_broadcasts
from pages import Page, paginate
from recovery import CrashNote
from slack import Place, call, code_of, post
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

_STREAM_IS_OVER = {"message_not_in_streaming_state", "stopped_by_user"}


class EditingWriter:
    """Posts messages and updates them. Calls go one at a time, so a slow one cannot undo a later one."""

    field = "text"

    def __init__(self, client: AsyncWebClient, place: Place) -> None:
        self.client = client
        self.place = place
        self.timestamps: list[str] = []
        self.shown: list[str] = []

    def pages(self, sections: Iterable[Section]) -> list[Page]:
        return paginate((converted for section in sections for converted in convert(section)), 3800)

    async def show(self, sections: Iterable[Section], *, final: bool) -> None:
        pages = self.pages(sections)
        for number, page in enumerate(pages):
            await self.write(number, page, final=final or page is not pages[-1])

    async def write(self, number: int, page: Page, *, final: bool) -> None:
        text = page.text + page.closer
        if number == len(self.shown):
            self.timestamps.append(await post(self.client, self.place, **{self.field: text}))
            self.shown.append(text)
        elif text != self.shown[number]:
            ts = self.timestamps[number]
            await call(self.client.chat_update, channel=self.place.channel, ts=ts, **{self.field: text})
            self.shown[number] = text


class StreamingWriter(EditingWriter):
    """Uses Slack's streams. If one is refused, or is over too soon, its message is posted and edited instead."""

    field = "markdown_text"

    def __init__(self, client: AsyncWebClient, place: Place, note: CrashNote) -> None:
        super().__init__(client, place)
        self._note = note
        self._open: int | None = None

    def pages(self, sections: Iterable[Section]) -> list[Page]:
        safe = (each if each.fence else replace(each, text=without_broadcasts(each.text)) for each in sections)
        return paginate(safe, 10_000)

    async def write(self, number: int, page: Page, *, final: bool) -> None:
        if number == len(self.shown):
            with suppress(SlackApiError):
                await self._start(page)
        if number == self._open:
            await self._append(number, page, final=final)
        if number != self._open:
            await super().write(number, page, final=final)

    async def _start(self, page: Page) -> None:
        self._note.save(page.closer)
        started = await call(
            self.client.chat_startStream,
            channel=self.place.channel,
            thread_ts=self.place.thread,
            recipient_user_id=self.place.user,
            recipient_team_id=self.place.team,
            markdown_text=page.text,
        )
        self._open = len(self.shown)
        self.timestamps.append(started["ts"])
        self.shown.append(page.text)

    async def _append(self, number: int, page: Page, *, final: bool) -> None:
        shown = self.shown[number]
        only_grew = page.text.startswith(shown)
        added = page.text[len(shown) :] if only_grew else ""
        stopping = final or not only_grew
        if not (added or stopping):
            return
        self._note.save(page.closer)
        method = self.client.chat_stopStream if stopping else self.client.chat_appendStream
        try:
            await call(method, channel=self.place.channel, ts=self.timestamps[number], markdown_text=added or None)
            self.shown[number] += added
        except SlackApiError as error:
            if code_of(error) not in _STREAM_IS_OVER:
                raise
            stopping = True
        if stopping:
            self._open = None
