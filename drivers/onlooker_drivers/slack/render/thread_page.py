"""The page that shows a conversation as it stood at any recorded moment."""

from dataclasses import dataclass, replace
from importlib.resources import files

from onlooker_drivers.core.redaction import kept_secrets, map_strings, redact
from onlooker_drivers.core.text import counted
from onlooker_drivers.reply.evidence.html import escape_text, tag
from onlooker_drivers.reply.markup.parsed import readable
from onlooker_drivers.slack.model.journal import (
    JournalEntry,
    MessageVersion,
    SuggestedPrompts,
    ThreadStatus,
    ThreadTitle,
    ViewVersion,
)
from onlooker_drivers.slack.model.timeline import SlackFrame, SlackReply, with_names
from onlooker_drivers.slack.render.message_html import STYLE, draw_message, draw_modal, draw_prompts, draw_status

WIDTH, HEIGHT = 640, 720
EMPTY_PAGE = f"""<!doctype html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>{STYLE}{files(__package__).joinpath("thread.css").read_text()}</style><body>"""
# More than fit in the window.
_MESSAGES_DRAWN = 20
_FLAWS_NAMED = 3
WHOLE_REPLY = "The whole reply"
_UNCLIPPED = "<style>html, body { overflow: auto; } .pane { max-height: none !important; border: 0; }</style>"
_MARKUP_SIGNS = frozenset("*_~`<>|:[]\\&")


@dataclass(frozen=True)
class ScreenshotTime:
    """The time at which a screenshot shows the conversation, and its caption."""

    at: float
    caption: str
    frame: SlackFrame | None = None
    """A version to show exactly, even if the next came within the same tick of the clock."""
    blamed: bool = False
    """Whether `frame` failed a check, and is to be marked."""
    words: str = ""
    """Words of the blamed version, which are marked in place of its flaws."""
    footer: str = ""
    """Says what is wrong, where the flaws do not."""


class ConversationState:
    """The messages, modals, status and title of a conversation at one time."""

    def __init__(self, reply: SlackReply, time: ScreenshotTime) -> None:
        self.channel, self.thread_ts = reply.prompt.channel, _thread_of(reply)
        self.messages: dict[tuple[str, str], MessageVersion] = {}
        self.views: dict[str, ViewVersion] = {}
        self.status: ThreadStatus | None = None
        self.prompts: SuggestedPrompts | None = None
        self.title = ""
        self._reply = reply
        self._own = {(frame.version.channel, frame.version.ts) for frame in reply.frames}
        for entry in reply.journal:
            if entry.at <= time.at:
                self.apply(entry)
        if time.frame:
            self.messages[time.frame.version.channel, time.frame.version.ts] = time.frame.version

    def apply(self, entry: JournalEntry) -> None:
        match entry:
            case MessageVersion() if not self.elsewhere(entry) or (entry.channel, entry.ts) in self._own:
                self.messages[entry.channel, entry.ts] = entry
                self.prompts = self.prompts if entry.user == self._reply.bot_user else None
            case ViewVersion():
                self.views[entry.id] = entry
            case ThreadStatus() if entry.channel == self.channel and entry.thread_ts == self._reply.prompt.root:
                self.status = entry
            case ThreadTitle() if (entry.channel, entry.thread_ts) == (self.channel, self.thread_ts):
                self.title = entry.text
            case SuggestedPrompts() if (entry.channel, entry.thread_ts) == (self.channel, self.thread_ts):
                self.prompts = entry

    def heading(self) -> str:
        """The HTML of its title, and of where it is."""
        channel_name = self._reply.names.get(self.channel)
        where = "Direct message" if self.channel.startswith("D") else f"#{channel_name}" if channel_name else ""
        title = self.title or ("Thread" if self.thread_ts else "Conversation")
        return tag("b", "", escape_text(title)) + tag("span", "aside", escape_text(where))

    def elsewhere(self, version: MessageVersion) -> str:
        """A label that says where a message is. Empty if it is in this conversation."""
        if version.channel != self.channel:
            return "In another conversation"
        if self.thread_ts in (version.ts, version.thread_ts):
            return ""
        if not version.thread_ts:
            return "In the channel, outside this thread"
        return "In another thread" if self.thread_ts else "In a thread"


