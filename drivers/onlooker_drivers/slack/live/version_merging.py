"""Merges what polls and the page show of one message into one sequence of versions.

Either may lag behind the other, so mixing them by time would make text seem to vanish. While the page shows the
message, it alone supplies the versions, and a poll confirms the latest and adds what a page cannot tell.
"""

from dataclasses import replace

from onlooker_drivers.reply.timeline import SamplingGap
from onlooker_drivers.reply.words import letters
from onlooker_drivers.slack.live.drawn_message import DrawnMessage
from onlooker_drivers.slack.markup.reader import read_version
from onlooker_drivers.slack.model.journal import MessageVersion, StreamState

LAG = 2.0
"""The seconds for which the page and the API may disagree before that is taken to be final."""
_CONTROLS = ("actions", "context_actions")
# The page draws other blocks, such as task cards, in ways that cannot be told from the answer's own text.
_PROSE = ("rich_text", "markdown", "section", "header", "context", "divider", "table", *_CONTROLS)


class VersionMerger:
    def __init__(self) -> None:
        self.pending_drawn: list[DrawnMessage] = []
        """What the page has drawn since the last poll."""
        self.last: MessageVersion | None = None
        self.is_settled = True
        self._page: DrawnMessage | None = None
        self._unconfirmed: list[MessageVersion] = []
        self._page_timed_out = False
        self._poll_is_ahead = False
        self._was_polled = False
        self._count = 0

    def hidden_stream_gap(self, polled: MessageVersion) -> SamplingGap | None:
        """A gap if polls showed a stream only as it began and, now, as it ended."""
        if self._count == 1 and self.last and (self.last.stream, polled.stream) == ("open", "stopped"):
            return SamplingGap(
                self.last.at, polled.at, "Slack's API may hide the text of an open stream", append_only=True
            )
        return None

    def merge_poll(self, polled: MessageVersion, asked_at: float, watched: bool) -> list[MessageVersion]:
        """The new versions. `watched` says whether a page is expected to show the message."""
        self._was_polled = True
        pending = self._pop_drawn()
        stream = self._drawn_stream_state(polled)
        drawn = [_as_version(message, polled, stream) for message in pending]
        page = self._page
        if not _is_prose(polled):
            within = _letters(polled)
            return self._from_page([each for each in drawn if _letters(each) in within]) + self._accept_polls([polled])
        if page and page.blocks is not None and _reads_alike(_as_version(page, polled, stream), polled):
            self._unconfirmed, self.is_settled = [], True
            earlier = self._from_page(drawn[:-1])
            self._poll_is_ahead = False
            return earlier + self._add([replace(polled, at=drawn[-1].at) if drawn else polled])
        return self._from_page(drawn) + self._resolve_disagreement(polled, asked_at, watched)

    def merge_absence(self, asked_at: float, at: float, unlisted: MessageVersion) -> list[MessageVersion]:
        """The new versions when a poll lacks the message. If no poll ever had it, it is ephemeral, like `unlisted`."""
        if not self._was_polled and not self.last:
            self.is_settled = asked_at - self.pending_drawn[0].at >= LAG
            if not self.is_settled:
                return []
        template = self.last or unlisted
        versions = self._from_page([_as_version(message, template, template.stream) for message in self._pop_drawn()])
        versions = self._add(self._unconfirmed) + versions
        self._unconfirmed, self.is_settled = [], True
        has_left_the_page = self._page is not None and self._page.blocks is None
        if self.last and (self._was_polled or has_left_the_page):
            versions += self._add([replace(self.last, at=at, deleted=True)])
        return versions

    def _resolve_disagreement(self, polled: MessageVersion, asked_at: float, watched: bool) -> list[MessageVersion]:
        page = self._page
        if page and asked_at < page.at:
            self.is_settled = polled.stream == "open"
            return []
        if polled.stream == "open" and self.last and _length(polled) <= _length(self.last):
            # Slack may keep what a stream appends from the API until it stops.
            self.is_settled = True
            return []
        self._unconfirmed.append(polled)
        may_catch_up = watched and (page is None or page.blocks is not None) and not self._page_timed_out
        if may_catch_up and asked_at - self._unconfirmed[0].at < LAG:
            self.is_settled = False
            return []
        self._page_timed_out = True
        polls, self._unconfirmed = self._unconfirmed, []
        if page and page.blocks is not None:
            controls = tuple(block for block in polled.blocks if block.get("type") in _CONTROLS)
            drawn = replace(polled, cause="page", text="", blocks=page.blocks + (controls or page.controls))
            if _letters(drawn) == _letters(polled):
                # The same words, drawn differently: what counts is what a reader sees.
                self.is_settled = True
                return self._add([drawn])
        return self._accept_polls(polls)

    def _accept_polls(self, polls: list[MessageVersion]) -> list[MessageVersion]:
        self._poll_is_ahead = self.is_settled = True
        return self._add(polls)

    def _pop_drawn(self) -> list[DrawnMessage]:
        pending, self.pending_drawn = self.pending_drawn, []
        if pending:
            self._page, self._page_timed_out = pending[-1], False
        shown = [message for message in pending if message.blocks is not None]
        if shown:
            self._unconfirmed = []
        return shown

    def _drawn_stream_state(self, polled: MessageVersion) -> StreamState:
        """The page does not show where a stream stops, so it is open until a poll of the stopped stream is accepted."""
        has_stopped = self.last is not None and self.last.stream == "stopped"
        return polled.stream if polled.stream == "none" or has_stopped else "open"

    def _from_page(self, drawn: list[MessageVersion]) -> list[MessageVersion]:
        """Adds drawn versions, except old ones from a page that is catching up with the polls."""
        while drawn and self._poll_is_ahead and self.last and _length(drawn[0]) < _length(self.last):
            drawn = drawn[1:]
        self._poll_is_ahead &= not drawn
        return self._add(drawn)

    def _add(self, versions: list[MessageVersion]) -> list[MessageVersion]:
        added = []
        for version in versions:
            if not self.last or _content(version) != _content(self.last):
                self.last = replace(version, at=max(version.at, self.last.at if self.last else 0))
                added.append(self.last)
        self._count += len(added)
        return added


def _as_version(message: DrawnMessage, template: MessageVersion, stream: StreamState) -> MessageVersion:
    blocks = (*(message.blocks or ()), *message.controls)
    return replace(template, at=message.at, cause="page", text="", blocks=blocks, attachments=(), stream=stream)


def _is_prose(version: MessageVersion) -> bool:
    return not version.attachments and all(block.get("type") in _PROSE for block in version.blocks)


def _letters(version: MessageVersion) -> str:
    return letters(read_version(version).body)


def _length(version: MessageVersion) -> int:
    return len(_letters(version))


def _reads_alike(one: MessageVersion, other: MessageVersion) -> bool:
    return "".join(read_version(one).body.split()) == "".join(read_version(other).body.split())


def _content(version: MessageVersion) -> MessageVersion:
    return replace(version, at=0, cause="", edited=False)
