"""One conversation in Slack's web client, used as a person uses it."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from difflib import SequenceMatcher

from playwright.async_api import Error, Locator, Page

from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.text import fold
from onlooker_drivers.reply.words import letters
from onlooker_drivers.slack.live.page_state import PageState
from onlooker_drivers.slack.live.profile import SIGN_IN_AGAIN
from onlooker_drivers.slack.live_settings import LiveSettings

MENTION = re.compile(r"<@([A-Z0-9]+)>")
_LEAST_SIMILARITY = 0.7
_ONE_TRY_MS = 2000
_SCROLL_PIXELS = 600


def cause_of(error: Exception) -> str:
    """The first line of a Playwright error."""
    return str(error).partition("Call log:")[0].strip().splitlines()[0] if str(error) else "time ran out"


def _whole_label(label: str, suffix: str = "") -> re.Pattern[str]:
    """Matches as the local Slack does: the whole label, in any case, with any kind of quote or white space."""
    # Playwright puts the pattern between slashes.
    words = (
        re.escape(word).replace("/", r"\/").replace("'", "['‘’]").replace('"', '["“”„]') for word in fold(label).split()
    )
    return re.compile(r"^\s*" + r"\s+".join(words) + rf"\s*{suffix}$", re.IGNORECASE)


class SlackTab:
    def __init__(self, page: Page, channel: str, settings: LiveSettings) -> None:
        self.page = page
        self.state = PageState(channel)
        self._settings = settings
        self._css = settings.selectors
        page.set_default_timeout(settings.page_timeout * 1000)

    def check_sign_in(self) -> None:
        if self.state.signed_out.is_set():
            raise SetupError(f"The browser's sign-in to Slack has expired. {SIGN_IN_AGAIN}")

    async def load(self, url: str) -> None:
        async with self._action(f"open {url}", "signed_in", "composer"):
            await self.page.goto(url, wait_until="commit")
            client, browser_link = self.page.locator(self._css.signed_in), self.page.locator(self._css.open_in_browser)
            await client.or_(browser_link).first.wait_for()
            if await browser_link.count():
                await browser_link.first.click()
            await self._in_pane(False, self._css.composer).first.wait_for()
            self._check_conversation()

    async def direct_messages(self) -> dict[str, str]:
        """The name for each DM that the sidebar lists, by id."""
        async with self._action("read the sidebar", "sidebar_row", "sidebar_id_attribute"):
            rows = self.page.locator(self._css.sidebar_row)
            await rows.first.wait_for()
            read = "(rows, name) => rows.map(row => [row.getAttribute(name) ?? '', row.textContent])"
            listed = await rows.evaluate_all(read, self._css.sidebar_id_attribute)
        return {id: name for id, name in listed if id.startswith("D")}

    async def send(
        self, text: str, names: Mapping[str, str], thread: str | None, after: str, bot: str
    ) -> tuple[float, str]:
        """Sends a message, and returns the time of sending and its ts, which is later than `after`."""
        in_thread = thread is not None
        if thread:
            await self.open_thread(thread)
        typed = await self._type(text, names, in_thread)
        newest = max([after, *self.state.rows[in_thread]])
        at = await self._press_send(in_thread)
        return at, await self._own_message(typed, newest, in_thread, bot)

    async def run_command(self, text: str, names: Mapping[str, str]) -> float:
        """Sends a slash command, and returns the time of sending."""
        await self._type(text, names, in_thread=False)
        at = await self._press_send(in_thread=False)
        self.state.expect_modals(at)
        return at

    async def _type(self, text: str, names: Mapping[str, str], in_thread: bool) -> str:
        """Leaves the text in the composer, and returns it as it shows there."""
        editor, keyboard = self._in_pane(in_thread, self._css.composer).first, self.page.keyboard
        async with self._action("type a message", "composer"):
            # Slack keeps drafts.
            await editor.fill("")
        for index, part in enumerate(MENTION.split(text)):
            if index % 2:
                await self._mention(editor, part, names[part])
                continue
            async with self._action("type a message", "composer"):
                # The client puts a space after each mention.
                for number, line in enumerate((part.removeprefix(" ") if index else part).split("\n")):
                    if number:
                        await keyboard.press("Shift+Enter")
                    if line:
                        await keyboard.insert_text(line)
        async with self._action("type a message", "composer"):
            return await editor.inner_text()

    async def _press_send(self, in_thread: bool) -> float:
        """Clicks Send, and returns the time. Enter would be taken by an autocomplete menu that happens to be open."""
        async with self._action("send a message", "send_button"):
            self._check_conversation()
            return await self._click(self._in_pane(in_thread, self._css.send_button).first)

    async def _own_message(self, typed: str, after: str, in_thread: bool, bot: str) -> str:
        """The ts of the first message since `after` that reads like what was typed."""
        async with self._action("find the message that it sent", "message", "message_ts_attribute", "message_body"):
            while True:
                self.state.changed.clear()
                for ts, row in sorted(self.state.rows[in_thread].items()):
                    similarity = SequenceMatcher(None, letters(typed), letters(row["text"])).quick_ratio()
                    if ts > after and row["sender"] != bot and similarity >= _LEAST_SIMILARITY:
                        return ts
                await self.state.changed.wait()

    async def open_thread(self, root: str) -> None:
        if self.state.thread == root and self.state.rows[True]:
            return
        async with self._action("open a thread", "message", "start_thread", "thread_pane"):
            self.state.thread = root
            while True:
                message = await self._scroll_to(root, in_thread=False)
                # The button shows only under the pointer, and other scenarios' messages push this one away from it.
                # Nothing waits for the list to stand still: the bot may be writing already.
                with suppress(Error):
                    await message.hover(timeout=_ONE_TRY_MS, force=True)
                    await message.locator(self._css.start_thread).first.dispatch_event("click", timeout=_ONE_TRY_MS)
                    break
            # Under the pointer, a message would be highlighted in every screenshot.
            await self.page.mouse.move(0, 0)
            await self._in_pane(True, self._css.message).first.wait_for()

    async def click(self, ts: str, thread: str | None, label: str, confirm: str) -> float:
        message = await self._find_message(ts, thread)
        async with self._action(f'click "{label}"', "message_body", "dialog"):
            at = await self._click(message.get_by_role("button", name=label, exact=True).first)
            if confirm:
                at = await self._click(self._dialog().get_by_role("button", name=confirm, exact=True).last)
        self.state.expect_modals(time.time() if confirm else at)
        return at

    async def choose(self, ts: str, thread: str | None, option: str, menu: int) -> float:
        """`menu` counts the message's menus from 0."""
        message = await self._find_message(ts, thread)
        async with self._action(f'choose "{option}"', "menu"):
            at = time.time()
            self.state.expect_modals(at)
            box = message.get_by_role("radio", name=option, exact=True).or_(
                message.get_by_role("checkbox", name=option, exact=True)
            )
            if await box.count():
                await box.first.check()
            else:
                await self._pick(message.locator(self._css.menu).nth(menu), option)
        return at

    async def submit(self, values: Mapping[str, str]) -> float:
        async with self._action("fill in a form", "dialog", "menu"):
            dialog = self._dialog()
            await dialog.wait_for()
            for label, value in values.items():
                field = dialog.get_by_label(_whole_label(label, r"(\(optional\))?")).first
                if not await field.count():
                    raise ProductFault(f'The form has no field "{label}".')
                if await field.evaluate("(field, menu) => field.matches(menu)", self._css.menu):
                    await self._pick(field, value)
                elif await field.evaluate("field => field.matches('[role$=group], fieldset')"):
                    await field.get_by_label(_whole_label(value)).check()
                else:
                    await field.fill(value)
            return await self._click(dialog.get_by_role("button").last)

    async def screenshot(self, bot: str) -> bytes:
        """A PNG of the thread pane, or of the message list if the bot answers at the top level."""
        top = self.state.rows[False]
        at_top_level = len(self.state.rows[True]) <= 1 and top and top[max(top)]["sender"] == bot
        async with self._action("take a screenshot", "thread_pane", "message_list"):
            if self.state.thread and not at_top_level:
                box = await self.page.locator(self._css.thread_pane).first.bounding_box()
            else:
                box = await self._in_pane(False, self._css.message_list).last.bounding_box()
            return await self.page.screenshot(clip=box, caret="initial")

    async def _mention(self, editor: Locator, user: str, name: str) -> None:
        css = self._css
        async with self._action(f"pick @{name} from the autocomplete menu", "autocomplete_option", "typed_mention"):
            await self.page.keyboard.type("@")
            await self.page.keyboard.insert_text(name)
            options = self.page.locator(css.autocomplete_option)
            await options.first.wait_for()
            exact = options.filter(has=self.page.get_by_text(name, exact=True)).or_(
                options.filter(has_text=re.compile(rf"^\s*{re.escape(name)}\s*$"))
            )
            await (exact if await exact.count() else options).first.click()
            picked = await editor.locator(css.typed_mention).last.get_attribute(css.typed_mention_id_attribute)
            if picked != user:
                await editor.fill("")
                raise SetupError(
                    f"Typing @{name} offered {picked}, not {user}, so nothing was sent. "
                    "Give the bot a name that nobody else has, or send with SLACK_USER_TOKEN."
                )

    async def _pick(self, menu: Locator, option: str) -> None:
        if await menu.evaluate("menu => menu.matches('select')"):
            await menu.select_option(
                label=await menu.locator("option").filter(has_text=_whole_label(option)).first.inner_text()
            )
        else:
            await menu.click()
            await self.page.get_by_role("option", name=_whole_label(option)).click()

    async def _click(self, target: Locator) -> float:
        """Clicks, and returns the time of the click itself, after any wait for the target."""
        await target.hover()
        at = time.time()
        await target.click()
        return at

    async def _find_message(self, ts: str, thread: str | None) -> Locator:
        if thread:
            await self.open_thread(thread)
        async with self._action("find the bot's message", "message", "message_list"):
            return await self._scroll_to(ts, in_thread=bool(thread))

    async def _scroll_to(self, ts: str, *, in_thread: bool) -> Locator:
        """Scrolls until the message is in the page: the list is virtual, and holds only those near the screen."""
        css, rows = self._css, self.state.rows[in_thread]
        while ts not in rows:
            self.state.changed.clear()
            if rows:
                await self._in_pane(in_thread, css.message_list).last.hover()
                await self.page.mouse.wheel(0, -_SCROLL_PIXELS if ts < max(rows) else _SCROLL_PIXELS)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.state.changed.wait(), 0.1)
        return self._in_pane(in_thread, f':is({css.message})[{css.message_ts_attribute}="{ts}"]').first

    def _in_pane(self, in_thread: bool, selector: str) -> Locator:
        inside = f":is({self._css.thread_pane}) *"
        return self.page.locator(f":is({selector}):{'is' if in_thread else 'not'}({inside})")

    def _dialog(self) -> Locator:
        return self.page.locator(self._css.dialog).filter(visible=True).last

    def _check_conversation(self) -> None:
        """Raises if the client shows another conversation, as it does when it cannot show the one asked for."""
        if f"/{self.state.channel}" not in self.page.url:
            raise SetupError(
                f"Slack's client shows another conversation than {self.state.channel}, so nothing was sent. "
                f"Join it as the person who is signed in, or sign in as somebody else. {SIGN_IN_AGAIN}"
            )

    @asynccontextmanager
    async def _action(self, what: str, *selectors: str) -> AsyncIterator[None]:
        """Makes a SetupError, which names `selectors`, of a browser error, `page_timeout` or a sign-out."""

        async def expire_when_signed_out(limit: asyncio.Timeout) -> None:
            await self.state.signed_out.wait()
            if not limit.expired():
                limit.reschedule(0)

        try:
            async with asyncio.timeout(self._settings.page_timeout) as limit:
                sign_out_watcher = asyncio.create_task(expire_when_signed_out(limit))
                try:
                    yield
                finally:
                    sign_out_watcher.cancel()
        except (Error, TimeoutError) as error:
            self.check_sign_in()
            used = "".join(f"\n  {name} = {getattr(self._css, name)!r}" for name in selectors)
            raise SetupError(
                f"The browser could not {what}: {cause_of(error)}\n"
                f"Run with --headed to watch. If Slack's client has changed, correct [slack.live.selectors]:{used}"
            ) from None
