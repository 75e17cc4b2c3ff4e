"""Records every painted frame of a window's documents."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import CDPSession, Error, Frame, Page

from onlooker_drivers.screen.chat.page_tree import PageNode

_FRAMES, _TREE, _READER = (
    Path(__file__).with_name(f"{name}.js").read_text(encoding="utf-8")
    for name in ("painted_frames", "page_tree", "reader")
)
RECORDER_JS = f"({_FRAMES})({_TREE})"
WORLD = "onlooker-frames"
BINDING = "onlookerPainted"
_SLOWEST_ANSWER_MS = 10_000


@dataclass(eq=False)
class RecordedDocument:
    """Times are `time.time()`."""

    session: CDPSession
    context: int
    page: Page
    is_top: bool
    as_of: float = 0
    """Up to when all is known."""
    frames: list[tuple[float, PageNode]] = field(default_factory=list)
    changes: list[tuple[float, str, Any]] = field(default_factory=list)
    """Each new value of what reader.js watches, after its name."""
    nodes: dict[int, PageNode] = field(default_factory=dict)

    def add(self, report: dict[str, Any]) -> None:
        for number, kind, detail, styles, keeps_lines, tops, width, before, kept, grows, added in report["nodes"]:
            earlier = self.nodes[before] if before else None
            old = earlier.children if earlier else ()
            new = [self.nodes[each] if isinstance(each, int) else each for each in added]
            if grows:
                new[0] = f"{old[kept]}{new[0]}"
            places = dict(zip(tops[::2], tops[1::2], strict=True))
            children = (*old[:kept], *new)
            self.nodes[number] = PageNode(
                kind, children, detail or "", styles, keeps_lines, places, width, earlier, kept
            )
        self.frames += [(at / 1000, self.nodes[root]) for at, root in report["frames"]]
        self.changes += [(at / 1000, what, value) for at, what, value in report["changes"]]
        self.as_of = report["asOf"] / 1000

    def as_reader(self, action: str, *arguments: object) -> Any:
        """Calls a function of reader.js."""
        return self.evaluate(f"{_READER}.{action}(...{json.dumps(arguments)})")

    def evaluate(self, expression: str) -> Any:
        """None if the document has gone or is frozen."""
        with suppress(Error):
            found = _send(
                self.session, "Runtime.evaluate", expression=expression, contextId=self.context, returnByValue=True
            )
            return found["result"].get("value")
        return None


class FrameRecorder:
    def __init__(self) -> None:
        self.documents: dict[str, RecordedDocument] = {}
        self._tried: set[tuple[Frame, str]] = set()
        self._sessions: dict[Frame, CDPSession] = {}

    def follow(self, pages: Iterable[Page]) -> None:
        """Starts on the frames that are new. One of another site has a session of its own; the others share theirs."""
        for page in pages:
            for frame in page.frames:
                if frame not in self._sessions and (frame, frame.url) not in self._tried and frame.url:
                    self._tried.add((frame, frame.url))
                    with suppress(Error):
                        self._start(page, frame)

    def catch_up(self) -> None:
        """Reads each document as it is now, painted or not."""
        for document in list(self.documents.values()):
            document.evaluate("globalThis.onlookerFrames?.record()")

    def stop(self) -> None:
        """A page may outlive its scenario."""
        for session in self._sessions.values():
            with suppress(Error):
                _send(session, "Page.disable")
                for document in [each for each in self.documents.values() if each.session is session]:
                    document.evaluate("globalThis.onlookerFrames?.stop()")

    def _start(self, page: Page, frame: Frame) -> None:
        session = self._sessions[frame] = page.context.new_cdp_session(frame if frame.parent_frame else page)
        session.on("Runtime.bindingCalled", partial(self._add, page, session))
        _send(session, "Runtime.enable")
        _send(session, "Page.enable")
        _send(session, "Runtime.addBinding", name=BINDING, executionContextName=WORLD)
        _send(session, "Page.addScriptToEvaluateOnNewDocument", source=RECORDER_JS, worldName=WORLD)
        trees = [_send(session, "Page.getFrameTree")["frameTree"]]
        for tree in trees:
            trees += tree.get("childFrames", [])
            with suppress(Error):
                world = _send(session, "Page.createIsolatedWorld", frameId=tree["frame"]["id"], worldName=WORLD)
                script = f"{RECORDER_JS}, onlookerFrames.record()"
                _send(session, "Runtime.evaluate", expression=script, contextId=world["executionContextId"])

    def _add(self, page: Page, session: CDPSession, event: dict[str, Any]) -> None:
        if event["name"] == BINDING:
            report = json.loads(event["payload"])
            if report["name"] not in self.documents:
                context = event["executionContextId"]
                self.documents[report["name"]] = RecordedDocument(session, context, page, report["isTop"])
            self.documents[report["name"]].add(report)


def _send(session: CDPSession, method: str, **parameters: object) -> dict[str, Any]:
    return session.send(method, parameters, timeout=_SLOWEST_ANSWER_MS)
