"""Attaches all that a reviewer sees of one reply."""

from collections.abc import Iterator, Sequence

from onlooker_drivers.browser import find_light_browser
from onlooker_drivers.evidence import Media
from onlooker_drivers.rig import Rig
from onlooker_drivers.slack.journal import Version
from onlooker_drivers.slack.pictures.camera import Camera, camera
from onlooker_drivers.slack.pictures.chart import draw_chart
from onlooker_drivers.slack.pictures.samples import samples, table
from onlooker_drivers.slack.pictures.story import Story
from onlooker_drivers.slack.pictures.thread_page import Moment, draw_pane


def warm_up(rig: Rig) -> Camera:
    """Starts the run's browser without waiting for it."""
    return rig.shared.once(camera, find_light_browser(rig.run.browser))


def attach_reply(
    rig: Rig,
    story: Story,
    *,
    offsets: Sequence[float] = (),
    failed: bool = False,
    culprit: Version | None = None,
    label: str = "",
    screenshots: bool = True,
) -> None:
    """`offsets` are seconds after asking. On failure the `culprit` is shown, or else the first version with flaws."""
    prefix = f"{label}: " if label else ""
    rig.evidence.add_samples(samples(story))
    rig.evidence.attach(f"{prefix}Timeline", draw_chart(story), Media.SVG, headline=True)
    if story.versions:
        rig.evidence.attach(f"{prefix}Samples", table(story), Media.CSV)
    if not screenshots:
        return
    blamed = _blamed(story, culprit) if failed else {}
    moments = {**blamed, **dict(_moments(story, offsets))}
    pictures = warm_up(rig).shoot([draw_pane(story, moment) for moment in moments.values()])
    headline = next(iter(blamed or reversed(moments)))
    for name, picture in zip(moments, pictures, strict=True):
        rig.evidence.attach(prefix + name, picture, Media.PNG, headline=name == headline)


def _blamed(story: Story, culprit: Version | None) -> dict[str, Moment]:
    for number, judged in enumerate(story.versions, 1):
        if judged.version == culprit if culprit else judged.flaws:
            caption = f"version {number} of {len(story.versions)}"
            return {"The version that broke": Moment(judged.version.at, caption, judged, blamed=True)}
    return {}


def _moments(story: Story, offsets: Sequence[float]) -> Iterator[tuple[str, Moment]]:
    under_way = [(number, judged) for number, judged in enumerate(story.versions[:-1], 1) if judged.length]
    if under_way:
        number, middle = under_way[len(under_way) // 2]
        yield "Thread in mid-stream", Moment(middle.version.at, f"version {number} of {len(story.versions)}", middle)
    for offset in sorted(offsets):
        yield f"Thread at {offset:g} s", Moment(story.started + offset, "after asking")
    yield "Thread at the end", Moment(story.last, "the end")
