"""Chooses the evidence that a scenario's replies leave in the report."""

from collections.abc import Sequence

from onlooker_drivers.evidence import Media
from onlooker_drivers.rig import Rig
from onlooker_drivers.slack.pictures.evidence import attach_reply
from onlooker_drivers.slack.timeline import Frame, Reply
from onlooker_drivers.slack.workspace import Workspace

_REPLIES_WITH_SCREENSHOTS = 3


def show(rig: Rig, workspace: Workspace, replies: Sequence[Reply], failed: bool, culprit: Frame | None) -> None:
    """`culprit` is the version that a check blamed, if it blamed one."""
    strays = workspace.stray_refusals()
    if unknown := sorted({each.method for each in strays if each.error == "unknown_method"}):
        rig.evidence.note("Unknown Slack methods", ", ".join(unknown))
    if others := sorted({f"{each.method} ({each.error})" for each in strays if each.error != "unknown_method"}):
        rig.evidence.note("Refused outside any scenario", ", ".join(others))
    if failed and workspace.backstage:
        rig.evidence.attach("The bot's output", workspace.backstage.output() or "(none)", Media.TEXT)
    blamed = _reply_to_blame(replies, culprit) if failed and replies else None
    for number, reply in enumerate(replies, 1):
        title = f"Reply {number}" if len(replies) > 1 else ""
        photographs = workspace.photographs(reply.prompt)
        for photograph in photographs:
            name = f"{title and title + ': '}Slack at {photograph.seconds:.1f} s"
            rig.evidence.attach(name, photograph.png, Media.PNG, headline=photograph is photographs[-1])
        attach_reply(
            rig,
            reply,
            offsets=workspace.screenshot_offsets,
            broken=reply.frames[culprit.number - 1] if culprit and reply is blamed else None,
            failed=reply is blamed,
            title=title,
            screenshots=reply is blamed or (not photographs and number > len(replies) - _REPLIES_WITH_SCREENSHOTS),
        )


def _reply_to_blame(replies: Sequence[Reply], culprit: Frame | None) -> Reply:
    if culprit:
        return next(each for each in replies if any(frame.version is culprit.version for frame in each.frames))
    return next((each for each in replies if each.obstacles), replies[-1])
