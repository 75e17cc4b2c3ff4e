"""Decides before a Slack scenario starts whether it is skipped, from the settings, the manifest and the run alone."""

from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from functools import cache

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.slack.capabilities import need_for
from onlooker_drivers.slack.local.server.manifest import AppManifest, read_manifest
from onlooker_drivers.slack.settings import SlackSettings

_read_manifest_once = cache(read_manifest)


def skip_reasons(settings: SlackSettings, needs: Set[str], run: RunContext) -> Iterator[str]:
    if "LOCAL_SLACK" in needs and run.live:
        yield "it needs the local Slack, and this run is live"
    if needs & {"SCRIPTED_MODEL", "STARTED_BOT"} and run.live and not settings.command:
        yield "it needs a bot that Onlooker starts, and [slack] has no command"
    if "SOCKET_MODE" in needs and settings.events_url:
        yield "it needs Socket Mode, and the bot takes its events at `events_url`"
    yield from _declared_lacks(settings.without, needs)
    # A manifest or a profile that cannot be used skips nothing: the scenario reports it.
    with suppress(SetupError):
        if settings.manifest:
            yield from _implied_lacks(_read_manifest_once(settings.manifest), needs)
        if run.live:
            yield from _missing_ways_to_send(settings, needs, run)


def _declared_lacks(without: Sequence[str], needs: Set[str]) -> Iterator[str]:
    """The reasons for a skip that `without` gives."""
    return (f'[slack] says that the bot is without "{each}"' for each in without if need_for(each) in needs)


def _implied_lacks(manifest: AppManifest, needs: Set[str]) -> Iterator[str]:
    """The reasons for a skip that the manifest gives."""
    in_channels = ("message.channels", "message.groups")
    is_private = bool(needs & {"DIRECT_MESSAGES", "ASSISTANT_THREADS"}) and "MENTIONS" not in needs
    events = {
        "MENTIONS": ("app_mention", *in_channels),
        "DIRECT_MESSAGES": ("message.im",),
        "ASSISTANT_THREADS": ("message.im",),
        "FOLLOW_UPS": ("message.im",) if is_private else in_channels,
        "STOP_BUTTON": ("agent_session_stopped",),
    }
    for need, any_of in events.items():
        if need in needs and not set(any_of) & set(manifest.events):
            yield f"the bot's manifest does not subscribe to {' or '.join(any_of)}"
    if "ASSISTANT_THREADS" in needs and not manifest.has_assistant:
        yield "the bot's manifest has no assistant view"
    if "INTERACTIVITY" in needs and not manifest.interactive:
        yield "the bot's manifest does not switch interactivity on"
    for need in sorted(needs):
        kind, _, command = need.partition(":")
        if kind == "SLASH_COMMANDS" and command.startswith("/") and command not in manifest.commands:
            yield f"the bot's manifest has no command {command}"


def _missing_ways_to_send(settings: SlackSettings, needs: Set[str], run: RunContext) -> Iterator[str]:
    """With neither a browser nor a token, nothing is skipped: that is an error."""
    from onlooker_drivers.slack.live.api import USER_TOKEN
    from onlooker_drivers.slack.live.profile import SignInProfile

    has_token = bool(run.variables.get(USER_TOKEN, "").strip())
    has_browser = settings.live.use_browser and SignInProfile.of(settings.live, run).session.exists()
    if needs & {"SLASH_COMMANDS", "INTERACTIVITY"} and has_token and not has_browser:
        yield "it needs a signed-in browser on live Slack: run `onlooker slack login`"
    if "EDITS" in needs and has_browser and not has_token:
        yield f"editing a message needs {USER_TOKEN} on live Slack"
