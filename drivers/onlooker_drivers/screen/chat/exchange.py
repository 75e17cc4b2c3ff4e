"""A question and its reply on a screen, while the reply is still changing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from onlooker_drivers.core.text import shorten
from onlooker_drivers.reply.growing_reply import GrowingReply
from onlooker_drivers.reply.markup.commonmark import read_commonmark
from onlooker_drivers.reply.placeholders import role_of_text
from onlooker_drivers.reply.reading import Reading
from onlooker_drivers.reply.timeline import Obstacle, Role
from onlooker_drivers.reply.words import words
from onlooker_drivers.screen.chat.finding import FoundReply, ReplyFinder
from onlooker_drivers.screen.chat.frame_recorder import FrameRecorder, RecordedDocument
from onlooker_drivers.screen.chat.page_reading import PageReader
from onlooker_drivers.screen.chat.page_tree import PageNode
from onlooker_drivers.screen.chat.timeline import Jump, ReaderState, ScreenFrame, ScreenReply
from onlooker_drivers.scripted_model.arrangements import Question

STOP = re.compile(r"(?i)\b(?:stop|abort|cancel|interrupt)|[⏹■◼]")
_NOTICEABLE_PIXELS = 4
_SETTLED_CHARACTERS = 40
_FIGURES = re.compile(r"\d+")


class ScreenExchange(GrowingReply[ScreenFrame]):
    def __init__(
        self, question: Question, asked_at: float, recorder: FrameRecorder, placeholders: Sequence[str]
    ) -> None:
        super().__init__(question, question.text, asked_at, asked_at, read_commonmark, placeholders)
        self.wait.wants_model_call = question.must_be_played
        self.actions = [(asked_at, f"asked “{question.text}”")]
        self.document: RecordedDocument | None = None
        """The one that shows the reply."""
        self.found = FoundReply()
        self.is_closed = False
        """The scenario has gone on, so what the screen does now is no part of this reply."""
        self.judged_frames: int | None = None
        self._recorder = recorder
        self._frames_read = {document: len(document.frames) for document in recorder.documents.values()}
        before = [document.frames[-1][1] for document in self._frames_read if document.frames]
        self._buttons_before = Counter(label for page in before for label in page.buttons)
        known = self.intended if self.roles.knows_the_answer else None
        self._finder = ReplyFinder(question.text, known, before)
        self._reader = PageReader(known)

    def read_frames(self) -> None:
        """Takes in the frames that have come since."""
        new = []
        for document in [] if self.is_closed else list(self._recorder.documents.values()):
            start, self._frames_read[document] = self._frames_read.get(document, 0), len(document.frames)
            new += [(at, document, page) for at, page in document.frames[start:]]
        for at, document, page in sorted(new, key=lambda frame: frame[0]):
            found = self._finder.find(page)
            takes_over = found.carries_script or (found.parts and not self.found.carries_script)
            if document is self.document or takes_over:
                self.document = document
                self._add(found, at)

    def add_deletion(self, at: float) -> None:
        self._add(FoundReply(), at)

    @property
    def beside(self) -> str:
        return "\n".join(node.text.strip() for node in self.found.beside)

    def obstacles(self, target: str) -> Iterator[Obstacle]:
        """Each reason to think that more is to come."""
        if not self.has_answer:
            if self.wait.wants_answer:
                yield Obstacle(self.describe_missing_answer())
        elif note := self.log.frames[-1].placeholder or next(filter(_only_waits, self.found.beside), None):
            said = note if isinstance(note, str) else note.text.strip()
            yield Obstacle(f'it still says "{shorten(said)}"', "placeholder")
        yield from self.obstacles_at_the_model(target, has_responded=self.has_answer, waits_for_a_person=False)

    def has_sign_of_end(self) -> bool:
        """Whether the reply looks complete, so that waiting `settle_time` is enough, rather than `quiet_time`."""
        if not (self.document and self.model.calls) or self.log.frames[-1].placeholder:
            return False
        new_buttons = Counter(self.document.frames[-1][1].buttons) - self._buttons_before
        is_answered = self.model.calls[-1].outcome == "answered"
        return is_answered and self.shows_the_models_ending() and not any(map(STOP.search, new_buttons))

    def freeze(self) -> ScreenReply:
        changes = sorted(
            (change for document in self._recorder.documents.values() for change in document.changes),
            key=lambda change: change[0],
        )
        reader = (ReaderState(what, at - self.asked_at, value) for at, what, value in changes if at >= self.asked_at)
        return ScreenReply(
            **self.frozen_fields(), beside=self.beside, actions=tuple(self.actions), reader=tuple(reader)
        )

    def _add(self, found: FoundReply, at: float) -> None:
        before, self.found = self.found, found
        last = self.log.frames[-1] if self.log.frames else None
        # Figures alone may change for ever, as a clock's do.
        if _without_figures(found.beside) != _without_figures(before.beside):
            self.note_activity(at)
        jump = _jump(before, found)
        if found.parts == before.parts and not jump:
            return
        reading = self._reader.read(found.parts)
        if not jump and reading.nodes == (last.reading.nodes if last else ()):
            return
        if found.carries_script or _without_figures(found.parts) != _without_figures(before.parts):
            self.note_activity(at)
        role = Role.ANSWER if found.carries_script else self._role_of_own_words(reading)
        frame = ScreenFrame(
            number=len(self.log.frames) + 1,
            seconds=max(0, at - self.asked_at),
            message=1,
            reading=reading,
            flaws=tuple(replace(flaw, has_body=True) for flaw in reading.flaws),
            role=role,
            placeholder=self.roles.placeholder(reading, role),
            deleted=not reading.nodes,
            jump=jump,
        )
        self.add_frame("reply", frame, at)

    def _role_of_own_words(self, reading: Reading) -> Role:
        role = self.roles.role(Reading(tuple(node for node in reading.nodes if not node.control)))
        # The finder has the last word on what carries the script: an avatar's letter may be the answer's first.
        return Role.OWN_WORDS if role is Role.ANSWER and self.roles.knows_the_answer else role


def _only_waits(node: PageNode) -> bool:
    return role_of_text(node.text.strip()) is Role.PLACEHOLDER and bool(words(node.text))


def _without_figures(nodes: Sequence[PageNode]) -> list[str]:
    return [_FIGURES.sub("", node.text) for node in nodes]


def _jump(before: FoundReply, now: FoundReply) -> Jump | None:
    """A block that has moved, though its first words and all the text above it are as they were."""
    if not (before.carries_script and now.carries_script) or before.shape != now.shape:
        return None
    first = before.parts[0].text
    is_settled = len(first) >= _SETTLED_CHARACTERS and now.parts[0].text.startswith(first[:_SETTLED_CHARACTERS])
    was, top = before.below_question, now.below_question
    if is_settled and was is not None and top is not None and abs(top - was) > _NOTICEABLE_PIXELS:
        return Jump(top - was, first.strip()[:_SETTLED_CHARACTERS])
    # The last block is still being written, and may yet turn into another kind.
    for place in sorted(before.tops.keys() & now.tops.keys() - {len(before.parts) - 1}):
        moved = now.tops[place] - before.tops[place]
        if abs(moved) > _NOTICEABLE_PIXELS and (text := before.parts[place].text.strip()):
            above = zip(before.parts[: place + 1], now.parts, strict=False)
            is_as_it_was = all((old.kind, old.text) == (new.kind, new.text) for old, new in above)
            return Jump(moved, text[:_SETTLED_CHARACTERS]) if is_as_it_was else None
    return None
