"""One installation of the extension: its worker, its errors, and calls to its `chrome` APIs."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.extension.browser import BROWSER_ADVICE, ExtensionBrowser
from onlooker_drivers.extension.devtools import BROWSER_TIMEOUT, DevToolsError, Json
from onlooker_drivers.extension.devtools_targets import DevToolsTarget, describe_exception
from onlooker_drivers.extension.package import ExtensionPackage

_ANY_EXTENSION = "chrome-extension://"


class InstalledExtension:
    def __init__(
        self, browser: ExtensionBrowser, package: ExtensionPackage, uncaught: Callable[[str, str], None]
    ) -> None:
        """`uncaught` takes where an error was thrown, and its text."""
        self._browser = browser
        self.package = package
        self._uncaught = uncaught
        self._id = ""
        self._versions: dict[str, Json] = {}
        self._start_errors: list[str] = []
        self._hidden_page: DevToolsTarget | None = None

    @property
    def origin(self) -> str:
        """The extension's origin, or the prefix of any extension's while its id is not yet known."""
        return _ANY_EXTENSION + self._id

    def install(self) -> None:
        """Returns once the browser has said that it is loaded, and its worker is ready for events."""
        try:
            self._id = self._browser.devtools.call("Extensions.loadUnpacked", path=str(self.package.folder))["id"]
        except DevToolsError as refusal:
            lacks_it = any(words in str(refusal) for words in ("wasn't found", "not available", "Not allowed"))
            fix = BROWSER_ADVICE if lacks_it else "Correct the extension, or `path` in [extension]."
            raise SetupError(f"{self._browser.program} did not load the extension: {refusal}\n{fix}") from None
        if self.package.worker:
            self._await_worker()

    def check_still_enabled(self, timeout: float) -> None:
        """Raises ProductFault if the extension is gone and does not reload, as any absence would then hold."""

        def is_on() -> bool:
            extensions = self._browser.devtools.call("Extensions.getExtensions")["extensions"]
            return any(each["id"] == self._id and each["enabled"] for each in extensions)

        if self._id and not eventually(is_on, timeout=timeout, pause=self._browser.pause):
            raise ProductFault("The extension is no longer running: it crashed, or was turned off or removed.")

    def uninstall(self) -> None:
        if self._hidden_page:
            with suppress(DevToolsError):
                self._browser.devtools.call("Target.closeTarget", targetId=self._hidden_page.id)
        self._browser.devtools.call("Extensions.uninstall", id=self._id)

    def owns(self, frame_id: str) -> bool:
        """Whether that frame or worker is the extension's own."""
        target = self._browser.targets.get(frame_id)
        return bool(target and target.url.startswith(self.origin))

    def on_event(self, method: str, event: Json, session: str) -> None:
        match method:
            case "ServiceWorker.workerVersionUpdated":
                for version in event["versions"]:
                    # The last scenario's worker may still be on its way out.
                    if version["status"] != "redundant" or version["versionId"] in self._versions:
                        self._versions[version["versionId"]] = version
            case "ServiceWorker.workerErrorReported":
                error = event["errorMessage"]
                if "when fetching the script" in error["errorMessage"]:
                    self._start_errors.append("A file that it imports is missing from the build.")
                elif error["sourceURL"]:
                    self._start_errors.append(f"{error['errorMessage']} ({error['sourceURL']}:{error['lineNumber']})")
                else:
                    self._start_errors.append(error["errorMessage"])
            case "Runtime.exceptionThrown" if target := self._browser.targets.of_session(session):
                self._thrown(target, event["exceptionDetails"])

    def _thrown(self, target: DevToolsTarget, details: Json) -> None:
        origin = target.origins.get(details.get("executionContextId", 0), "")
        # A script that it puts in the page's own world has the page's origin, but is still on top of the stack.
        if origin.startswith(self.origin) or details.get("url", "").startswith(self.origin):
            own_page = target.url.startswith(self.origin)
            source = target.url.partition("?")[0].rpartition("/")[2] if own_page else "a content script"
            self._uncaught("the worker" if target.type == "service_worker" else source, describe_exception(details))

    def _version(self) -> Json:
        ours = [each for each in self._versions.copy().values() if each["scriptURL"].startswith(self.origin)]
        return ours[-1] if ours else {}

    def running_worker(self) -> DevToolsTarget | None:
        version = self._version()
        if version.get("status") != "activated" or version["runningStatus"] != "running":
            return None
        worker = self._browser.targets.get(version.get("targetId", ""))
        return worker if worker and worker.session and not worker.stopped else None

    def _await_worker(self) -> DevToolsTarget:
        def gave_up() -> bool:
            version = self._version()
            return version.get("status") == "redundant" or bool(
                self._start_errors and version.get("runningStatus") == "stopped" and version["status"] == "new"
            )

        pause = self._browser.pause
        if worker := eventually(
            self.running_worker, lambda found: found or gave_up(), timeout=BROWSER_TIMEOUT, pause=pause
        ):
            return worker
        raise ProductFault("\n".join([f"The worker {self.package.worker} did not start.", *self._start_errors[:5]]))

    def stop_worker(self) -> None:
        self.package.require_worker()
        if self._version().get("runningStatus") in ("stopping", "stopped"):
            return
        worker = self._await_worker()
        start_time = self._browser.targets.run(worker, "() => performance.timeOrigin")
        self._browser.devtools.call("ServiceWorker.stopAllWorkers", self._browser.hidden_page.session)

        def has_stopped() -> bool:
            # An event that was waiting may have started it again already.
            with suppress(DevToolsError):
                again = self.running_worker()
                return not again or self._browser.targets.run(again, "() => performance.timeOrigin") != start_time
            return True

        if not eventually(has_stopped, timeout=BROWSER_TIMEOUT, pause=self._browser.pause):
            raise SetupError("The browser did not stop the extension's worker.")

    def call_hook(self, name: str, timeout: float) -> None:
        self.package.require_worker()
        if not self.running_worker():
            session = self._browser.hidden_page.session
            self._browser.devtools.call("ServiceWorker.startWorker", session, scopeURL=f"{self.origin}/")
        worker, tab_id = self._await_worker(), self.run_on_tab("(tabId) => tabId")
        hook = f"globalThis{''.join(f'?.[{json.dumps(part)}]' for part in name.split('.'))}"
        if not self._browser.targets.run(worker, f"() => typeof {hook} === 'function'"):
            raise ProductFault(f'The worker has no global function "{name}". Is `path` in [extension] the test build?')
        try:
            self._browser.targets.run(worker, f"async (id) => {{ await {hook}(id) }}", tab_id, timeout=timeout)
        except (ProductFault, DevToolsError) as fault:
            raise ProductFault(f'The test hook "{name}" failed: {fault}') from None

    def run_on_tab(self, function: str) -> Any:
        """Runs a function with the id of the tab under test, which is the oldest and so has the lowest id."""
        return self.run(f"async () => ({function})(Math.min(...(await chrome.tabs.query({{}})).map((tab) => tab.id)))")

    def run(self, function: str, *arguments: object) -> Any:
        """Runs a function with the extension's permissions: in its worker if that runs, or else in a hidden page."""
        if worker := self.running_worker():
            with suppress(DevToolsError):
                return self._browser.targets.run(worker, function, *arguments)
        return self.run_in_a_page(function, *arguments)

    def run_in_a_page(self, function: str, *arguments: object) -> Any:
        if not (self._hidden_page and self._browser.targets.get(self._hidden_page.id)):
            page = self._hidden_page = self._browser.open_hidden(f"{self.origin}/manifest.json")
            eventually(lambda: self.origin in page.origins.values(), timeout=BROWSER_TIMEOUT, pause=self._browser.pause)
        return self._browser.targets.run(self._hidden_page, function, *arguments)

    @contextmanager
    def granting_active_tab(self) -> Iterator[None]:
        """Holds the worker back until the page has learnt that a gesture granted activeTab.

        Chromium tells the two separately. On a busy machine a worker that injects a script at once often comes first,
        and is refused.
        """
        call, worker = self._browser.devtools.call, self.running_worker()
        if not (worker and "activeTab" in self.package.permissions):
            yield
            return
        with suppress(DevToolsError):
            call("Debugger.enable", worker.session)
            call("Debugger.pause", worker.session)
        try:
            yield
            # The grant also goes through the network service; these calls queue behind it there.
            for _ in range(2):
                call("Storage.getCookies")
            self._browser.targets.sync(self._browser.main)
        finally:
            self._browser.devtools.post("Debugger.disable", worker.session)

    def click_toolbar_button(self) -> None:
        try:
            self._browser.devtools.call("Extensions.triggerAction", id=self._id, targetId=self._browser.tab_id)
        except DevToolsError as refusal:
            raise SetupError(f"The browser could not click the toolbar button: {refusal}\n{BROWSER_ADVICE}") from None
