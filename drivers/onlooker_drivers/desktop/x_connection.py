"""Connects to a virtual display by the same socket as the app."""

import socket
from typing import Any
from unittest.mock import patch

from Xlib.display import Display


def connect(name: str) -> Any:
    """Xlib would prefer the socket's file, which may be another server's where containers share /tmp.

    Xvfb picks its number by the abstract socket, so only that one is sure to be its own.
    """
    abstract = socket.socket(socket.AF_UNIX)
    abstract.connect(f"\0/tmp/.X11-unix/X{name.removeprefix(':')}")
    with patch("Xlib.support.connect.get_socket", return_value=abstract):
        display: Any = Display(name)
    # A window may be gone by the time that a request about it arrives.
    display.set_error_handler(lambda *_: None)
    return display