def _thread_of(reply: SlackReply) -> str | None:
    """The ts of the thread to draw. None if the reply is at the top level, as it may be in a direct message."""
    prompt = reply.prompt
    threaded = prompt.kind == "mention" or any(frame.version.thread_ts == prompt.root for frame in reply.frames)
    return prompt.root if threaded else prompt.thread_ts


def draw_whole_page(reply: SlackReply, time: ScreenshotTime) -> str:
    """A page of every message at that time, to scroll through, search and copy from."""
    return EMPTY_PAGE + _UNCLIPPED + draw_pane(reply, time, most_messages=len(reply.journal))


def draw_pane(reply: SlackReply, time: ScreenshotTime, most_messages: int = _MESSAGES_DRAWN) -> str:
    """The HTML of the conversation at that time, for the body of `EMPTY_PAGE`."""
    state = ConversationState(reply, time)
    blamed = time.frame if time.blamed else None
    rows = _rows(reply, state, blamed, time.words, most_messages)
    if state.prompts:
        rows.append(draw_prompts(state.prompts))
    if state.status:
        rows.append(draw_status(state.status, reply.names.get(reply.bot_user, "The bot")))
    views = [view for view in state.views.values() if not view.closed]
    if views and not blamed:
        rows.append(tag("div", "overlay", draw_modal(views[-1], reply.names)))
    head = [
        state.heading(),
        tag("span", "when", escape_text(f"{reply.elapsed(time.at):.2f} s · {time.caption}")),
        tag("span", "simulated", "Simulated"),
    ]
    asker = tag("b", "", escape_text(reply.names.get(reply.prompt.user, reply.prompt.user)))
    parts = [
        tag("header", "", "".join(head)),
        # A slash command leaves no message to show what was asked.
        tag(
            "div",
            "asked" if reply.prompt.ts else "asked always",
            f"{asker} {escape_text(with_names(reply.prompt.text, reply.names))}",
        ),
        tag("div", "thread", "".join(rows)),
        tag("div", "more", f"Only a part fits here. “{WHOLE_REPLY}” is among the attachments."),
        tag("footer", "", escape_text(time.footer)) if time.footer else _flaw_footer(blamed),
    ]
    return redact(tag("div", "pane failed" if blamed else "pane", "".join(parts)))


def _rows(reply: SlackReply, state: ConversationState, blamed: SlackFrame | None, words: str, most: int) -> list[str]:
    blamed_version = blamed.version if blamed else None
    shown = [version for version in state.messages.values() if not version.deleted or version is blamed_version]
    last = next((at + 3 for at, version in enumerate(shown) if version is blamed_version), len(shown))
    first = max(0, last - most)
    rows = [tag("div", "rule", counted(first, "earlier message"))] if first else []
    for version in shown[first:last]:
        flaws = blamed.flaws if blamed and version is blamed_version and not words else ()
        row = draw_message(without_markup_secrets(version), reply.names, {reply.bot_user}, flaws=flaws)
        if note := "Deleted" if version.deleted else state.elsewhere(version):
            rows.append(tag("div", "rule", note))
        rows.append(tag("div", "broken", row, data_words=readable(words) or None) if version is blamed_version else row)
        if version.ts == state.thread_ts:
            replies = sum(each.thread_ts == version.ts for each in shown)
            rows.append(tag("div", "rule", counted(replies, "reply", "replies") if replies else "No replies"))
    return rows


def without_markup_secrets(version: MessageVersion) -> MessageVersion:
    """Redacts it before it is read if a secret could pass for markup, which would break it into short pieces."""
    if all(_MARKUP_SIGNS.isdisjoint(secret) for secret in kept_secrets()):
        return version
    text, blocks, attachments = map_strings([version.text, version.blocks, version.attachments], redact)
    redacted = replace(version, text=text, blocks=tuple(blocks), attachments=tuple(attachments))
    return version if redacted == version else redacted


def _flaw_footer(blamed: SlackFrame | None) -> str:
    if not blamed or not blamed.flaws:
        return ""
    lines = [
        tag("div", "", f"Shows <b>{escape_text(flaw.kind.value)}</b>, on line {flaw.line} of {escape_text(flaw.field)}")
        for flaw in blamed.flaws[:_FLAWS_NAMED]
    ]
    return tag("footer", "", "".join(lines))
