"""Records all that a scenario's pages show between one action and the next."""

import json
from collections.abc import Callable, Collection, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from playwright.sync_api import CDPSession, Error, Page

from onlooker_drivers.screen.page_reader import VISIBILITY_JS, recorded_snapshot, snapshot_script
from onlooker_drivers.screen.snapshot import PageSnapshot

T = TypeVar("T")

_RECORDER = Path(__file__).with_name("recorder.js").read_text(encoding="utf-8")
_WORLD = "onlooker"
_BINDING = "onlookerReport"
_SLOWEST_ANSWER_MS = 5000
_MOST_CHARACTERS = 100_000_000


@dataclass(frozen=True, eq=False)
class Moment:
    """What one frame showed, until its next moment."""

    page: Page
    frame: Hashable
    is_first: bool
    """It is how its document looked when it had just opened."""
    report: str

    @cached_property
    def readings(self) -> dict[str, Any]:
        return dict(json.loads(self.report))

    @cached_property
    def snapshot(self) -> PageSnapshot:
        return recorded_snapshot(self.readings["snapshot"])


class Recording:
    def __init__(self, readers: Mapping[str, str], selectors: Mapping[str, str] | None = None) -> None:
        """`readers` are JavaScript functions, by name, that read more than a snapshot does. Each gets `visibility`."""
        readers = {**readers, "snapshot": snapshot_script(selectors or {})}
        calls = ", ".join(f"{name}: ({reader})(visibility)" for name, reader in readers.items())
        self._script = f"""({_RECORDER})(
          () => {{ const visibility = ({VISIBILITY_JS})(); return {{ {calls} }} }},
          () => window === top || frameElement?.checkVisibility({{ checkOpacity: true, checkVisibilityCSS: true }})
            && innerWidth > 1 && innerHeight > 1,
        )"""
        self._sessions: dict[Page, tuple[CDPSession, str]] = {}
        self._characters = 0
        self.before: dict[Hashable, Moment] = {}
        """Each frame's last moment before the action."""
        self.since: list[Moment] = []
        self.is_whole = True
        """False if there was too much to keep."""

    def follow(self, page: Page) -> None:
        with suppress(Error):
            session = page.context.new_cdp_session(page)
            session.on("Runtime.bindingCalled", lambda event: self._add(page, event))
            _send(session, "Runtime.enable")
            _send(session, "Page.enable")
            _send(session, "Runtime.addBinding", name=_BINDING, executionContextName=_WORLD)
            script = {"source": self._script, "worldName": _WORLD, "runImmediately": True}
            _send(session, "Page.addScriptToEvaluateOnNewDocument", **script)
            self._sessions[page] = session, _send(session, "Page.getFrameTree")["frameTree"]["frame"]["id"]
            self._evaluate(page, f"{self._script}, onlookerRecord()")

    def catch_up(self) -> None:
        """Records what each page shows now, and takes in the reports that are on their way."""
        for page in list(self._sessions):
            try:
                self._evaluate(page, "globalThis.onlookerRecord?.()")
            except Error:
                if page.is_closed():
                    del self._sessions[page]

    def run_in_recorder(self, page: Page, expression: str) -> None:
        """Runs JavaScript in the recorder's own world of that page."""
        with suppress(Error, KeyError):
            self._evaluate(page, expression)

    def stop_watching(self) -> None:
        """From now on the open documents are recorded only by `catch_up`, so no absence can be judged."""
        for page in list(self._sessions):
            self.run_in_recorder(page, "globalThis.onlookerStopWatching?.()")

    def latest(self) -> dict[Hashable, Moment]:
        return self.before | {moment.frame: moment for moment in self.since}

    def restart(self) -> None:
        self.before = self.latest()
        self.since, self._characters, self.is_whole = [], 0, True

    def _evaluate(self, page: Page, expression: str) -> None:
        session, frame = self._sessions[page]
        world = _send(session, "Page.createIsolatedWorld", frameId=frame, worldName=_WORLD)
        _send(session, "Runtime.evaluate", expression=expression, contextId=world["executionContextId"])

    def _add(self, page: Page, event: dict[str, Any]) -> None:
        report = event["payload"]
        self._characters += len(report)
        if self._characters > _MOST_CHARACTERS:
            self.is_whole = False
            return
        frame = page if report[0] == "1" else (page, event["executionContextId"])
        self.since.append(Moment(page, frame, report[1] == "1", report[2:]))


def _send(session: CDPSession, method: str, **parameters: object) -> dict[str, Any]:
    return session.send(method, parameters, timeout=_SLOWEST_ANSWER_MS)


class Absence(Generic[T]):
    """The one meaning of "absent": since the last action, it has not come, nor come back after going."""

    def __init__(
        self,
        recording: Recording,
        page: Page,
        read: Callable[[Moment], T | None],
        find_fault: Callable[[T], str | None],
        *,
        was_expected: bool = False,
        may_open_with: Callable[[T], object] = lambda _: True,
        pages_in: Callable[[Page], Collection[Page]] = lambda page: [page],
    ) -> None:
        """`read` gives None for a moment that cannot be judged. What `was_expected` by the scenario may come once."""
        self._recording = recording
        self._pages = partial(pages_in, page)
        self._read = read
        self._find_fault = find_fault
        self._may_come = was_expected
        self._may_open_with = may_open_with
        self._judged = 0
        self._has_held = False
        pages = self._pages()
        self._showing = {
            frame
            for frame, moment in recording.before.items()
            if moment.page in pages and (seen := read(moment)) is not None and find_fault(seen)
        }

    def keep_in_force(self) -> None:
        """From now on nothing is excused."""
        self._has_held = True

    def find_fault(self) -> str | None:
        """Judges the moments that have come since it was last asked."""
        moments, self._judged = self._recording.since[self._judged :], len(self._recording.since)
        pages = self._pages() if moments else ()
        for moment in moments:
            if moment.page not in pages or (seen := self._read(moment)) is None:
                continue
            if not (fault := self._find_fault(seen)):
                self._showing.discard(moment.frame)
            elif self._has_held:
                return fault
            elif moment.frame in self._showing or (moment.is_first and self._may_open_with(seen)):
                self._showing.add(moment.frame)
            elif self._may_come:
                self._may_come = False
                self._showing.add(moment.frame)
            else:
                return fault
        return None
