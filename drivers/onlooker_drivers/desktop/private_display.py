"""The keyboard, windows and clipboard of the Xvfb display that one scenario has to itself."""

import select
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any

from Xlib import XK, X, error
from Xlib.protocol.event import ClientMessage

from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.desktop.window_manager import WindowManager
from onlooker_drivers.desktop.x_connection import connect

XK.load_keysym_group("xf86")
_ANY_WINDOW_MANAGER = X.SubstructureNotifyMask | X.SubstructureRedirectMask


class PrivateDisplay(ExitStack):
    def __init__(self, name: str, timeout: float) -> None:
        super().__init__()
        self._timeout = timeout
        self.enter_context(WindowManager(name))
        self._display = connect(name)
        self.callback(self._disconnect)
        self._root = self._display.screen().root
        self._root.change_attributes(event_mask=X.SubstructureNotifyMask)
        self._atom = self._display.get_atom

    def _disconnect(self) -> None:
        with suppress(error.ConnectionClosedError, OSError):
            self._display.close()

    def titles(self) -> dict[int, str]:
        """The title of each window that is on the display, from the back to the front."""
        titles = {}
        for window in self._root.query_tree().children:
            with suppress(error.XError):
                attributes = window.get_attributes()
                if attributes.map_state == X.IsViewable and not attributes.override_redirect:
                    titles[window.id] = window.get_full_text_property(self._atom("_NET_WM_NAME")) or ""
        return titles

    def activate(self, window: int) -> None:
        """Gives the window the focus, and returns when the app knows."""
        self._send(self._root, window, "_NET_ACTIVE_WINDOW", [2, X.CurrentTime], _ANY_WINDOW_MANAGER)
        deadline = time.monotonic() + self._timeout
        while getattr(self._display.get_input_focus().focus, "id", None) != window and window in self.titles():
            if time.monotonic() > deadline:
                raise ProductFault("The app keeps taking the focus away from the window.")
            time.sleep(0.005)
        self._wait_for_app(window)

    def ask_to_close(self, window: int) -> None:
        """What the window's close button does."""
        self._send(self._window(window), window, "WM_PROTOCOLS", [self._atom("WM_DELETE_WINDOW"), X.CurrentTime])
        self._wait_for_app(window)

    def press(self, keysyms: Sequence[str], window: int | None) -> None:
        """Presses the keys together, and returns when the app that owns the window has taken them."""
        codes = list(dict.fromkeys(code for name in keysyms for code in self._keycodes(name)))
        for kind, order in ((X.KeyPress, codes), (X.KeyRelease, codes[::-1])):
            for code in order:
                self._display.xtest_fake_input(kind, code)
        self._display.sync()
        if window:
            self._wait_for_app(window)

    def _keycodes(self, name: str) -> list[int]:
        keysym = ord(name) if len(name) == 1 else XK.string_to_keysym(name)
        for code, level in self._display.keysym_to_keycodes(keysym) if keysym else []:
            # Some signs are also on keys that an American keyboard lacks.
            if level < 2 and (len(name) > 1 or code <= 65):
                return [*(self._keycodes("Shift_L") if level else []), code]
        raise SetupError(f'The keyboard has no key "{name}". Write keys as "Enter", "Escape" or "Control+K".')

    def clipboard(self) -> str:
        """Its text, asked for as another program would."""
        target, place = self._atom("UTF8_STRING"), self._atom("ONLOOKER_CLIPBOARD")
        reader = self._root.create_window(0, 0, 1, 1, 0, X.CopyFromParent, event_mask=X.PropertyChangeMask)

        def take() -> Any:
            found = reader.get_full_property(place, X.AnyPropertyType)
            reader.delete_property(place)
            return found

        def is_next_part(event: Any) -> bool:
            return bool(event.type == X.PropertyNotify and event.state == X.PropertyNewValue)

        reader.convert_selection(self._atom("CLIPBOARD"), target, place, X.CurrentTime)
        self._wait(lambda event: event.type == X.SelectionNotify and event.requestor == reader)
        found = take()
        parts = [found.value] if found and found.format == 8 else []
        # A long text comes in parts, and an empty one ends it.
        if found and found.property_type == self._atom("INCR"):
            while self._wait(is_next_part) and (part := take().value):
                parts.append(part)
        reader.destroy()
        return b"".join(parts).decode(errors="replace")

    def _wait_for_app(self, window: int) -> None:
        """An app answers a ping once it has handled all the events before it."""
        ping = self._atom("_NET_WM_PING")
        while self._display.pending_events():
            self._display.next_event()
        self._send(self._window(window), window, "WM_PROTOCOLS", [ping, X.CurrentTime, window])
        self._wait(
            lambda event: event.type == X.ClientMessage and event.data[1][0] == ping,
            is_moot=lambda: window not in self.titles(),
        )

    def _wait(self, is_awaited: Callable[[Any], object], is_moot: Callable[[], bool] = lambda: False) -> bool:
        deadline = time.monotonic() + self._timeout
        while not is_moot():
            self._display.flush()
            while self._display.pending_events():
                if is_awaited(self._display.next_event()):
                    return True
            if time.monotonic() > deadline:
                raise ProductFault(f"The app's main process gave no answer for {self._timeout:g} s.")
            select.select([self._display], [], [], 0.05)
        return False

    def _window(self, window: int) -> Any:
        return self._display.create_resource_object("window", window)

    def _send(self, to: Any, window: int, kind: str, values: list[int], mask: int = 0) -> None:
        data = (32, [*values, 0, 0, 0][:5])
        to.send_event(ClientMessage(window=window, client_type=self._atom(kind), data=data), mask)
        self._display.flush()
