"""Uses a Chrome extension as a person does, in a real browser."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from playwright.sync_api import Error, Page

from onlooker_drivers.browser.launch import playwright
from onlooker_drivers.core.build import ensure_built
from onlooker_drivers.core.evidence import Media
from onlooker_drivers.core.scenario_context import Driver, ScenarioContext
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.extension import reading, timeline
from onlooker_drivers.extension.controls import Controls
from onlooker_drivers.extension.devtools import BrowserGone, Refused
from onlooker_drivers.extension.installed import Installed
from onlooker_drivers.extension.live_browser import BrowserKeeper
from onlooker_drivers.extension.observations import Highlights, Mentions, Outlines, Request, Storage, Trouble
from onlooker_drivers.extension.package import opened_package
from onlooker_drivers.extension.pages import served_pages
from onlooker_drivers.extension.patience import Patience
from onlooker_drivers.extension.settings import ExtensionSettings
from onlooker_drivers.extension.traffic import Traffic, origin_of
from onlooker_drivers.extension.views import Views
from onlooker_drivers.screen.recorder import Recorder
from onlooker_drivers.screen.surfaces import Place
from onlooker_drivers.services.driver import Services

T = TypeVar("T")

_WELCOME = 0.3
"""The quiet that shows an extension to be done with what it does on being installed."""
_CLOSING_PICTURES = 6


class ExtensionDriver(Driver):
    def __init__(self, settings: ExtensionSettings, scenario: ScenarioContext, services: Services) -> None:
        self._step_began = time.monotonic()
        self._settings = settings
        self._scenario = scenario
        ensure_built(scenario, settings, "extension")
        self._package = scenario.worker.once(opened_package, settings.path, "path", scenario.run.scratch)
        self._pages = scenario.worker.once(served_pages, settings.pages)
        backends: dict[str, str] = {}
        for service, ready_url in services.wait_until_ready("extension"):
            origin = origin_of(ready_url)
            backends |= {origin: origin, service.stands_in_for or origin: origin}

        # Playwright is asked for first, so that it ends after the browser.
        launcher = scenario.worker.once(playwright)
        self._keeper = scenario.worker.once(BrowserKeeper, scenario.run, settings.switches)
        self._browser = browser = self._keeper.browser(launcher)
        scenario.cleanups.callback(self._clear_up)
        self.recorder = Recorder(scenario, is_ours=lambda _: False)
        self._installed = Installed(browser, self._package, self._uncaught)
        self._traffic = Traffic(browser.devtools, backends, self._pages.saved_copy, self._installed.is_caller)
        self._patience = Patience(browser, self._traffic, settings, scenario.run.step_timeout)
        self._views = Views(browser, self._package.options_page, scenario.run.step_timeout)
        self._install_begun = False
        self._steps: list[timeline.Span] = []
        self._only_looked = False
        self._highlights: Highlights | None = None
        self._highlights_last_step: Highlights | None = None
        browser.listen(self._installed.on_event, self._traffic.on_event)
        self.recorder.watch(browser.context)

    def install(self) -> Installed:
        """Done when first needed, so that a scenario can set the backend's state before that."""
        if not self._browser.devtools.connected:
            raise BrowserGone
        if not self._install_begun:
            self._install_begun = True
            self._installed.install()
            self._patience.stir()
            self._state_the_facts()
            # A welcome tab that came later would take the toolbar button's tab, and close the popup.
            if self._package.worker and self._installed.run("() => chrome.runtime.onInstalled.hasListeners()"):
                at_rest, timeout = self._patience.is_at_rest, self._scenario.run.step_timeout
                eventually(lambda: at_rest(_WELCOME), timeout=timeout, pause=self._browser.pause)
        return self._installed

    def page_at(self, place: Place) -> Page:
        self.install()
        return self._views.look_at(place)

    def settle(self) -> None:
        self._only_looked = True
        self._patience.settle()

    def busy(self) -> bool:
        return self._patience.is_waiting_for_backend()

    def soon(self, look: Callable[[], T], is_right: Callable[[T], object]) -> T:
        """The first thing seen that is right, or the last when time is up."""
        self.install()
        self._only_looked = True
        return self._patience.until(look, is_right)

    def at_rest(self, look: Callable[[], T], is_right: Callable[[T], object]) -> T:
        """For what may be right only because the extension has yet to react: it has to be right once it has."""
        seen = self.soon(look, is_right)
        if is_right(seen):
            self.settle()
            return look()
        return seen

    @property
    def controls(self) -> Controls:
        return Controls(self._browser, self.install(), self._views, self._pages, self._scenario)

    def call_hook(self, name: str) -> None:
        self.controls.call_hook(name, self._settings.backend_timeout)

    def stop_worker(self) -> None:
        self.install().stop_worker()

    def store(self, area: str, key: str, value: object) -> None:
        self._package.need_permission("storage")
        self.install().run("(area, items) => chrome.storage[area].set(items)", area, {key: value})

    def make_backend(self, trouble: Trouble | None) -> None:
        self._traffic.set_trouble(trouble)

    def highlights(self) -> Highlights:
        self._highlights = reading.highlights(self.page_at(Place()), self._settings.marks)
        # A run of checks on the same highlights is one stage.
        if self._highlights == self._highlights_last_step:
            self._views.in_view = None
        return self._highlights

    def outlines(self) -> Outlines:
        self.settle()
        page, marks = self.page_at(Place()), self._settings.marks
        return Outlines(reading.outline(page, marks), reading.outline_without_extension(page, marks))

    def badge(self) -> str:
        self._package.need_toolbar_button()
        return str(self.install().run_on_tab("(tabId) => chrome.action.getBadgeText({ tabId })"))

    def storage(self) -> Storage:
        self._package.need_permission("storage")
        areas = ["local", "sync", "session"]
        values = self.install().run("(areas) => Promise.all(areas.map((area) => chrome.storage[area].get()))", areas)
        return dict(zip(areas, values, strict=True))

    def requests(self) -> tuple[Request, ...]:
        return self._traffic.requests()

    def other_tabs(self) -> tuple[str, ...]:
        return tuple(page.url for page in self._views.tabs() if page is not self._browser.page)

    def mentions_in_production(self, name: str) -> Mentions:
        production = self._package
        if path := self._settings.production_path:
            production = self._scenario.worker.once(opened_package, path, "production_path", self._scenario.run.scratch)
        return Mentions(len(production.code_files), tuple(production.files_that_mention(name)))

    def after_step(self, step: str, failed: bool) -> None:
        self._steps.append(timeline.step_span(step, self._step_began, time.monotonic(), failed))
        if not self._only_looked:
            self._patience.stir()
        if self._views.in_view and not failed:
            self.recorder.stage(step, self._views.in_view)
        self._highlights_last_step, self._highlights = self._highlights, None
        self._views.in_view, self._only_looked, self._step_began = None, False, time.monotonic()

    def finish(self, failed: bool) -> None:
        pages = []
        try:
            # An error thrown during the last step may still be on its way.
            for target in [] if failed else self._browser.targets.all():
                self._browser.targets.catch_up(target)
            self._installed.check_still_on(self._scenario.run.step_timeout)
            if failed or self.recorder.has_faults:
                pages = self._views.visible()[:_CLOSING_PICTURES]
        finally:
            self._browser.listen(self._traffic.on_event)
            if self._steps:
                self._scenario.evidence.attach("Timeline", timeline.draw(self._steps, self.requests()), Media.SVG)
            self.recorder.finish(failed, pages)
        if not self._browser.devtools.connected:
            raise BrowserGone

    def _clear_up(self) -> None:
        is_reset = False
        try:
            if not (self._settings.fresh_browser or self._package.outlives_a_reset):
                with suppress(Refused, BrowserGone, Error, TimeoutError):
                    if self._install_begun:
                        self._installed.uninstall()
                    self._browser.reset(self._traffic.origins)
                    is_reset = True
        finally:
            if not is_reset:
                self._keeper.discard()

    def _uncaught(self, source: str, text: str) -> None:
        if any(known in text for known in self._settings.ignore_errors):
            self.recorder.log(source, "ignored", text)
        else:
            self.recorder.uncaught(source, text)

    def _state_the_facts(self) -> None:
        package, note = self._package, self._scenario.evidence.note
        fresh = self._settings.fresh_browser or package.outlives_a_reset
        note("Extension browser", f"{self._browser.version}, {'new for' if fresh else 'reset after'} each scenario")
        note("Extension permissions", f"{', '.join(package.access) or 'none'} (the manifest's own; none added)")
        note("Extension toolbar button, popup and shortcuts", "the browser's real ones")
