"""The page that shows a conversation as it stood at any recorded moment."""

from dataclasses import dataclass
from importlib.resources import files

from onlooker_drivers.redaction import redact
from onlooker_drivers.slack.journal import Status, SuggestedPrompts, Title, Version, View
from onlooker_drivers.slack.pictures.body import tag
from onlooker_drivers.slack.pictures.html import STYLE, draw_message, draw_modal, draw_prompts, draw_status, plain
from onlooker_drivers.slack.pictures.story import Judged, Story
from onlooker_drivers.text import counted, shorten

WIDTH, HEIGHT = 640, 900
EMPTY_PAGE = f"""<!doctype html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>{STYLE}{files(__package__).joinpath("thread.css").read_text()}</style><body>"""
# More than fit in the window.
_MESSAGES_DRAWN = 20
_FLAWS_NAMED = 3


@dataclass(frozen=True)
class Moment:
    at: float
    caption: str
    focus: Judged | None = None
    """A version to show exactly, even if the next came within the same tick of the clock."""
    blamed: bool = False


class _Scene:
    """The latest state of everything in view."""

    def __init__(self, story: Story, moment: Moment) -> None:
        self.messages: dict[tuple[str, str], Version] = {}
        self.views: dict[str, View] = {}
        self.status: Status | None = None
        self.prompts: SuggestedPrompts | None = None
        self.title = ""
        for entry in story.entries:
            if entry.at > moment.at:
                continue
            if isinstance(entry, Version):
                if _in_place(entry, story) or (entry.channel, entry.ts) in story.message_numbers:
                    self.messages[entry.channel, entry.ts] = entry
                    self.prompts = self.prompts if entry.user == story.bot else None
            elif isinstance(entry, View):
                self.views[entry.id] = entry
            elif isinstance(entry, Status | Title | SuggestedPrompts) and story.is_here(entry.channel, entry.thread_ts):
                self._set(entry)
        if moment.focus:
            self.messages[moment.focus.message] = moment.focus.version

    def _set(self, entry: Status | Title | SuggestedPrompts) -> None:
        if isinstance(entry, Status):
            self.status = entry
        elif isinstance(entry, Title):
            self.title = entry.text
        else:
            self.prompts = entry


def draw_pane(story: Story, moment: Moment) -> str:
    """The body of the page at that moment."""
    scene = _Scene(story, moment)
    blamed = moment.focus if moment.blamed else None
    rows = _rows(story, scene, blamed)
    if scene.prompts:
        rows.append(draw_prompts(scene.prompts))
    if scene.status:
        rows.append(draw_status(scene.status, story.names.get(story.bot, "The bot")))
    views = [view for view in scene.views.values() if not view.closed]
    if views and not blamed:
        rows.append(tag("div", "overlay", draw_modal(views[-1], story.names)))
    place = story.names.get(story.channel)
    where = "Direct message" if story.channel.startswith("D") else f"# {place}" if place else ""
    head = [
        tag("b", "", plain(shorten(scene.title, 30) or ("Thread" if story.thread_ts else "Conversation"))),
        tag("span", "aside", plain(shorten(where, 24))),
        tag("span", "when", plain(f"{story.seconds(moment.at):.2f} s · {moment.caption}")),
        tag("span", "simulated", "Simulated"),
    ]
    parts = tag("header", "", "".join(head)) + tag("div", "thread", "".join(rows)) + _verdict(blamed)
    return redact(tag("div", "pane failed" if blamed else "pane", parts))


def _in_place(version: Version, story: Story) -> bool:
    is_root = (version.channel, version.ts) == (story.channel, story.thread_ts)
    return is_root or story.is_here(version.channel, version.thread_ts)


def _rows(story: Story, scene: _Scene, blamed: Judged | None) -> list[str]:
    culprit = blamed.version if blamed else None
    shown = [version for version in scene.messages.values() if not version.deleted or version is culprit]
    last = next((at + 3 for at, version in enumerate(shown) if version is culprit), len(shown))
    first = max(0, last - _MESSAGES_DRAWN)
    rows = [tag("div", "rule", counted(first, "earlier message"))] if first else []
    for version in shown[first:last]:
        flaws = blamed.flaws if blamed and version is culprit else ()
        row = draw_message(version, story.names, {story.bot}, flaws=flaws)
        if version.deleted:
            rows.append(tag("div", "rule", "Deleted"))
        elif not _in_place(version, story):
            rows.append(tag("div", "rule", _elsewhere(version, story)))
        rows.append(tag("div", "broken", row) if version is culprit else row)
        if version.ts == story.thread_ts:
            rows.append(tag("div", "rule", counted(len(shown) - 1, "reply", "replies")))
    return rows


def _elsewhere(version: Version, story: Story) -> str:
    if version.channel != story.channel:
        return "In another conversation"
    if not version.thread_ts:
        return "In the channel, outside this thread"
    return "In another thread" if story.thread_ts else "In a thread"


def _verdict(blamed: Judged | None) -> str:
    if not blamed or not blamed.flaws:
        return ""
    lines = [
        tag("div", "", f"Shows <b>{plain(flaw.kind.value)}</b>, on line {flaw.line} of {plain(flaw.field)}")
        for flaw in blamed.flaws[:_FLAWS_NAMED]
    ]
    return tag("footer", "", "".join(lines))
