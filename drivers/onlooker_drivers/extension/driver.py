"""Uses a Chrome extension as a person does, in a real browser."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from playwright.sync_api import Error, Page

from onlooker_drivers.browser.launch import playwright
from onlooker_drivers.core.build import ensure_built
from onlooker_drivers.core.evidence import Media
from onlooker_drivers.core.scenario_context import Driver, ScenarioContext
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.extension import page_content, timeline_chart
from onlooker_drivers.extension.browser import HIDDEN_PAGE_SUFFIX, ReusableBrowser
from onlooker_drivers.extension.devtools import BrowserGone, DevToolsError
from onlooker_drivers.extension.installation import InstalledExtension
from onlooker_drivers.extension.observations import (
    FileMatches,
    Highlights,
    Outlines,
    Storage,
)
from onlooker_drivers.extension.open_pages import OpenPages
from onlooker_drivers.extension.package import opened_package
from onlooker_drivers.extension.page_server import served_pages
from onlooker_drivers.extension.request_interceptor import RequestInterceptor, origin_of
from onlooker_drivers.extension.settings import ExtensionSettings
from onlooker_drivers.extension.user_actions import UserActions
from onlooker_drivers.extension.waiter import ExtensionWaiter
from onlooker_drivers.screen.locations import PageKind, ScreenLocation
from onlooker_drivers.screen.page_monitor import PageMonitor
from onlooker_drivers.screen.recording import Absence, Moment
from onlooker_drivers.scripted_model.driver import ModelDriver
from onlooker_drivers.services.driver import Services
from onlooker_drivers.services.sent_request import SentRequest

_QUIET_AFTER_INSTALL = 0.3
"""Seconds without activity after which an extension's `onInstalled` work counts as done."""
_MOST_FINAL_SCREENSHOTS = 6


