"""What a person does in Slack, as frozen data. A step or the web client makes an action; a workspace performs it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal, Self

from onlooker_drivers.slack.model.journal import MessageVersion
from onlooker_drivers.slack.model.timeline import Prompt, PromptKind


@dataclass(frozen=True, kw_only=True)
class SlackAction:
    """The fields that every action has: who does it, and where."""

    description: ClassVar[str]
    """Names the action in an error message, such as that of a workspace that cannot perform it."""

    kind: PromptKind = "no_answer_due"
    """The kind of the prompt that it becomes."""
    user: str = ""
    """A user id. Empty for the scenario's own person."""
    channel: str = ""
    """A channel id. Empty for the scenario's channel, or for the person's DM if `kind` is "dm" or "assistant"."""
    ts: str | None = None
    """The message that is acted on."""
    thread_ts: str | None = None

    @property
    def summary(self) -> str:
        """What was typed or clicked, for the report."""
        return ""

    @property
    def is_direct(self) -> bool:
        return self.kind in ("dm", "assistant")

    def about(self, prompt: Prompt) -> Self:
        """The same action, done by the person of an earlier prompt, to its message or in its thread."""
        return replace(self, user=prompt.user, channel=prompt.channel, ts=prompt.ts, thread_ts=prompt.thread_ts)

    def in_message(self, message: MessageVersion) -> Self:
        """The same action, done to that message."""
        return replace(self, channel=message.channel, ts=message.ts, thread_ts=message.thread_ts)

    def as_prompt(self, at: float) -> Prompt:
        """The record of this action having been performed at that time."""
        return Prompt(at, self.kind, self.summary, self.user, self.channel, self.ts, self.thread_ts)


@dataclass(frozen=True)
class TextAction(SlackAction):
    """An action that gives a message its text. `<@U…>` and `<#C…>` stay live in it; other `& < >` are escaped."""

    text: str
    mention: bool = False
    """Whether a mention of the bot goes before the text."""

    @property
    def summary(self) -> str:
        return self.text

    def full_text(self, bot_user: str) -> str:
        return f"<@{bot_user}> {self.text}" if self.mention else self.text


@dataclass(frozen=True)
class PostMessage(TextAction):
    """Posts in the thread `thread_ts`, or else at the top level."""

    description = "posting a message"
    kind: PromptKind = field(default="message", kw_only=True)


@dataclass(frozen=True)
class PostAsOtherBot(TextAction):
    """A different app posts, in the thread of the message `ts` if one is given."""

    description = "a second bot"


@dataclass(frozen=True)
class EditMessage(TextAction):
    """Replaces the text of the person's message. As on Slack, a mention in it fires `app_mention` again."""

    description = "editing a message"

    def about(self, prompt: Prompt) -> Self:
        return replace(super().about(prompt), mention=prompt.kind == "mention")


@dataclass(frozen=True)
class AddPreview(TextAction):
    """Slack reports that the person's message changed although its text did not, as when it unfurls a link."""

    description = "a change that Slack itself makes"
    text: str = ""

    def about(self, prompt: Prompt) -> Self:
        return replace(super().about(prompt), text=prompt.text)


@dataclass(frozen=True)
class RunCommand(SlackAction):
    """Sends a slash command. `command` includes its slash."""

    description = "a slash command"
    command: str
    text: str = ""
    kind: PromptKind = field(default="command", kw_only=True)

    @property
    def summary(self) -> str:
        return f"{self.command} {self.text}".strip()


@dataclass(frozen=True)
class ControlAction(SlackAction):
    """Uses a button or a menu in the message `ts`.

    With no `ts`, the control is looked for in the person's top modal, then in the messages that they can see (newest
    first), then in their Home tab. The ids, where given, tell apart controls that have the same label.
    """

    label: str
    """The text of the button or of the option."""
    block_id: str = ""
    action_id: str = ""
    kind: PromptKind = field(default="control", kw_only=True)

    @property
    def summary(self) -> str:
        return self.label


@dataclass(frozen=True)
class ClickButton(ControlAction):
    description = "clicking a button"
    confirm: str = ""
    """The label of the button that accepts its confirmation dialog, if it has one."""


@dataclass(frozen=True)
class ChooseOption(ControlAction):
    description = "choosing from a menu"
    menu_index: int = 0
    """Which of the message's drop-down menus has the option, counted from 0. Slack's own page shows no ids."""


@dataclass(frozen=True)
class SubmitModal(SlackAction):
    """Fills in the top modal and submits it."""

    description = "filling in a form"
    values: Mapping[str, str] = field(default_factory=dict)
    """The text for each input, by its label. For a menu, the label of the option."""

    @property
    def summary(self) -> str:
        return ", ".join(self.values.values())

    def about(self, prompt: Prompt) -> Self:
        """`prompt` is the click or command that opened the modal. The reply to a submission goes to the same place."""
        return replace(super().about(prompt), kind=prompt.kind)


@dataclass(frozen=True)
class CloseModal(SlackAction):
    """Closes the top modal without submitting it."""

    description = "closing a form"


@dataclass(frozen=True)
class PressStop(SlackAction):
    """Presses the stop button of a thread, which shows while a stream is open or the session is `processing`."""

    description = "the stop button"


@dataclass(frozen=True)
class OpenAssistantThread(SlackAction):
    """Opens a new assistant thread in the person's DM. The `ts` of the resulting prompt is that of the thread."""

    description = "an assistant thread"
    kind: PromptKind = field(default="assistant", kw_only=True)


@dataclass(frozen=True)
class OpenAppHome(SlackAction):
    """Opens one of the two tabs of the bot's App Home."""

    description = "the Home tab"
    tab: Literal["home", "messages"] = "home"
