"""A reply's replay: each change to its thread as HTML, and what went on around it."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from heapq import merge
from importlib.resources import files
from operator import attrgetter

from onlooker_drivers.core.redaction import redact
from onlooker_drivers.core.replay import Moment, Replay
from onlooker_drivers.core.text import shorten
from onlooker_drivers.reply.document import Node
from onlooker_drivers.reply.evidence.html import escape_text, tag
from onlooker_drivers.reply.evidence.replay import BrokenVersions, gaps_and_obstacles, model_output
from onlooker_drivers.reply.evidence.timeline_chart import end_of
from onlooker_drivers.reply.markup.parsed import readable
from onlooker_drivers.reply.reading import Flaw, Reading
from onlooker_drivers.slack.markup.reader import read, read_version
from onlooker_drivers.slack.model.journal import (
    Activity,
    JournalEntry,
    MessageVersion,
    RefusedCall,
    SuggestedPrompts,
    ThreadStatus,
    ThreadTitle,
    ViewVersion,
)
from onlooker_drivers.slack.model.timeline import SlackReply, with_names
from onlooker_drivers.slack.render.document_html import HtmlRenderer
from onlooker_drivers.slack.render.message_html import STYLE, draw_message, draw_modal, draw_prompts, draw_status
from onlooker_drivers.slack.render.thread_page import ConversationState, ScreenshotTime, without_markup_secrets

_STYLE = STYLE + "".join(files(__package__).joinpath(name).read_text() for name in ("thread.css", "replay.css"))
_ARRANGED = {"fault_on": "The scenario arranges", "fault_fired": "The fault strikes", "note": "The scenario"}
_DONE = {
    "asked": "wrote",
    "edited": "edited the question",
    "revised": "had the question changed by Slack",
    "bot_posted": "posted",
    "opened_assistant": "opened an assistant thread",
    "opened_home": "opened the Home tab",
    "commanded": "ran a command",
    "submitted": "submitted the form",
    "closed_modal": "closed the form",
    "stopped": "pressed Stop",
}


def replay_of(reply: SlackReply, broken: BrokenVersions) -> Replay:
    around = sorted(gaps_and_obstacles(reply), key=attrgetter("seconds"))
    return Replay(
        title=shorten(with_names(reply.prompt.text, reply.names), 120),
        seconds=reply.elapsed(end_of(reply)),
        style=_STYLE,
        moments=merge(_Thread(reply, broken).moments(), around, key=attrgetter("seconds")),
        model=model_output(reply),
        note=("Sampled: versions may be missing." if reply.sampled else "Every version.") + " Drawn by Onlooker.",
    )


@dataclass(frozen=True)
class _CachingRenderer(HtmlRenderer):
    """Draws only what is new in a version: the parsers give the same node for text that has not changed."""

    before: dict[int, tuple[Node, str]] = field(default_factory=dict)
    now: dict[int, tuple[Node, str]] = field(default_factory=dict)

    def _node(self, node: Node) -> str:
        drawn = self.now[id(node)] = self.before.get(id(node)) or (node, readable(super()._node(node)))
        # What is marked depends on the version, so a flawed node, and all that holds one, is drawn each time.
        if node.flaws or (id(node) not in self.before and any(id(child) not in self.now for child in node.children)):
            del self.now[id(node)]
        return drawn[1]


class _Thread:
    """Goes through the journal once, and draws what each entry changes."""

    def __init__(self, reply: SlackReply, broken: BrokenVersions) -> None:
        self._reply, self._broken = reply, broken
        self._state = ConversationState(reply, ScreenshotTime(-math.inf, ""))
        self._frames = {id(frame.version): frame for frame in reply.frames}
        self._refusals, self._unrecovered = set(map(id, reply.refusals)), set(map(id, reply.unrecovered))
        self._actions, self._views = set(map(id, reply.actions)), set(map(id, reply.views))
        self._drawn: dict[str, dict[int, tuple[Node, str]]] = defaultdict(dict)
        self._clean_lines: set[str] = set()

    def moments(self) -> Iterator[Moment]:
        reply, end = self._reply, end_of(self._reply)
        own = {*self._frames, *self._refusals, *self._actions, *self._views}
        first = next((at for at, each in enumerate(reply.journal) if id(each) in own or each.at > reply.asked_at), 0)
        for entry in reply.journal[:first]:
            self._state.apply(entry)
        if (reply.prompt.channel, reply.prompt.ts) not in self._state.messages:
            # Live, the question is seen only some time after it was sent.
            versions = (each for each in reply.journal[first:] if isinstance(each, MessageVersion))
            if question := next((each for each in versions if each.ts == reply.prompt.ts), None):
                self._state.apply(question)
        yield Moment(0, "version", "", parts=self._opening())
        seconds = 0.0
        for entry in reply.journal[first:]:
            if entry.at <= end and (moment := self._moment(entry)):
                # Live, an entry may be recorded later than one that came after it.
                seconds = max(seconds, reply.elapsed(entry.at))
                yield replace(moment, seconds=seconds)

    def _opening(self) -> dict[str, str]:
        parts = {"header": self._header()}
        if not self._reply.prompt.ts:
            # A slash command leaves no message to show what was asked.
            parts["command"] = tag("div", "asked always", escape_text(self._reply.prompt.text))
        for version in self._state.messages.values():
            parts |= self._message(version)
        return parts | {"status": self._status(), "form": self._form()} | self._prompts()

    def _moment(self, entry: JournalEntry) -> Moment | None:
        state, had_prompts, status = self._state, self._state.prompts, self._status()
        state.apply(entry)
        match entry:
            case MessageVersion() if state.messages.get((entry.channel, entry.ts)) is entry:
                parts = self._message(entry) | (self._prompts() if had_prompts else {})
                if frame := self._frames.get(id(entry)):
                    return self._broken.moment(frame, parts)
                return Moment(0, "version", self._label_of_another(entry), parts=parts)
            case ThreadStatus() if self._status() != status:
                label = "The status is set" if entry.text else "The status is cleared"
                return Moment(0, "version", label, parts={"status": self._status()})
            case ThreadTitle():
                return Moment(0, "version", "", parts={"header": self._header()})
            case SuggestedPrompts() if state.prompts is entry:
                return Moment(0, "version", "Prompts are suggested", parts=self._prompts())
            case ViewVersion():
                faults = self._broken.describe(self._flaws_of(entry))
                label = f"The form “{entry.title or 'Home'}” {'closes' if entry.closed else 'shows'}"
                return Moment(0, "version", label, parts={"form": self._form()}, faults=faults)
            case RefusedCall() if id(entry) in self._refusals:
                return self._refusal(entry)
            case Activity() if entry.kind in _ARRANGED:
                return Moment(0, "arranged", f"{_ARRANGED[entry.kind]}: {entry.text}")
            case Activity() if id(entry) in self._actions and entry.user in (None, self._reply.prompt.user):
                label = f"{self._name(self._reply.prompt.user)} {_DONE.get(entry.kind, entry.kind)}"
                return Moment(0, "action", label, shorten(with_names(entry.text, self._reply.names)))
        return None

    def _label_of_another(self, version: MessageVersion) -> str:
        """For a message that is no part of the reply. What the asker writes has the label of that action."""
        if version.user == self._reply.prompt.user:
            return ""
        return "A version of another reply" if version.user == self._reply.bot_user else "Someone else's message"

    def _refusal(self, call: RefusedCall) -> Moment:
        tried = shorten(read(call.text, call.blocks).text, 160)
        details = [
            call.detail,
            f"Retry after {call.retry_after} s." if call.retry_after else "",
            "The scenario arranged this." if call.injected else "",
            f"It tried to write: {tried}" if tried else "",
        ]
        lost = id(call) in self._unrecovered and "refused-calls" not in self._broken.ignored
        faults = ["What Slack refused here never came to show."] if lost else []
        label = f"Slack refused {call.method}: {call.error}"
        return Moment(0, "refusal", label, "\n".join(filter(None, details)), faults=faults)

    def _message(self, version: MessageVersion) -> dict[str, str]:
        reply, name = self._reply, f"{version.channel}/{version.ts}"
        if version.deleted:
            return {name: tag("div", "rule", "A message was deleted here")}
        frame = self._frames.get(id(version))
        marked = frozenset(flaw.kind for flaw in self._broken.counted(frame.flaws)) if frame else frozenset()
        renderer = _CachingRenderer(reply.names, marked, before=self._drawn[name])
        shown = version if frame and not self._has_secret(frame.reading) else without_markup_secrets(version)
        content = renderer.draw((frame.reading if frame and shown is version else read_version(shown)).nodes)
        self._drawn[name] = renderer.now
        where = self._state.elsewhere(version)
        row = draw_message(version, reply.names, {reply.bot_user}, content=content)
        return {name: (tag("div", "rule", where) if where else "") + row}

    def _has_secret(self, reading: Reading) -> bool:
        """Searches only the lines that are new, as a growing reply repeats all the others."""
        lines = set("\n".join(each.source for each in reading.fields).split("\n"))
        clean = (lines & self._clean_lines) | {line for line in lines - self._clean_lines if redact(line) == line}
        self._clean_lines = clean
        return len(clean) < len(lines)

    def _header(self) -> str:
        return tag("div", "title", self._state.heading())

    def _status(self) -> str:
        return draw_status(self._state.status, self._name(self._reply.bot_user)) if self._state.status else ""

    def _prompts(self) -> dict[str, str]:
        return {"prompts": draw_prompts(self._state.prompts) if self._state.prompts else ""}

    def _form(self) -> str:
        top = next((view for view in reversed(self._state.views.values()) if not view.closed), None)
        return tag("div", "overlay", draw_modal(top, self._reply.names, self._flaws_of(top))) if top else ""

    def _flaws_of(self, view: ViewVersion) -> list[Flaw]:
        judged = id(view) in self._views and not view.closed
        return self._broken.counted(read("", view.blocks).flaws) if judged else []

    def _name(self, user: str) -> str:
        return self._reply.names.get(user, user)
