"""Follows every page, frame and worker in the browser, and runs code in them."""

import asyncio
import json
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.extension.devtools import BROWSER_TIMEOUT, BrowserGone, DevTools, DevToolsError, Json
from onlooker_drivers.screen.timers import NOTE_TIMERS

_EXTENSION = "chrome-extension://"
_INJECTED_FUNCTION = re.compile(r"\(.*\)\(.*\)", re.DOTALL)
"""How `scripting.executeScript` writes out its `func` and `args`."""
_FOLLOWED = [{"type": kind} for kind in ("page", "other", "iframe", "webview", "background_page", "service_worker")]


@dataclass
class DevToolsTarget:
    """A page, frame or worker: what the DevTools protocol calls a target."""

    id: str
    type: str
    url: str
    title: str
    session: str = ""
    origins: dict[int, str] = field(default_factory=dict)
    """The origin of each JavaScript context. A content script has the extension's origin."""
    extension_contexts: set[int] = field(default_factory=set)
    unnamed_scripts: dict[str, tuple[int, list[Json]]] = field(default_factory=dict)
    """For each script with no address, its context and the stack of the code that made it."""
    stopped: bool = False
    """A worker that has stopped, or a page that has crashed, keeps its target."""


class DevToolsTargets:
    def __init__(self, devtools: DevTools) -> None:
        self._devtools = devtools
        self._by_id: dict[str, DevToolsTarget] = {}
        self._resuming: dict[str, asyncio.Task[None]] = {}
        self.last_change = 0.0
        self.last_closing = 0.0

    def follow(self) -> None:
        """Starts tracking targets, existing ones included. Their earlier console output and errors are replayed."""
        self._devtools.call("Target.setDiscoverTargets", discover=True, filter=_FOLLOWED)

    def all(self) -> list[DevToolsTarget]:
        return list(self._by_id.values())

    def get(self, target_id: str) -> DevToolsTarget | None:
        return self._by_id.get(target_id)

    def of_session(self, session: str) -> DevToolsTarget | None:
        return next((target for target in self.all() if target.session == session), None)

    def on_event(self, method: str, event: Json, session: str) -> None:
        match method:
            case "Target.targetCreated":
                info = event["targetInfo"]
                self._by_id[info["targetId"]] = DevToolsTarget(
                    info["targetId"], info["type"], info["url"], info["title"]
                )
                self._devtools.post("Target.attachToTarget", targetId=info["targetId"], flatten=True)
                self.last_change = time.monotonic()
            case "Target.targetInfoChanged" if target := self.get(event["targetInfo"]["targetId"]):
                target.type, target.url, target.title = (event["targetInfo"][key] for key in ("type", "url", "title"))
            case "Target.targetDestroyed":
                self._by_id.pop(event["targetId"], None)
                self.last_change = self.last_closing = time.monotonic()
            case "Target.attachedToTarget" if target := self.get(event["targetInfo"]["targetId"]):
                self._devtools.post("Runtime.enable", event["sessionId"])
                self._devtools.post("Network.enable", event["sessionId"], maxTotalBufferSize=0)
                if target.type == "service_worker":
                    self._devtools.post("Inspector.enable", event["sessionId"])
                else:
                    self._stop_before_extension_scripts(event["sessionId"])
                target.session = event["sessionId"]
            case "Target.targetCrashed" if target := self.get(event["targetId"]):
                self._stopped(target)
            # A popup reports this too, before it has loaded.
            case "Inspector.targetCrashed" if (target := self.of_session(session)) and target.type == "service_worker":
                self._stopped(target)
            case "Inspector.targetReloadedAfterCrash" if target := self.of_session(session):
                target.stopped = False
                self._devtools.post("Runtime.runIfWaitingForDebugger", session)
            case "Runtime.executionContextCreated" if target := self.of_session(session):
                target.origins[event["context"]["id"]] = event["context"]["origin"]
                if event["context"]["origin"].startswith(_EXTENSION) and _runs_the_product(event["context"]):
                    target.extension_contexts.add(context := event["context"]["id"])
                    self._devtools.post("Runtime.evaluate", session, expression=NOTE_TIMERS, contextId=context)
            case "Runtime.executionContextDestroyed" if target := self.of_session(session):
                target.extension_contexts.discard(event["executionContextId"])
            case "Runtime.executionContextsCleared" if target := self.of_session(session):
                target.extension_contexts.clear()
                target.unnamed_scripts.clear()
            case "Debugger.scriptParsed" if not event["url"] and (target := self.of_session(session)):
                made_by = event.get("stackTrace", {}).get("callFrames", [])[:1]
                target.unnamed_scripts[event["scriptId"]] = event["executionContextId"], made_by
            case "Debugger.paused" if (target := self.of_session(session)) and target.type != "service_worker":
                if event["reason"] == "instrumentation":
                    # No code can be run during this kind of pause, so it is turned into an ordinary one.
                    self._devtools.post("Debugger.pause", session)
                    self._devtools.post("Debugger.resume", session)
                else:
                    self._resuming[session] = asyncio.create_task(self._resume(session))

    async def _resume(self, session: str) -> None:
        """Chromium lets `Debugger.resume` overtake other calls, so the one that notes timers is waited for first."""
        with suppress(DevToolsError, BrowserGone):
            await self._devtools.ask("Runtime.getIsolateId", session, {})
        self._devtools.post("Debugger.resume", session)
        self._resuming.pop(session, None)

    def _stop_before_extension_scripts(self, session: str) -> None:
        """A content script's context is made just as it runs, so its first timers would otherwise be missed."""
        post = self._devtools.post
        post("Debugger.enable", session, maxScriptsCacheSize=0)
        post("Debugger.setBlackboxPatterns", session, patterns=[f"^(?!{_EXTENSION})"], skipAnonymous=True)
        post("Debugger.setInstrumentationBreakpoint", session, instrumentation="beforeScriptExecution")

    async def is_extension_script(self, frame: Json, session: str) -> bool:
        """Whether a frame of a call stack is the extension's code. Code from `eval` is its maker's."""
        target = self.of_session(session)
        if frame["url"] or not target or frame["scriptId"] not in target.unnamed_scripts:
            return bool(frame["url"].startswith(_EXTENSION))
        context, made_by = target.unnamed_scripts[frame["scriptId"]]
        if target.origins.get(context, "").startswith(_EXTENSION):
            return True
        if made_by:
            return await self.is_extension_script(made_by[0], session)
        # In the page's own world, the browser makes scripts for injected functions, javascript: links and timers.
        with suppress(DevToolsError, BrowserGone):
            script = await self._devtools.ask("Debugger.getScriptSource", session, {"scriptId": frame["scriptId"]})
            return bool(_INJECTED_FUNCTION.fullmatch(script["scriptSource"]))
        return False

    def holds_in_the_extension(self, expression: str) -> bool:
        """Whether a JavaScript expression is true in the extension's worker, a content script or one of its pages."""
        for target in self.all():
            for context in [] if target.stopped else target.extension_contexts.copy():
                with suppress(DevToolsError, TimeoutError):
                    found = self._devtools.call(
                        "Runtime.evaluate", target.session, expression=expression, contextId=context
                    )
                    if found["result"].get("value"):
                        return True
        return False

    def _stopped(self, target: DevToolsTarget) -> None:
        target.stopped = True
        self._devtools.fail_calls_to(target.session)

    def run(self, target: DevToolsTarget, function: str, *arguments: object, timeout: float = BROWSER_TIMEOUT) -> Any:
        """Calls a JavaScript function there, whatever its content security policy. In a page it counts as a gesture."""
        try:
            answer = self._devtools.call(
                "Runtime.evaluate",
                target.session,
                timeout=timeout,
                expression=f"({function})(...{json.dumps(arguments)})",
                awaitPromise=True,
                returnByValue=True,
                userGesture=True,
            )
        except TimeoutError:
            raise ProductFault(f"{target.url} did not answer within {timeout:g} s.") from None
        if details := answer.get("exceptionDetails"):
            raise ProductFault(describe_exception(details))
        return answer["result"].get("value")

    def sync(self, target: DevToolsTarget) -> None:
        """Waits until the target has finished its current task and its earlier events have arrived."""
        if target.stopped or not target.session:
            return
        with suppress(DevToolsError):
            try:
                self._devtools.call("Runtime.evaluate", target.session, expression="0")
            except TimeoutError:
                raise ProductFault(f"{target.url} has been frozen for {BROWSER_TIMEOUT} s.") from None


def _runs_the_product(context: Json) -> bool:
    return not context["name"].startswith(("__playwright", "onlooker"))


def describe_exception(details: Json) -> str:
    thrown = details.get("exception", {})
    if "preview" in thrown and thrown.get("subtype") != "error":
        return ", ".join(f"{each['name']}: {each.get('value')}" for each in thrown["preview"]["properties"])
    return str(thrown.get("description") or thrown.get("value") or details["text"])
