"""Attaches a scenario's replies to the report: timelines, screenshots and the bot's output."""

from collections.abc import Collection, Sequence

from onlooker_drivers.core.evidence import Media, shared_log
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.reply.evidence.replay import BrokenVersions
from onlooker_drivers.reply.findings import reply_to_blame
from onlooker_drivers.reply.timeline import Frame
from onlooker_drivers.slack.model.timeline import SlackReply
from onlooker_drivers.slack.render.replay import replay_of
from onlooker_drivers.slack.render.reply_evidence import attach_reply
from onlooker_drivers.slack.workspace import Workspace

_REPLIES_WITH_SCREENSHOTS = 3


def attach_replies(
    scenario: ScenarioContext,
    workspace: Workspace,
    replies: Sequence[SlackReply],
    failed: bool,
    broken_frame: Frame | None,
    ignored_checks: Collection[str],
) -> None:
    """`broken_frame` is the version that a check blamed, if it blamed one."""
    refusals = workspace.unattributed_refusals()
    if unknown := sorted({each.method for each in refusals if each.error == "unknown_method"}):
        scenario.evidence.note("Unknown Slack methods", ", ".join(unknown))
    if others := sorted({f"{each.method} ({each.error})" for each in refusals if each.error != "unknown_method"}):
        scenario.evidence.note("Refused outside any scenario", ", ".join(others))
    if failed and workspace.bot_host:
        scenario.evidence.attach("The bot's output", shared_log("bot", workspace.bot_host.output()), Media.TEXT)
    blamed = reply_to_blame(replies, broken_frame) if failed and replies else None
    for number, reply in enumerate(replies, 1):
        to_blame = broken_frame if reply is blamed else None
        broken = BrokenVersions(reply, ignored_checks, failed=reply is blamed, blamed_frame=to_blame)
        scenario.evidence.add_replay(replay_of(reply, broken))
        title = f"Reply {number}" if len(replies) > 1 else ""
        screenshots_of_client = workspace.screenshots_of_client(reply.prompt)
        for screenshot in screenshots_of_client:
            name = f"{title and title + ': '}Slack at {screenshot.seconds:.1f} s"
            scenario.evidence.attach(name, screenshot.png, Media.PNG, headline=screenshot is screenshots_of_client[-1])
        attach_reply(
            scenario,
            reply,
            offsets=workspace.screenshot_offsets,
            broken=reply.frames[broken_frame.number - 1] if broken_frame and reply is blamed else None,
            offending=broken_frame.offending if broken_frame and reply is blamed else "",
            failed=reply is blamed,
            title=title,
            screenshots=reply is blamed
            or (not screenshots_of_client and number > len(replies) - _REPLIES_WITH_SCREENSHOTS),
        )
