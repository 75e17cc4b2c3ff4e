"""The timeline picture: the length of each message over time, and all that happened around it."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter

from wcwidth import wcwidth

from onlooker_drivers.core.redaction import redact
from onlooker_drivers.core.text import counted
from onlooker_drivers.reply.evidence.html import escape_text, tag
from onlooker_drivers.reply.evidence.samples import select_frames
from onlooker_drivers.reply.timeline import AnyReply, Frame

_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 800, 78, 776, 84, 264
_LANE_HEIGHT = 24
# About one for each pixel of the plot's width.
_MOST_MARKS = 700
_LETTER_WIDTH = 6.3
_RED, _AMBER, _GREY, _INK = "#d0173f", "#b86e00", "#6b7280", "#1f2430"
# None is near red, which means broken.
_COLOURS = ("#2563eb", "#0d9488", "#7c3aed", "#65a30d", "#0891b2")
_LANE_COLOURS = {"User": _INK, "Faults": _AMBER, "Status": _GREY, "Refused": _AMBER}
_NOT_XML = re.compile("[\x00-\x1f\ufffe\uffff]")
_STYLE = (
    f"text{{font:12px Helvetica,Arial,sans-serif;fill:{_GREY}}}"
    f".title{{font-size:16px;font-weight:700;fill:{_INK}}}.end{{text-anchor:end}}.mid{{text-anchor:middle}}"
    f".ink{{fill:{_INK}}}.red{{fill:{_RED};font-weight:700}}"
    "path{fill:none;stroke-linecap:round;stroke-linejoin:round}"
)


@dataclass(frozen=True)
class _Axis:
    """Maps values from 0 to `top`, a round number, to the pixels from `start` to `end`."""

    top: float
    step: float
    start: int
    end: int

    @classmethod
    def reaching(cls, highest: float, ticks: int, start: int, end: int) -> "_Axis":
        unit = 10.0 ** math.floor(math.log10(highest / ticks))
        step = next(unit * times for times in (1, 2, 5, 10, 20) if unit * times * ticks >= highest)
        return cls(math.ceil(highest / step) * step, step, start, end)

    def __call__(self, value: float) -> int:
        return round(self.start + (self.end - self.start) * max(0, min(value / self.top, 1)))

    @property
    def ticks(self) -> list[float]:
        return [count * self.step for count in range(round(self.top / self.step) + 1)]


def draw_chart(reply: AnyReply, blamed: Frame | None = None) -> str:
    """The chart as SVG. `blamed` is drawn red, even if its markup is sound."""
    return _Chart(reply, blamed).svg()


def end_of(reply: AnyReply) -> float:
    return max([reply.asked_at + reply.seconds, *map(reply.time_of, reply.frames)])


def _text(words: str, x: float, y: float, classes: str = "") -> str:
    return tag("text", classes, escape_text(_NOT_XML.sub(" ", words)), x=round(x), y=round(y))


def _stroke(path: str, colour: str, width: float, name: str = "") -> str:
    return tag("path", name, "", d=path, stroke=colour, stroke_width=width) if path else ""


def _dot(x: float, y: float) -> str:
    return f"M{x:.0f} {y:.0f}h0"


def _cross(x: float, y: float) -> str:
    return f"M{x - 3:.0f} {y - 3:.0f}l6 6m0-6l-6 6"


def _shade(x: float, y: float, width: float, height: float) -> str:
    return tag("rect", "gap", "", x=round(x), y=y, width=width, height=height, fill="#e2e5ea")


class _Chart:
    def __init__(self, reply: AnyReply, blamed: Frame | None) -> None:
        self._reply = reply
        self._end = end_of(reply)
        self._blamed = blamed
        self._message_count = len({frame.message for frame in reply.frames})
        self._time = _Axis.reaching(max(reply.elapsed(self._end), 0.5), 10, _LEFT, _RIGHT)
        self._length = _Axis.reaching(max([10, *(len(frame.reading.text) for frame in reply.frames)]), 5, _BOTTOM, _TOP)
        self._lanes: dict[str, dict[int, str]] = defaultdict(dict)
        for lane, at, label in reply.events():
            self._lanes[lane].setdefault(self._x(at), label)

    def svg(self) -> str:
        lanes_top = _BOTTOM + 40
        height = lanes_top + len(self._lanes) * _LANE_HEIGHT + 26
        parts = [
            tag("style", "", _STYLE),
            tag("rect", "", "", width=_WIDTH, height=height, rx=8, fill="#fff"),
            *self._heading(),
            *self._grid(),
            *self._messages(),
            *self._draw_lanes(lanes_top),
            *self._legend(height - 16),
        ]
        size = {"width": _WIDTH, "height": height, "viewBox": f"0 0 {_WIDTH} {height}"}
        return tag("svg", "", "".join(parts), xmlns="http://www.w3.org/2000/svg", **size)

    def _x(self, at: float) -> int:
        return self._time(self._reply.elapsed(at))

    def _heading(self) -> Iterator[str]:
        reply = self._reply
        versions, messages = counted(len(reply.frames), "version"), counted(self._message_count, "message")
        yield _text(f"{versions} of {messages}" if reply.frames else "No reply", 20, 28, "title")
        yield _text(
            "sampled: versions may be missing" if reply.sampled else "every version recorded", _RIGHT, 28, "end"
        )
        broken = [frame for frame in reply.frames if frame.flaws]
        if first := self._blamed or next(iter(broken), None):
            fault = f"shows {first.flaws[0].kind.value}" if first.flaws else "failed the check"
            others = f" In all, {len(broken):,} are broken." if len(broken) > 1 else ""
            yield _text(f"At {first.seconds:.2f} s, version {first.number:,} {fault}.{others}", 20, 48, "red")
        elif reply.frames:
            times = f"First at {reply.frames[0].seconds:.2f} s, last at {reply.frames[-1].seconds:.2f} s"
            yield _text(f"{times}. None has broken markup.", 20, 48)

    def _grid(self) -> Iterator[str]:
        spans = dict.fromkeys((self._x(gap.at), self._x(gap.until)) for gap in self._reply.gaps)
        yield from (_shade(start, _TOP, max(2, end - start), _BOTTOM - _TOP) for start, end in spans)
        yield _text("characters", _LEFT, _TOP - 12, "end")
        for tick in self._length.ticks:
            y = self._length(tick)
            yield _stroke(f"M{_LEFT} {y}H{_RIGHT}", "#e8eaee" if tick else "#9ca3af", 1)
            yield _text(f"{tick:,.0f}", _LEFT - 10, y + 4, "end")
        for tick in self._time.ticks:
            yield _stroke(f"M{self._time(tick)} {_BOTTOM}v4", "#9ca3af", 1)
            yield _text(f"{tick:g} s", self._time(tick), _BOTTOM + 18, "mid")

    def _messages(self) -> Iterator[str]:
        reply = self._reply
        # Each is an ordered set of path pieces.
        lines: dict[str, dict[str, None]] = defaultdict(dict)
        dots: dict[str, dict[tuple[int, int], str]] = defaultdict(dict)
        crosses: dict[str, None] = {}
        latest: dict[int, tuple[int, int, str]] = {}
        for frame in sorted(
            {*select_frames(reply, _MOST_MARKS), *filter(None, [self._blamed])}, key=attrgetter("number")
        ):
            x, y = self._time(frame.seconds), self._length(len(frame.reading.text))
            own = _COLOURS[(frame.message - 1) % len(_COLOURS)]
            colour = _RED if frame.flaws or frame is self._blamed else own
            from_x, from_y, from_colour = latest.get(frame.message, (x, _BOTTOM, own))
            if from_x != x:
                lines[from_colour][f"M{from_x} {from_y}H{x}"] = None
            if from_y != y:
                lines[own][f"M{x} {from_y}V{y}"] = None
            latest[frame.message] = x, y, colour
            if frame.deleted:
                crosses[_cross(x, y)] = None
                del latest[frame.message]
            else:
                dots[colour].setdefault((x // 2, y // 2), _dot(x, y))
        for x, y, colour in latest.values():
            lines[colour][f"M{x} {y}H{self._x(self._end)}"] = None
        for colour in (*_COLOURS, _RED):
            yield _stroke("".join(lines[colour]), colour, 3 if colour == _RED else 1.5)
        for colour in _COLOURS:
            yield _stroke("".join(dots[colour].values()), colour, 7 if len(reply.frames) < 150 else 4, "versions")
        yield _stroke("".join(dots[_RED].values()), "#fff", 13)
        yield _stroke("".join(dots[_RED].values()), _RED, 10, "broken")
        yield _stroke("".join(crosses), _INK, 2, "deleted")

    def _draw_lanes(self, top: int) -> Iterator[str]:
        for row, lane in enumerate(lane for lane in _LANE_COLOURS if lane in self._lanes):
            y = top + row * _LANE_HEIGHT
            events = sorted(self._lanes[lane].items())
            yield tag("rect", "", "", x=_LEFT - 6, y=y - 10, width=_RIGHT - _LEFT + 12, height=20, rx=4, fill="#f4f5f7")
            yield _text(lane, _LEFT - 12, y + 4, "end")
            yield _event_marks(lane, [x for x, _ in events], y)
            yield from _labels(events, y + 4)

    def _legend(self, y: int) -> Iterator[str]:
        x, count = 26.0, self._message_count
        names = [f"message {number}" for number in range(1, count + 1)] if 1 < count <= 2 else ["version"]
        keys = [(name, colour, 7) for name, colour in zip(names, _COLOURS, strict=False)]
        for name, colour, size in [*keys, ("broken", _RED, 10)]:
            yield _stroke(_dot(x, y), colour, size) + _text(name, x + 10, y + 4)
            x += 30 + len(name) * _LETTER_WIDTH
        for lane, name in (("User", "user action"), ("Status", "status"), ("Refused", "refused call")):
            if lane in self._lanes:
                yield _event_marks(lane, [x], y) + _text(name, x + 10, y + 4)
                x += 30 + len(name) * _LETTER_WIDTH
        if any(frame.deleted for frame in self._reply.frames):
            yield _stroke(_cross(x, y), _INK, 2) + _text("deleted", x + 10, y + 4)
            x += 72
        if self._reply.gaps:
            yield _shade(x - 6, y - 6, 12, 12) + _text("not sampled", x + 10, y + 4)


def _event_marks(lane: str, places: Sequence[float], y: int) -> str:
    if lane == "Refused":
        path, width = "".join(_cross(x, y) for x in places), 2.0
    elif lane == "Status":
        path, width = "".join(f"M{x:.0f} {y - 4}v8" for x in places), 3
    else:
        path, width = "".join(f"M{x:.0f} {y - 3}l3 3-3 3-3-3zv6" for x in places), 3
    return _stroke(path, _LANE_COLOURS[lane], width, lane.lower())


def _labels(events: list[tuple[int, str]], y: int) -> Iterator[str]:
    """A lane's labels, each cut to fit before the next mark. The first may go to the left of its mark."""
    places = [x for x, _ in events]
    for at, (x, label) in enumerate(events):
        words = " ".join(redact(label).split())
        room = int(((places[at + 1] if at + 1 < len(places) else _RIGHT + 10) - x - 16) / _LETTER_WIDTH)
        if at == 0 and len(words) > room and (before := int((x - _LEFT - 10) / _LETTER_WIDTH)) > room:
            yield _text(_fitted(words, before), x - 9, y, "ink end")
        elif room >= min(len(words), 6):
            yield _text(_fitted(words, room), x + 9, y, "ink")


def _fitted(words: str, room: int) -> str:
    fitting = sum(width <= room for width in accumulate(max(wcwidth(letter), 0) for letter in words[: room + 1]))
    return words if fitting == len(words) else f"{words[: fitting - 1]}…"
