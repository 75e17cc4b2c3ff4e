"""What `onlooker doctor --live` checks. It only reads."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from onlooker_drivers.core.diagnosis import Diagnosis
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.slack.live.api import BOT_TOKEN, USER_TOKEN, ApiRefused, pages
from onlooker_drivers.slack.live.bot_host import bot_access
from onlooker_drivers.slack.live.browser import signed_in_browser
from onlooker_drivers.slack.live.preflight import Account, bot_account, readable_channel, user_account
from onlooker_drivers.slack.live.profile import SignInProfile
from onlooker_drivers.slack.live.sender import NO_WAY_TO_SEND
from onlooker_drivers.slack.live_settings import LiveSettings
from onlooker_drivers.slack.settings import SlackSettings


def examine(settings: SlackSettings, run: RunContext) -> Iterator[Diagnosis]:
    live = settings.live
    try:
        bot = bot_account(live, run)
    except SetupError as problem:
        yield Diagnosis(BOT_TOKEN, False, str(problem))
        return
    yield Diagnosis(BOT_TOKEN, True, f"the bot {bot.name} in {bot.team_name}")
    user = channel = None
    try:
        user = user_account(live, run, bot)
        yield Diagnosis(USER_TOKEN, True, f"prompts are sent as {user.name}" if user else "not set: the browser sends")
    except SetupError as problem:
        yield Diagnosis(USER_TOKEN, False, str(problem))
    try:
        channel = readable_channel(live, run, bot)
        yield Diagnosis("Channel", True, f"the bot is in {channel} and can read it")
    except SetupError as problem:
        yield Diagnosis("Channel", False, str(problem))
    yield _diagnose("Scopes for direct messages", lambda: _dm_scopes(live, bot, user))
    if user and channel:
        yield _diagnose("Membership", lambda: _membership(bot, user, channel))
    if settings.command:
        yield _diagnose("The bot's credentials", lambda: _credentials(settings, run))
    if channel:
        yield _diagnose("Sign-in", lambda: _sign_in(live, run, bot, user, channel))


def _diagnose(subject: str, check: Callable[[], str]) -> Diagnosis:
    try:
        return Diagnosis(subject, True, check())
    except SetupError as problem:
        return Diagnosis(subject, False, str(problem))


def _dm_scopes(live: LiveSettings, bot: Account, user: Account | None) -> str:
    bot.require("im:history")
    if not user:
        bot.require("im:read")
    elif not live.dm:
        user.require("im:write")
    return "granted"


def _credentials(settings: SlackSettings, run: RunContext) -> str:
    bot_access(settings, run)
    return "set"


def _membership(bot: Account, user: Account, channel: str) -> str:
    with suppress(ApiRefused):
        members = pages(bot.api.call, "conversations.members", channel=channel, limit=1000)
        if any(user.user in page["members"] for page in members):
            return f"{user.name} is in {channel}"
        raise SetupError(f"{user.name}, who owns {USER_TOKEN}, is not in {channel}. Join it.")
    return "not checked: the bot would need channels:read, or groups:read for a private channel"


def _sign_in(live: LiveSettings, run: RunContext, bot: Account, user: Account | None, channel: str) -> str:
    profile = SignInProfile.of(live, run)
    if not (live.use_browser and profile.session.exists()):
        if not user:
            raise SetupError(NO_WAY_TO_SEND)
        return "no browser is used, so the page is not watched, and commands and clicks are skipped"
    with signed_in_browser(live, run, bot.team, bot.user) as browser:
        browser.open(channel)
    return f"the browser is signed in and can write in {channel} ({profile.folder})"
