"""What a sampled reply leaves unproven."""

from onlooker_drivers.slack.model.journal import MessageVersion
from onlooker_drivers.slack.model.timeline import SlackReply


def describe_gap(reply: SlackReply, *, timing: bool) -> str:
    """The first gap while the reply was watched that may hide a version or, with `timing`, the time of one."""
    for gap in reply.gaps:
        start, end = max(0, reply.elapsed(gap.at)), reply.elapsed(gap.until)
        if start < reply.seconds and (timing or not gap.append_only):
            return (
                f"This could not be checked: the reply was not sampled from {start:.1f}s to {end:.1f}s ({gap.reason}). "
                "Run it again. A signed-in browser, or a longer `sample_interval`, avoids most gaps."
            )
    return ""


def why_silence_is_unproven(reply: SlackReply) -> str:
    """Silence counts only if the prompt was read back from Slack, and the bot has answered this person before."""
    prompt = reply.prompt
    versions = [each for each in reply.journal if isinstance(each, MessageVersion)]
    if not any(each.user == reply.bot_user for each in versions):
        return "Nothing shows that the bot is listening, so silence proves nothing. Ask it first."
    if not any(
        (each.channel, each.ts) == (prompt.channel, prompt.ts) and (each.at >= prompt.at or prompt.kind == "control")
        for each in versions
    ):
        return "What I sent was never seen in Slack, so silence proves nothing."
    return ""
