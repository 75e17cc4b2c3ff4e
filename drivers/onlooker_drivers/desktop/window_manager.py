"""The least of a window manager, for Xvfb. Without one no window gets the focus, minimises or maximises."""

import threading
from contextlib import AbstractContextManager, suppress
from typing import Any

from Xlib import X, Xatom, Xutil, error

from onlooker_drivers.desktop.x_connection import connect

_HIDDEN = "_NET_WM_STATE_HIDDEN"
_FILLING = {"_NET_WM_STATE_MAXIMIZED_VERT", "_NET_WM_STATE_MAXIMIZED_HORZ", "_NET_WM_STATE_FULLSCREEN"}
_SUPPORTED = ["_NET_ACTIVE_WINDOW", "_NET_WM_STATE", _HIDDEN, *_FILLING]
_REMOVE, _ADD = 0, 1


class WindowManager(AbstractContextManager["WindowManager"]):
    """It draws no frames and holds up no request: it only answers what windows ask of it, on a thread of its own."""

    def __init__(self, display_name: str) -> None:
        self._display = connect(display_name)
        self._root = self._display.screen().root
        self._atom = self._display.get_atom
        self._by_focus: list[Any] = []
        self._usual_places: dict[int, dict[str, int]] = {}
        self._own = self._root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        for window in (self._own, self._root):
            window.change_property(self._atom("_NET_SUPPORTING_WM_CHECK"), Xatom.WINDOW, 32, [self._own.id])
        self._own.change_property(self._atom("_NET_WM_NAME"), self._atom("UTF8_STRING"), 8, b"Onlooker")
        self._root.change_property(self._atom("_NET_SUPPORTED"), Xatom.ATOM, 32, list(map(self._atom, _SUPPORTED)))
        self._root.change_attributes(event_mask=X.SubstructureNotifyMask)
        # In the middle of the screen, the pointer would hover over whatever opens there.
        self._root.warp_pointer(self._display.screen().width_in_pixels, self._display.screen().height_in_pixels)
        self._focus_latest()
        self._display.sync()
        self._display_name = display_name
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        with suppress(error.DisplayError, error.ConnectionClosedError, OSError):
            other = connect(self._display_name)
            other.create_resource_object("window", self._own.id).destroy()
            other.sync()
            other.close()
        self._thread.join(5)

    def _run(self) -> None:
        with suppress(error.ConnectionClosedError, OSError):
            while not ((event := self._display.next_event()).type == X.DestroyNotify and event.window == self._own):
                with suppress(error.XError):
                    self._handle(event)
                self._display.flush()
            self._display.close()

    def _handle(self, event: Any) -> None:
        if event.type == X.MapNotify and not event.override:
            # A time of zero is how showInactive() asks not to be focused.
            time = event.window.get_full_property(self._atom("_NET_WM_USER_TIME"), X.AnyPropertyType)
            if time and not time.value[0]:
                self._by_focus.insert(0, event.window)
            else:
                self._activate(event.window)
        elif event.type in (X.UnmapNotify, X.DestroyNotify):
            self._withdraw(event.window)
        elif event.type == X.ClientMessage:
            self._answer(event.window, self._display.get_atom_name(event.client_type), event.data[1])

    def _answer(self, window: Any, request: str, values: Any) -> None:
        if request == "_NET_ACTIVE_WINDOW":
            self._activate(window)
        elif request == "WM_CHANGE_STATE" and values[0] == Xutil.IconicState:
            self._set_states(window, self._states(window) | {_HIDDEN})
            window.configure(stack_mode=X.Below)
            self._withdraw(window)
        elif request == "_NET_WM_STATE":
            states, named = self._states(window), {self._display.get_atom_name(atom) for atom in values[1:3] if atom}
            self._set_states(window, {_REMOVE: states - named, _ADD: states | named}.get(values[0], states ^ named))

    def _activate(self, window: Any) -> None:
        if window.get_attributes().map_state != X.IsViewable:
            return
        if _HIDDEN in (states := self._states(window)):
            self._set_states(window, states - {_HIDDEN})
        window.configure(stack_mode=X.Above)
        self._by_focus = [*(other for other in self._by_focus if other != window), window]
        self._focus_latest()

    def _withdraw(self, window: Any) -> None:
        if window in self._by_focus:
            self._by_focus.remove(window)
            self._focus_latest()

    def _focus_latest(self) -> None:
        # Global shortcuts work only while some window has the focus, so the root has it when no other does.
        window = self._by_focus[-1] if self._by_focus else self._root
        window.set_input_focus(X.RevertToParent, X.CurrentTime)
        self._root.change_property(self._atom("_NET_ACTIVE_WINDOW"), Xatom.WINDOW, 32, [window.id])

    def _states(self, window: Any) -> set[str]:
        found = window.get_full_property(self._atom("_NET_WM_STATE"), Xatom.ATOM)
        return set(map(self._display.get_atom_name, found.value)) if found else set()

    def _set_states(self, window: Any, states: set[str]) -> None:
        window.change_property(self._atom("_NET_WM_STATE"), Xatom.ATOM, 32, list(map(self._atom, states)))
        if states & _FILLING:
            self._usual_places.setdefault(window.id, _place_of(window))
            window.configure(**_place_of(self._root))
        elif usual := self._usual_places.pop(window.id, None):
            window.configure(**usual)


def _place_of(window: Any) -> dict[str, int]:
    geometry = window.get_geometry()
    return {name: getattr(geometry, name) for name in ("x", "y", "width", "height")}
