"""Builds replies without a workspace, and collects the evidence drawn from them."""

from onlooker_drivers.reply.reading import Reading
from onlooker_drivers.reply.timeline import SamplingGap
from onlooker_drivers.slack.markup.reader import read_version
from onlooker_drivers.slack.model.journal import Activity, MessageVersion, RefusedCall, ThreadStatus
from onlooker_drivers.slack.model.timeline import Prompt, SlackFrame, SlackReply

START = 1_800_000_000.0
ROOT = "1800000000.000100"
NAMES = {"UBOT": "Sidekick", "UDANA": "Dana", "C1": "support"}
QUESTION = "<@UBOT> how do I retry a job that fails?"
ANSWER = "".join(
    f"*Step {step}.* Wrap the call, wait a little longer after each failure, and give up after `{step + 2}` tries.\n"
    f"```\ndef retry_{step}(job):\n    for attempt in range({step + 2}):\n        job.run(attempt)\n```\n"
    for step in range(1, 9)
)


def version(seconds, text="", message=1, **fields):
    fields = {"thread_ts": ROOT, "text": text, **fields}
    return MessageVersion(START + seconds, "C1", f"1800000001.{message:06}", "UBOT", **fields)


def streamed(text=ANSWER, steps=12, pause=0.3):
    """The versions of a bot that closes its fences."""
    lines = text.splitlines(keepends=True)
    parts = ("".join(lines[: len(lines) * step // steps]) for step in range(1, steps + 1))
    # Slack draws no block around nothing, so one that was just opened gets an ellipsis.
    closed = ((part + "```" * (part.count("```") % 2)).replace("```\n```", "```\n…\n```") for part in parts)
    return [version(pause * step, text) for step, text in enumerate(closed, 1)]


def reply_of(*entries, **fields):
    asked = Activity(START, "asked", QUESTION, "UDANA", "C1", ROOT)
    journal = (
        asked,
        MessageVersion(START, "C1", ROOT, "UDANA", text=QUESTION),
        *sorted(entries, key=lambda each: each.at),
    )

    def of(kind):
        return tuple(entry for entry in journal if isinstance(entry, kind))

    frames, messages = [], {}
    for number, each in enumerate((each for each in of(MessageVersion) if each.user == "UBOT"), 1):
        reading = Reading() if each.deleted else read_version(each)
        message = messages.setdefault(each.ts, len(messages) + 1)
        frames.append(
            SlackFrame(
                number=number,
                seconds=each.at - START,
                message=message,
                version=each,
                reading=reading,
                flaws=reading.flaws,
                deleted=each.deleted,
            )
        )
    return SlackReply(
        prompt=Prompt(START, "mention", QUESTION, "UDANA", "C1", ROOT),
        question=QUESTION,
        asked_at=START,
        frames=tuple(frames),
        refusals=of(RefusedCall),
        statuses=of(ThreadStatus),
        gaps=of(SamplingGap),
        actions=of(Activity),
        seconds=journal[-1].at - START + 1,
        journal=journal,
        names=NAMES,
        bot_user="UBOT",
        **fields,
    )


class CollectedEvidence:
    def __init__(self):
        self.files, self.headlines, self.samples = {}, [], []

    def attach(self, name, body, media, *, headline=False):
        self.files[name] = body.encode() if isinstance(body, str) else body
        if headline:
            self.headlines.append(name)

    def add_samples(self, samples):
        self.samples += samples
