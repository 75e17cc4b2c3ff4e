"""Attaches a reply on a screen to the report: the frame that broke, the timeline, samples and the replay."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from heapq import merge
from importlib.resources import files
from operator import attrgetter

from playwright.sync_api import Error

from onlooker_drivers.browser.launch import LEAN_SWITCHES, find_light_browser, playwright
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.evidence import Media
from onlooker_drivers.core.redaction import redact
from onlooker_drivers.core.replay import Moment, Replay
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.core.text import shorten
from onlooker_drivers.reply.document import FlawKind, Node, NodeKind
from onlooker_drivers.reply.evidence.html import escape_text, tag
from onlooker_drivers.reply.evidence.replay import BrokenVersions, gaps_and_obstacles, model_output
from onlooker_drivers.reply.evidence.samples import samples, table
from onlooker_drivers.reply.evidence.timeline_chart import draw_chart
from onlooker_drivers.reply.findings import reply_to_blame
from onlooker_drivers.reply.timeline import Frame
from onlooker_drivers.screen.chat.difference import words_around_difference
from onlooker_drivers.screen.chat.timeline import ScreenReply

_STYLE = files(__package__).joinpath("reply.css").read_text(encoding="utf-8")
_PLACES_OF_WORDS = files("onlooker_drivers.reply").joinpath("places_of_words.js").read_text(encoding="utf-8")
_SHOW_FAULT = f"""(words) => {{
  const places = ({_PLACES_OF_WORDS})(words, document.querySelector("main"));
  CSS.highlights.set("words", new Highlight(...places));
  const mark = places.at(-1) ?? document.querySelector(".flaw");
  scrollTo(0, mark ? mark.getBoundingClientRect().top - innerHeight / 2 : document.body.scrollHeight);
}}"""
_NOTE = "Drawn by Onlooker from what the page showed, without the page's own styles."
_TAGS = {
    NodeKind.BOLD: "b",
    NodeKind.ITALIC: "i",
    NodeKind.STRIKE: "s",
    NodeKind.CODE: "code",
    NodeKind.LINK: "a",
    NodeKind.QUOTE: "blockquote",
    NodeKind.HEADING: "h3",
    NodeKind.LIST: "ul",
    NodeKind.ITEM: "li",
    NodeKind.TABLE: "table",
    NodeKind.ROW: "tr",
    NodeKind.CELL: "td",
}


def attach_replies(
    scenario: ScenarioContext,
    replies: Sequence[ScreenReply],
    failed: bool,
    broken_frame: Frame | None,
    ignored: Collection[str],
) -> None:
    """`broken_frame` is the version that a check blamed, if it blamed one."""
    evidence = scenario.evidence
    blamed = reply_to_blame(replies, broken_frame) if failed and replies else None
    for number, reply in enumerate(replies, 1):
        prefix = f"Reply {number}: " if len(replies) > 1 else ""
        frame = broken_frame if reply is blamed else None
        difference = _difference(reply, frame) if frame else ""
        frame = replace(frame, offending=difference) if frame and difference else frame
        broken = BrokenVersions(reply, ignored, failed=reply is blamed, blamed_frame=frame)
        evidence.add_samples(samples(reply))
        evidence.add_replay(_replay(reply, broken))
        for name, picture in (
            _pictures(scenario, reply, frame, broken, marks_difference=bool(difference)) if frame else ()
        ):
            evidence.attach(prefix + name, picture, Media.PNG, headline=True)
        chart = draw_chart(reply, reply.frames[frame.number - 1] if frame else None)
        evidence.attach(f"{prefix}Timeline of the reply", chart, Media.SVG, headline=reply is blamed)
        if reply.frames:
            evidence.attach(f"{prefix}Samples", table(reply), Media.CSV)


def _difference(reply: ScreenReply, blamed: Frame) -> str:
    """The words to mark in a finished reply, where the check has named no place."""
    if blamed.offending or blamed.flaws or blamed.number < len(reply.frames) or not reply.relayed:
        return ""
    return words_around_difference(reply.relayed, blamed.reading)


class _Drawing:
    """Draws a reply's frames, and each node that they share only once."""

    def __init__(self, broken: BrokenVersions) -> None:
        self._broken = broken
        self._drawn: dict[tuple[int, frozenset[FlawKind]], str] = {}

    def frame(self, frame: Frame) -> str:
        marked = frozenset(flaw.kind for flaw in self._broken.counted(frame.flaws))
        html = "".join(self._node(node, marked) for node in frame.reading.nodes)
        return tag("div", "", html or tag("div", "note", "Nothing shows."))

    def _node(self, node: Node, marked: frozenset[FlawKind]) -> str:
        if (key := (id(node), marked)) not in self._drawn:
            self._drawn[key] = self._draw(node, marked)
        return self._drawn[key]

    def _draw(self, node: Node, marked: frozenset[FlawKind]) -> str:
        flaw = "" if marked.isdisjoint(node.flaws) else "flaw"
        text, inner = escape_text(redact(node.text)), [self._node(child, marked) for child in node.children]
        match node.kind:
            case NodeKind.TEXT:
                return text
            case NodeKind.LINE:
                # A secret may span styles.
                line = "".join(inner) if (safe := redact(node.shown)) == node.shown else escape_text(safe)
                return tag("mark", flaw, line) if flaw else line
            case NodeKind.PARAGRAPH:
                return tag("p", "", "<br>".join(inner))
            case NodeKind.CODE_BLOCK:
                return tag("pre", f"{node.detail} {flaw}".strip(), f"\n{text}")
            case NodeKind.CONTROL:
                return tag("div", "note", text) if text else ""
            case NodeKind.ITEM if node.text[:-2].isdecimal():
                return f'<li style="list-style: decimal" value="{int(node.text[:-2])}">{"".join(inner)}</li>'
        return tag(_TAGS[node.kind], "", ("" if node.kind is NodeKind.ITEM else text) + "".join(inner))


