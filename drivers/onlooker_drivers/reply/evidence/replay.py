"""The parts of a reply's replay that are the same on every target: what is wrong, gaps, and the model's output."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from onlooker_drivers.core.replay import ModelOutput, Moment
from onlooker_drivers.reply.breakage import CHECKS, faults_in
from onlooker_drivers.reply.document import FlawKind
from onlooker_drivers.reply.findings import blamed
from onlooker_drivers.reply.reading import Flaw
from onlooker_drivers.reply.timeline import AnyReply, Frame

_OUTCOMES = {
    "in flight": "still open at the end",
    "answered": "finished",
    "called a tool": "called a tool",
    "failed": "failed, as the scenario arranged",
    "hung up": "the product hung up",
}


class BrokenVersions:
    """Which of a reply's versions are broken, and how. Flaws that the project ignores don't count."""

    def __init__(self, reply: AnyReply, ignored: Collection[str], *, failed: bool, blamed_frame: Frame | None) -> None:
        self._reply = reply
        self.ignored = ignored
        self._blamed = blamed_frame.number if blamed_frame else None
        self._counts: dict[FlawKind, bool] = {}
        self._findings: dict[int, list[str]] = defaultdict(list)
        self._words: dict[int, list[str]] = defaultdict(list)
        if blamed_frame and blamed_frame.offending:
            self._words[blamed_frame.number].append(blamed_frame.offending)
        # A failure blames one version, though the checks may have found several. A pass does not pay for them.
        for _, fault in faults_in(reply, ignored) if failed else ():
            if (frame := blamed(fault)) and not any(flaw.kind.value in fault for flaw in frame.flaws):
                self._findings[frame.number].append(_sentence(fault))
                self._words[frame.number] += filter(None, [frame.offending])

    def counted(self, flaws: Collection[Flaw]) -> list[Flaw]:
        for kind in {flaw.kind for flaw in flaws} - self._counts.keys():
            found = (fault for name in self.ignored for fault in CHECKS[name].find(self._reply))
            self._counts[kind] = not any(fault and kind.value in fault for fault in found)
        return [flaw for flaw in flaws if self._counts[flaw.kind]]

    def describe(self, flaws: Collection[Flaw]) -> list[str]:
        return [f"It shows {kind.value}." for kind in dict.fromkeys(flaw.kind for flaw in self.counted(flaws))]

    def moment(self, frame: Frame, parts: Mapping[str, str]) -> Moment:
        label = f"Version {frame.number:,} of {len(self._reply.frames):,}"
        if frame.deleted:
            label += f": message {frame.message} is deleted"
        elif frame.message > 1:
            label += f", in message {frame.message}"
        faults = [*self.describe(frame.flaws), *self._findings.get(frame.number, ())]
        words, is_blamed = self._words.get(frame.number, ()), frame.number == self._blamed
        return Moment(frame.seconds, "version", label, parts=parts, faults=faults, words=words, blamed=is_blamed)


def gaps_and_obstacles(reply: AnyReply) -> Iterator[Moment]:
    for gap in reply.gaps:
        start, end = max(0, reply.elapsed(gap.at)), reply.elapsed(gap.until)
        if start <= reply.seconds:
            yield Moment(start, "gap", f"Not sampled for {end - start:.1f} s", gap.reason, until=end)
    if reply.obstacles:
        faults = [_sentence(obstacle.text) for obstacle in reply.obstacles]
        yield Moment(reply.seconds, "version", "Time ran out", faults=faults)


def model_output(reply: AnyReply) -> list[ModelOutput]:
    return [
        ModelOutput(
            started=reply.elapsed(call.started),
            ended=None if call.ended is None else reply.elapsed(call.ended),
            outcome=_OUTCOMES.get(call.outcome, call.outcome),
            text=call.sent,
            progress=[(reply.elapsed(at), length) for at, length in call.progress],
        )
        for call in reply.model.calls
    ]


def _sentence(fault: str) -> str:
    return fault[:1].upper() + fault[1:] + ("" if "\n" in fault or fault.endswith(".") else ".")
