"""Draws when each step ran and each request was made."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from onlooker_drivers.core.text import shorten
from onlooker_drivers.services.sent_request import SentRequest

_MOST_ROWS = 200
_ROW, _LABELS, _BARS, _TIMES = 22, 520, 300, 120
_STEP, _REQUEST, _BAD = "#5b8c5a", "#3d6fb4", "#c8372d"


@dataclass(frozen=True)
class TimelineBar:
    label: str
    started: float
    ended: float
    colour: str


def step_bar(text: str, started: float, ended: float, failed: bool) -> TimelineBar:
    return TimelineBar(text, started, ended, _BAD if failed else _STEP)


def draw(steps: Sequence[TimelineBar], requests: Sequence[SentRequest]) -> str:
    """An SVG. A check's bar ends when its outcome appeared."""
    start, end = steps[0].started, max([steps[-1].ended, *(request.ended or request.started for request in requests)])
    bars = [*steps, *(_request_bar(request, end) for request in requests[:_MOST_ROWS])]
    scale = _BARS / max(end - start, 0.001)
    rows = [
        f'<g transform="translate(8 {_ROW * row + 6})"><text y="13">{escape(_printable(bar.label))}</text>'
        f'<rect x="{_LABELS + (bar.started - start) * scale:.1f}" y="2" height="14" rx="2" fill="{bar.colour}" '
        f'width="{max((bar.ended - bar.started) * scale, 2):.1f}"/>'
        f'<text x="{_LABELS + _BARS + 10}" y="13">{bar.started - start:.2f} to {bar.ended - start:.2f} s</text></g>'
        for row, bar in enumerate(sorted(bars, key=lambda bar: bar.started))
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_LABELS + _BARS + _TIMES + 10}" '
        f'height="{_ROW * len(rows) + 10}" font-family="sans-serif" font-size="12">'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(rows)}</svg>'
    )


def _request_bar(request: SentRequest, end: float) -> TimelineBar:
    colour = _REQUEST if request.outcome.startswith(("2", "3")) else _BAD
    return TimelineBar(f"↳ {request}", request.started, request.ended or end, colour)


def _printable(label: str) -> str:
    return shorten("".join(filter(str.isprintable, label)), 80)
