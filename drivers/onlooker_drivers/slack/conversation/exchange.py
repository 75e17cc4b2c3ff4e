"""A prompt and its reply, while the reply still changes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from onlooker_drivers.reply.placeholders import placeholder_within, role_of
from onlooker_drivers.reply.reading import Flaw, Reading
from onlooker_drivers.reply.timeline import Obstacle, Role
from onlooker_drivers.reply.words import words
from onlooker_drivers.scripted_model.record import ModelRecord
from onlooker_drivers.scripted_model.script import Script
from onlooker_drivers.slack.conversation.refused_calls import unrecovered
from onlooker_drivers.slack.markup.reader import read_markdown, read_version
from onlooker_drivers.slack.model.journal import Delivery, MessageVersion, RefusedCall, ThreadStatus, ViewVersion
from onlooker_drivers.slack.model.timeline import Prompt, SlackFrame, SlackReply

Address = tuple[str, str | None]
"""A channel, and a message or thread in it."""


class Exchange:
    def __init__(
        self,
        prompt: Prompt,
        cue: str | None = None,
        script: Script | None = None,
        placeholders: Sequence[str] = (),
        begun_at: float = 0,
    ) -> None:
        """`begun_at` is when the sending began: a quick bot may be at work before Slack has confirmed the prompt."""
        self.prompt, self.cue, self.script, self.begun_at = prompt, cue, script, begun_at
        self.intended = read_markdown(script.text) if script else None
        self._intended_words = words(self.intended.body) if self.intended else []
        self._placeholders = placeholders
        self.frames: list[SlackFrame] = []
        self.latest: dict[Address, SlackFrame] = {}
        """The last version of each message, in the order of posting."""
        self.copies = Counter[str]()
        """How many of its messages were posted with each text."""
        self.refusals: list[RefusedCall] = []
        self.statuses: list[ThreadStatus] = []
        self.showing: dict[Address, ThreadStatus] = {}
        self.deliveries: list[Delivery] = []
        self.views: list[ViewVersion] = []
        self.model = ModelRecord()
        self.active_at = prompt.at
        """When the bot was last seen at work on it. Quiet counts from here."""
        self.watched_until = prompt.at
        self.obstacles: Sequence[Obstacle] = ()
        self.settled_frames: int | None = None
        self.cut_short = False
        self.wants_answer = prompt.kind != "noise"

    def touch(self, at: float) -> None:
        self.active_at = max(self.active_at, at)

    def add_version(self, version: MessageVersion) -> None:
        earlier = self.latest.get((version.channel, version.ts))
        reading = Reading() if version.deleted else read_version(version)
        role = Role.ANSWER if version.files and not version.deleted else role_of(reading, self._placeholders)
        if role in (Role.PLACEHOLDER, Role.PROGRESS) and self._is_the_scripted_answer(reading):
            role = Role.ANSWER
        placeholder = reading.body if role is Role.PLACEHOLDER else placeholder_within(reading)
        frame = SlackFrame(
            number=len(self.frames) + 1,
            seconds=max(0, version.at - self.prompt.at),
            message=earlier.message if earlier else len(self.latest) + 1,
            version=version,
            reading=reading,
            flaws=_flaws_while_unfinished(version, reading),
            role=role,
            deleted=version.deleted,
            append_only=version.stream == "open",
            placeholder="" if version.ephemeral_to or self._is_scripted(placeholder) else placeholder,
        )
        self.frames.append(frame)
        self.latest[version.channel, version.ts] = frame
        if not earlier and role is Role.ANSWER and version.stream == "none":
            self.copies[reading.text] += bool(reading.text)

    def add_refusal(self, refusal: RefusedCall) -> None:
        self.refusals.append(refusal)
        self.touch(refusal.at + (refusal.retry_after or 0))

    def set_model(self, record: ModelRecord) -> None:
        """Keeps the calls made for this prompt: a click shares its cue with the question before it."""
        self.model = ModelRecord(tuple(call for call in record.calls if call.started >= self.begun_at))
        for call in self.model.calls:
            self.touch(call.ended or 0)

    def shown(self) -> list[SlackFrame]:
        return [frame for frame in self.latest.values() if frame.role is not Role.NOTHING]

    def freeze(self) -> SlackReply:
        """Only here is it known which version of a message is its last, in which every flaw counts."""
        frames = list(self.frames)
        for last in self.latest.values():
            if not (last.version.stream == "open" and (self.obstacles or self.settled_frames is None)):
                frames[last.number - 1] = replace(last, flaws=last.reading.flaws)
        return SlackReply(
            prompt=self.prompt,
            question=self.prompt.text,
            asked_at=self.prompt.at,
            frames=tuple(frames),
            refusals=tuple(self.refusals),
            unrecovered=() if self.cut_short else unrecovered(self.refusals, self.shown(), self.views),
            statuses=tuple(self.statuses),
            deliveries=tuple(self.deliveries),
            views=tuple(self.views),
            seconds=max(self.watched_until - self.prompt.at, frames[-1].seconds if frames else 0),
            obstacles=tuple(self.obstacles),
            settled_frames=self.settled_frames,
            cut_short=self.cut_short,
            script=self.script,
            intended=self.intended,
            model=self.model,
        )

    def _is_the_scripted_answer(self, reading: Reading) -> bool:
        """All of it, or the end of it in a message of its own."""
        said = words(reading.body)
        return bool(said) and self._intended_words[-len(said) :] == said

    def _is_scripted(self, edge: str) -> bool:
        said = self.intended.body.strip() if self.intended else ""
        return said.startswith(edge) or said.endswith(edge)


def _flaws_while_unfinished(version: MessageVersion, reading: Reading) -> tuple[Flaw, ...]:
    """A stream can only append, so it cannot close what is open. An edit can, unless nothing is in it yet."""
    if version.stream == "open" or version.cause in ("expiry", "stop_button"):
        return ()
    return tuple(flaw for flaw in reading.flaws if flaw.has_body)