class ExtensionDriver(Driver):
    def __init__(
        self, settings: ExtensionSettings, scenario: ScenarioContext, services: Services, model: ModelDriver
    ) -> None:
        self._step_began = time.monotonic()
        self._settings = settings
        self._faults = services.backend_faults
        self._scenario = scenario
        ensure_built(scenario, settings, "extension")
        self._package = scenario.worker.once(opened_package, settings.path, "path", scenario.run.scratch)
        self._page_server = scenario.worker.once(served_pages, settings.pages)
        backends: dict[str, str] = {}
        for service, ready_url in services.wait_until_ready("extension"):
            origin = origin_of(ready_url)
            backends |= {origin: origin, service.stands_in_for or origin: origin}

        # Playwright is asked for first, so that it ends after the browser.
        launcher = scenario.worker.once(playwright)
        access = model.access("extension")
        switches = access.chromium_switches(settings.switches) if access else settings.switches
        self._reusable_browser = scenario.worker.once(ReusableBrowser, scenario.run, switches)
        self._browser = browser = self._reusable_browser.browser(launcher)
        scenario.cleanups.callback(self._clean_up)
        self.monitor = PageMonitor(
            scenario,
            is_ours=lambda _: False,
            readers={"highlights": page_content.highlights_reader(settings.marks)},
            is_hidden=lambda page: page.url.endswith(HIDDEN_PAGE_SUFFIX),
        )
        self._installed = InstalledExtension(browser, self._package, self._uncaught)
        self._interceptor = RequestInterceptor(
            browser.devtools,
            backends,
            self._page_server.saved_copy,
            self._installed.owns,
            self._faults,
            browser.targets.is_extension_script,
        )
        self.waiter = ExtensionWaiter(browser, self._interceptor, settings, scenario.run.step_timeout, self.monitor)
        self._open_pages = OpenPages(browser, self._package.options_page, scenario.run.step_timeout)
        self._install_begun = False
        self._steps: list[timeline_chart.TimelineBar] = []
        self._highlights: Highlights | None = None
        self._highlights_last_step: Highlights | None = None
        browser.listen(self._installed.on_event, self._interceptor.on_event)
        self.monitor.watch(browser.context)
        self.follow_system()

    def install(self) -> InstalledExtension:
        """Installs the extension on first use, so that a scenario can set a backend fault before that."""
        if not self._browser.devtools.connected:
            raise BrowserGone
        if not self._install_begun:
            self._install_begun = True
            self._installed.install()
            self.waiter.note_activity()
            self._note_environment()
            # A welcome tab that came later would take the toolbar button's tab, and close the popup.
            if self._package.worker and self._installed.run("() => chrome.runtime.onInstalled.hasListeners()"):
                is_idle_for, timeout = self.waiter.has_been_idle_for, self._scenario.run.step_timeout
                eventually(lambda: is_idle_for(_QUIET_AFTER_INSTALL), timeout=timeout, pause=self._browser.pause)
        return self._installed

    def open_chat(self, location: ScreenLocation) -> ScreenLocation:
        """With no place named: the side panel or popup that is open, or else the panel, the page or the popup."""
        self.install()
        panel, popup = ScreenLocation(PageKind.SIDE_PANEL), ScreenLocation(PageKind.POPUP)
        if location.page_kind is PageKind.MAIN:
            own = next(filter(self._open_pages.find, (panel, popup)), None)
            if not own and location == ScreenLocation() and "sidePanel" in self._package.permissions:
                own = panel
            elif not own and self._browser.page.url in ("", "about:blank"):
                own = popup
            location = replace(location, page_kind=own.page_kind) if own else location
        if not self._open_pages.find(location):
            if location.page_kind is PageKind.SIDE_PANEL:
                self.actions.open_side_panel()
            elif location.page_kind is PageKind.POPUP:
                self.actions.click_toolbar_button()
            elif location.page_kind is PageKind.OPTIONS:
                self.actions.open_options()
        return location

    def page_at(self, location: ScreenLocation) -> Page:
        self.install()
        return self._open_pages.use(location)

    def begin_check(self) -> ExtensionWaiter:
        """Installs the extension if need be, and marks the running step as one that only observes."""
        self.install()
        self.waiter.step_is_check = True
        return self.waiter

    @property
    def actions(self) -> UserActions:
        return UserActions(self._browser, self.install(), self._open_pages, self._page_server, self._scenario)

    def reload_page(self) -> None:
        self.actions.reload_page()

    def call_hook(self, name: str) -> None:
        self.actions.call_hook(name, self._settings.backend_timeout)

    def stop_worker(self) -> None:
        self.install().stop_worker()

    def store(self, area: str, key: str, value: object) -> None:
        self._package.require_permission("storage")
        self.install().run("(area, items) => chrome.storage[area].set(items)", area, {key: value})

    def expect_no_request(self) -> None:
        """The scenario has said so itself, so the backend faults that it has set need not strike."""
        self._faults.excuse_unused()

    def highlights(self) -> Highlights:
        self._highlights = page_content.highlights(self.page_at(ScreenLocation()), self._settings.marks)
        # A run of checks on the same highlights needs only one screenshot.
        if self._highlights == self._highlights_last_step:
            self._open_pages.last_used = None
        return self._highlights

    def watch_highlights_absence(
        self, expected: str, find_fault: Callable[[Highlights], str | None], seconds: float = 0
    ) -> Highlights:
        """`Waiter.until_absent` for the highlights of the page under test."""
        waiter = self.begin_check()

        def read(moment: Moment) -> Highlights | None:
            return page_content.highlights_of([frame]) if (frame := moment.readings.get("highlights")) else None

        def find_highlight(seen: Highlights) -> str | None:
            """A fault that the frame would have with no highlight too, such as lacking the text, is none here."""
            return None if find_fault(Highlights(seen.page_text, ())) else find_fault(seen)

        absence = Absence(
            self.monitor.recording,
            self.page_at(ScreenLocation()),
            read,
            find_highlight,
            was_expected=any(kind == "highlight" for kind, _ in waiter.expected),
            may_open_with=lambda _: False,
        )
        return waiter.until_absent(
            expected,
            absence,
            self.highlights,
            lambda seen: not find_fault(seen),
            seconds=seconds,
            is_readable=lambda seen: seen.page_text,
        )

    def outlines(self) -> Outlines:
        self.begin_check().until_at_rest(lambda: None, lambda _: True)
        page, marks = self.page_at(ScreenLocation()), self._settings.marks
        return Outlines(page_content.outline(page, marks), page_content.outline_without_extension(page, marks))

    def badge(self) -> str:
        self._package.require_toolbar_button()
        return str(self.install().run_on_tab("(tabId) => chrome.action.getBadgeText({ tabId })"))

    def storage(self) -> Storage:
        self._package.require_permission("storage")
        areas = ["local", "sync", "session"]
        values = self.install().run("(areas) => Promise.all(areas.map((area) => chrome.storage[area].get()))", areas)
        return dict(zip(areas, values, strict=True))

    def requests(self) -> tuple[SentRequest, ...]:
        return self._interceptor.requests()

    def other_tabs(self) -> tuple[str, ...]:
        return tuple(page.url for page in self._open_pages.tabs() if page is not self._browser.page)

    def mentions_in_production(self, name: str) -> FileMatches:
        production = self._package
        if path := self._settings.production_path:
            production = self._scenario.worker.once(opened_package, path, "production_path", self._scenario.run.scratch)
        return FileMatches(len(production.code_files), tuple(production.files_that_mention(name)))

    def follow_system(self) -> None:
        self._browser.set_colour_scheme(self._scenario.system.colour_scheme or "light")

    def before_step(self, is_check: bool) -> None:
        self.waiter.before_step(is_check)

    def _report_faults_that_never_struck(self) -> None:
        for fault in self.waiter.until(lambda: self._faults.never_struck("the extension"), lambda faults: not faults):
            self.monitor.fault(f"{fault} If it is right to send none, say: Then the extension has sent no requests")

    def after_step(self, step: str, failed: bool) -> None:
        self._steps.append(timeline_chart.step_bar(step, self._step_began, time.monotonic(), failed))
        self.waiter.after_step()
        if self._open_pages.last_used and not failed:
            self.monitor.attach_screenshot(step, self._open_pages.last_used)
        self._highlights_last_step, self._highlights = self._highlights, None
        self._open_pages.last_used, self._step_began = None, time.monotonic()

    def finish(self, failed: bool) -> None:
        pages = []
        try:
            # An error thrown during the last step may still be on its way.
            for target in [] if failed else self._browser.targets.all():
                self._browser.targets.sync(target)
            self._installed.check_still_enabled(self._scenario.run.step_timeout)
            self.waiter.finish(failed)
            if not failed:
                self._report_faults_that_never_struck()
            if failed or self.monitor.has_faults:
                pages = self._open_pages.visible()[:_MOST_FINAL_SCREENSHOTS]
        finally:
            self._browser.listen(self._interceptor.on_event)
            if self._steps:
                self._scenario.evidence.attach("Timeline", timeline_chart.draw(self._steps, self.requests()), Media.SVG)
            self.monitor.finish(failed, pages)
        if not self._browser.devtools.connected:
            raise BrowserGone

    def _clean_up(self) -> None:
        is_reset = False
        try:
            if not (self._settings.fresh_browser or self._package.unresettable_features):
                with suppress(DevToolsError, BrowserGone, Error, TimeoutError):
                    if self._install_begun:
                        self._installed.uninstall()
                    self._browser.reset(self._interceptor.origins)
                    is_reset = True
        finally:
            if not is_reset:
                self._reusable_browser.discard()

    def _uncaught(self, source: str, text: str) -> None:
        if any(known in text for known in self._settings.ignore_errors):
            self.monitor.log(source, "ignored", text)
        else:
            self.monitor.uncaught(source, text)

    def _note_environment(self) -> None:
        package, note = self._package, self._scenario.evidence.note
        fresh = self._settings.fresh_browser or package.unresettable_features
        note("Extension browser", f"{self._browser.version}, {'new for' if fresh else 'reset after'} each scenario")
        note("Extension permissions", f"{', '.join(package.access) or 'none'} (the manifest's own; none added)")
        note("Extension toolbar button, popup and shortcuts", "the browser's real ones")
