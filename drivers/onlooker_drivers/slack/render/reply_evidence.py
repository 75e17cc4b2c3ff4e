"""Attaches all that a reviewer sees of one reply."""

from collections.abc import Iterator, Sequence

from onlooker_drivers.browser.launch import find_light_browser
from onlooker_drivers.core.evidence import Media
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.reply.timeline import Role
from onlooker_drivers.slack.model.timeline import SlackFrame, SlackReply
from onlooker_drivers.slack.render.samples import samples, table
from onlooker_drivers.slack.render.screenshots import Camera, camera
from onlooker_drivers.slack.render.thread_page import Moment, draw_pane
from onlooker_drivers.slack.render.timeline_chart import draw_chart, end_of

_BROKE, _END = "The version that broke", "Thread at the end"


def start_screenshot_browser(scenario: ScenarioContext) -> Camera:
    """Starts the run's browser without waiting for it."""
    return scenario.shared.once(camera, find_light_browser(scenario.run.browser))


def attach_reply(
    scenario: ScenarioContext,
    reply: SlackReply,
    *,
    offsets: Sequence[float] = (),
    broken: SlackFrame | None = None,
    failed: bool = False,
    title: str = "",
    screenshots: bool = True,
) -> None:
    """`offsets` are seconds after asking. On failure `broken` is shown, or else the first version with flaws."""
    prefix = f"{title}: " if title else ""
    blamed = broken or next((frame for frame in reply.frames if frame.flaws), None) if failed else None
    moments = dict(_moments(reply, offsets, blamed)) if screenshots else {}
    headline = _BROKE if blamed else _END if failed else None
    scenario.evidence.add_samples(samples(reply))
    try:
        pictures = (
            start_screenshot_browser(scenario).shoot([draw_pane(reply, moment) for moment in moments.values()])
            if moments
            else []
        )
        for name, picture in zip(moments, pictures, strict=True):
            scenario.evidence.attach(prefix + name, picture, Media.PNG, headline=name == headline)
    finally:
        scenario.evidence.attach(f"{prefix}Timeline", draw_chart(reply, blamed), Media.SVG, headline=failed)
        if reply.frames:
            scenario.evidence.attach(f"{prefix}Samples", table(reply), Media.CSV)


def _moments(reply: SlackReply, offsets: Sequence[float], blamed: SlackFrame | None) -> Iterator[tuple[str, Moment]]:
    def moment_of(frame: SlackFrame, *, blamed: bool = False) -> Moment:
        return Moment(frame.version.at, f"version {frame.number:,} of {len(reply.frames):,}", frame, blamed)

    if blamed:
        yield _BROKE, moment_of(blamed, blamed=True)
    if under_way := [frame for frame in reply.frames[:-1] if frame.role is not Role.NOTHING]:
        yield "Thread in mid-stream", moment_of(under_way[len(under_way) // 2])
    for offset in sorted(offsets):
        yield f"Thread at {offset:g} s", Moment(reply.prompt.at + offset, "after asking")
    yield _END, Moment(end_of(reply), "the end")
