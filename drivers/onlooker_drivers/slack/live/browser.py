"""One signed-in browser for a whole run, with a tab for each conversation that a scenario has."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager, suppress
from importlib.resources import files
from itertools import count
from typing import Concatenate, ParamSpec, TypeVar

from playwright.async_api import BrowserContext, Error, async_playwright

from onlooker_drivers.browser.launch import LEAN_SWITCHES, find_browser, find_light_browser
from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.slack.live.drawn_message import DrawnMessage
from onlooker_drivers.slack.live.profile import SIGN_IN_AGAIN, SignInProfile
from onlooker_drivers.slack.live.tab import SlackTab, cause_of
from onlooker_drivers.slack.live_settings import LiveSettings
from onlooker_drivers.slack.model.journal import ViewVersion
from onlooker_drivers.slack.workspace import ClientScreenshot

P = ParamSpec("P")
T = TypeVar("T")

_WATCH = files(__package__).joinpath("watch.js").read_text(encoding="utf-8")


class SignedInBrowser:
    """Thread-safe. Tabs are known by number, as workers call this object through a proxy."""

    def __init__(
        self, loop: BackgroundLoop, context: BrowserContext, settings: LiveSettings, team: str, bot: str
    ) -> None:
        self._loop = loop
        self._context = context
        self._settings = settings
        self._team = team
        self._bot = bot
        self._numbers = count(1)
        self._tabs: dict[int, SlackTab] = {}
        self._screenshots: dict[int, dict[float, list[asyncio.Task[ClientScreenshot]]]] = {}
        self._expired: SlackTab | None = None

    def open(self, channel: str) -> int:
        number = next(self._numbers)
        self._loop.run(self._open(number, channel))
        return number

    def close(self, number: int) -> None:
        self._loop.run(self._close(number))

    def use(
        self, number: int, act: Callable[Concatenate[SlackTab, P], Awaitable[T]], *args: P.args, **named: P.kwargs
    ) -> T:
        """Calls `act`, a method of SlackTab, on that tab."""

        async def on_the_loop() -> T:
            return await act(self._tabs[number], *args, **named)

        return self._loop.run(on_the_loop())

    def drain(self, number: int) -> tuple[list[DrawnMessage], list[ViewVersion]]:
        """The messages and modals that the tab has drawn since the last call."""
        tab = self._tabs[number]
        tab.check_sign_in()
        return self._loop.call(tab.state.drain)

    def schedule_screenshots(self, number: int, start: float, offsets: Sequence[float]) -> None:
        def schedule() -> None:
            self._screenshots[number][start] = [
                asyncio.create_task(self._screenshot_at(number, start, each)) for each in offsets
            ]

        self._loop.call(schedule)

    def screenshots_of_client(self, number: int, start: float) -> list[ClientScreenshot]:
        """Waits for the screenshots that were scheduled from `start`, then takes one more."""

        async def collect() -> list[ClientScreenshot]:
            scheduled = await asyncio.gather(*self._screenshots[number].get(start, ()))
            return [*scheduled, await self._screenshot_at(number, start, time.time() - start)]

        return self._loop.run(collect())

    async def _screenshot_at(self, number: int, start: float, offset: float) -> ClientScreenshot:
        await asyncio.sleep(start + offset - time.time())
        return ClientScreenshot(offset, await self._tabs[number].screenshot(self._bot))

    async def _open(self, number: int, channel: str) -> None:
        if self._expired:
            self._expired.check_sign_in()
        try:
            page = await self._context.new_page()
            tab = self._tabs[number] = SlackTab(page, channel, self._settings)
            self._screenshots[number] = {}
            await page.expose_function("onlookerSaw", lambda report: tab.state.receive(report))
        except Error as error:
            raise SetupError(f"The signed-in browser could not open a tab: {cause_of(error)}") from None
        try:
            await tab.load(f"{self._settings.client_url}client/{self._team}/{channel}")
        except SetupError:
            await self._close(number)
            raise

    async def _close(self, number: int) -> None:
        tab = self._tabs.pop(number)
        if tab.state.signed_out.is_set():
            self._expired = tab
        tasks = [task for scheduled in self._screenshots.pop(number).values() for task in scheduled]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        with suppress(Error):
            await tab.page.close()


@contextmanager
def signed_in_browser(settings: LiveSettings, run: RunContext, team: str, bot: str) -> Iterator[SignedInBrowser]:
    """For `scenario.shared.once`. It starts from a copy of the sign-in, and changes nothing in the profile."""
    session = SignInProfile.of(settings, run).session
    program = find_browser(run.browser) if run.headed else find_light_browser(run.browser)
    stack = AsyncExitStack()

    async def start() -> BrowserContext:
        playwright = await stack.enter_async_context(async_playwright())
        try:
            browser = await playwright.chromium.launch(
                executable_path=program, headless=not run.headed, args=LEAN_SWITCHES
            )
        except Error as error:
            raise SetupError(f"The browser {program} did not start: {cause_of(error)}\nRun `onlooker setup`.") from None
        stack.push_async_callback(browser.close)
        try:
            context = await browser.new_context(storage_state=session, viewport={"width": 1360, "height": 860})
        except (Error, ValueError, OSError):
            # The cause could quote a cookie.
            raise SetupError(f"The saved sign-in {session} cannot be read. {SIGN_IN_AGAIN}") from None
        await context.add_init_script(f"({_WATCH})({json.dumps(settings.selectors.model_dump())})")
        return context

    with BackgroundLoop() as loop:
        try:
            yield SignedInBrowser(loop, loop.run(start()), settings, team, bot)
        finally:
            with suppress(Exception):
                loop.run(stack.aclose())
