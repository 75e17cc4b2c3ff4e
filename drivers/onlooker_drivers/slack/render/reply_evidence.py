"""Attaches a reply's screenshots, timeline chart and table of versions to the report."""

from collections.abc import Iterator, Sequence

from onlooker_drivers.browser.launch import find_light_browser
from onlooker_drivers.core.evidence import Media
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.reply.evidence.samples import samples, table
from onlooker_drivers.reply.evidence.timeline_chart import draw_chart, end_of
from onlooker_drivers.reply.timeline import Role
from onlooker_drivers.reply.words import letters
from onlooker_drivers.slack.model.timeline import SlackFrame, SlackReply
from onlooker_drivers.slack.render.screenshots import ScreenshotBrowser, screenshot_browser
from onlooker_drivers.slack.render.thread_page import WHOLE_REPLY, ScreenshotTime, draw_pane, draw_whole_page

_BROKEN_TITLE, _BEFORE_TITLE, _END_TITLE = "The version that broke", "Before it broke", "Thread at the end"


def start_screenshot_browser(scenario: ScenarioContext) -> ScreenshotBrowser:
    """The run's screenshot browser. The first call starts it in the background."""
    return scenario.shared.once(screenshot_browser, find_light_browser(scenario.run.browser))


def attach_reply(
    scenario: ScenarioContext,
    reply: SlackReply,
    *,
    offsets: Sequence[float] = (),
    broken: SlackFrame | None = None,
    offending: str = "",
    failed: bool = False,
    title: str = "",
    screenshots: bool = True,
) -> None:
    """`offsets` are seconds after asking. On failure `broken` is shown, or else the first version with flaws.

    `offending` are the words that `broken` showed or lost.
    """
    prefix = f"{title}: " if title else ""
    blamed = broken or next((frame for frame in reply.frames if frame.flaws), None) if failed else None
    times = dict(_screenshot_times(reply, offsets, blamed, offending)) if screenshots else {}
    headlines = [_BROKEN_TITLE, _BEFORE_TITLE] if blamed else [_END_TITLE] * failed
    scenario.evidence.add_samples(samples(reply))
    try:
        pictures = (
            start_screenshot_browser(scenario).screenshots([draw_pane(reply, time) for time in times.values()])
            if times
            else []
        )
        for name, picture in zip(times, pictures, strict=True):
            scenario.evidence.attach(prefix + name, picture, Media.PNG, headline=name in headlines)
    finally:
        if reply.frames:
            page = draw_whole_page(reply, ScreenshotTime(end_of(reply), "the end"))
            scenario.evidence.attach(prefix + WHOLE_REPLY, page, Media.HTML)
        scenario.evidence.attach(f"{prefix}Timeline", draw_chart(reply, blamed), Media.SVG, headline=failed)
        if reply.frames:
            scenario.evidence.attach(f"{prefix}Samples", table(reply), Media.CSV)


def _screenshot_times(
    reply: SlackReply, offsets: Sequence[float], blamed: SlackFrame | None, offending: str
) -> Iterator[tuple[str, ScreenshotTime]]:
    def time_of(frame: SlackFrame, *, blamed: bool = False, words: str = "", footer: str = "") -> ScreenshotTime:
        caption = f"version {frame.number:,} of {len(reply.frames):,}"
        return ScreenshotTime(frame.version.at, caption, frame, blamed, words, footer)

    if blamed:
        showing = _last_to_show(offending, reply, blamed)
        if showing is None:
            yield _BROKEN_TITLE, time_of(blamed, blamed=True)
        elif showing is blamed:
            yield (
                _BROKEN_TITLE,
                time_of(blamed, blamed=True, words=offending, footer="The marked words failed the check"),
            )
        else:
            yield _BROKEN_TITLE, time_of(blamed, blamed=True, footer="Words are gone from this version")
            yield (
                _BEFORE_TITLE,
                time_of(showing, blamed=True, words=offending, footer="The marked words are the first that went"),
            )
    if mid_stream := [frame for frame in reply.frames[:-1] if frame.role is not Role.NOTHING]:
        yield "Thread in mid-stream", time_of(mid_stream[len(mid_stream) // 2])
    for offset in sorted(offsets):
        yield f"Thread at {offset:g} s", ScreenshotTime(reply.prompt.at + offset, "after asking")
    yield _END_TITLE, ScreenshotTime(end_of(reply), "the end")


def _last_to_show(words: str, reply: SlackReply, blamed: SlackFrame) -> SlackFrame | None:
    """The blamed version, or the last before it of that message, in which the words showed."""
    versions = (frame for frame in reversed(reply.frames[: blamed.number]) if words and frame.message == blamed.message)
    return next((frame for frame in versions if letters(words) in letters(frame.reading.text)), None)