def _question(reply: ScreenReply) -> str:
    return tag("div", "asked", escape_text(redact(reply.question)))


def _replay(reply: ScreenReply, broken: BrokenVersions) -> Replay:
    drawing = _Drawing(broken)
    opening = Moment(0, "version", "", parts={"question": _question(reply)})
    versions = (broken.moment(frame, {"reply": drawing.frame(frame)}) for frame in reply.frames)
    actions = [Moment(max(0, reply.elapsed(at)), "action", f"I {shorten(label)}") for at, label in reply.actions]
    return Replay(
        title=shorten(reply.question, 120),
        seconds=reply.seconds,
        style=_STYLE,
        moments=merge([opening], actions, versions, gaps_and_obstacles(reply), key=attrgetter("seconds")),
        model=model_output(reply),
        note="Every painted frame, without the page's own styles",
    )


def _pictures(
    scenario: ScenarioContext, reply: ScreenReply, blamed: Frame, broken: BrokenVersions, *, marks_difference: bool
) -> Iterator[tuple[str, bytes]]:
    shown = {"The frame that broke": blamed}
    note = f"It first differs from the model's answer within the marked words. {_NOTE}" if marks_difference else _NOTE
    if blamed.number > 1 and not blamed.flaws and not marks_difference:
        shown["The frame before it"] = reply.frames[blamed.number - 2]
    try:
        program = find_light_browser(scenario.run.browser)
        with scenario.worker.once(playwright).chromium.launch(executable_path=program, args=LEAN_SWITCHES) as browser:
            page = browser.new_page(viewport={"width": 760, "height": 560})
            for name, frame in shown.items():
                caption = f"Version {frame.number:,} of {len(reply.frames):,}, at {frame.seconds:.2f} s. {note}"
                body = (
                    tag("div", "caption", caption) + _question(reply) + tag("main", "", _Drawing(broken).frame(frame))
                )
                page.set_content(f"<!doctype html><style>{_STYLE}</style>{body}")
                page.evaluate(_SHOW_FAULT, redact(blamed.offending))
                yield name, page.screenshot()
    except (Error, SetupError) as error:
        # A desktop project may have no browser, and the verdict stands without the picture.
        scenario.evidence.note("Pictures of frames", f"none: {shorten(str(error))}")
