"""What a main process has said of its own start and end. main_process_scripts/lifecycle.js writes it."""

from pathlib import Path

from pydantic import BaseModel


class Invocation(BaseModel):
    """How to start the app's own program, with no launcher and none of Onlooker's switches."""

    command: list[str]
    cwd: Path
    env: dict[str, str]


class QuitCall(BaseModel):
    call: str
    callers: list[str]
    """The lines of the stack that are the app's own. Electron's Quit menu item has none."""
    had_windows: bool

    def __str__(self) -> str:
        when = "" if self.had_windows else " when it showed no window"
        return "\n".join([f"It called {self.call}{when}", *self.callers[:3]])


class AppLifecycle(BaseModel):
    """It is empty for an app whose main process is out of reach."""

    started: Invocation | None = None
    relaunch: Invocation | None = None
    """What the app asked to have started once it has ended."""
    quit: QuitCall | None = None
    is_lock_refused: bool = False

    @classmethod
    def read(cls, file: Path) -> "AppLifecycle":
        return cls.model_validate_json(file.read_bytes()) if file.exists() else cls()
