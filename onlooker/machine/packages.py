"""Installs programs with the system's package manager."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field

from onlooker_drivers.core.errors import SetupError

Say = Callable[[str], None]


@dataclass(frozen=True)
class Manager:
    install: str
    packages: dict[str, list[str]]
    """For each thing that we may want, the sets of packages that give it, best first."""
    refresh: str = ""
    as_root: bool = field(default=True, kw_only=True)


_DEBIAN_BROWSERS = ["chromium chromium-headless-shell fonts-noto-color-emoji", "chromium"]
_MANAGERS = [
    Manager("apt-get install -y -qq", {"browser": _DEBIAN_BROWSERS, "xvfb": ["xvfb"]}, "apt-get update -qq"),
    Manager("dnf install -y -q", {"browser": ["chromium"], "xvfb": ["xorg-x11-server-Xvfb"]}),
    Manager("zypper --non-interactive install", {"browser": ["chromium"], "xvfb": ["xorg-x11-server-Xvfb"]}),
    Manager("pacman -S --noconfirm", {"browser": ["chromium"], "xvfb": ["xorg-server-xvfb"]}),
    Manager("brew install --cask", {"browser": ["google-chrome"]}, as_root=False),
]


def install_package(thing: str, say: Say) -> None:
    manager = next(
        (each for each in _MANAGERS if thing in each.packages and shutil.which(each.install.split()[0])), None
    )
    if manager is None:
        raise SetupError(f"No package manager that Onlooker knows was found. Install the {thing} by hand.")
    prefix = "sudo " if manager.as_root and os.geteuid() != 0 else ""
    if manager.refresh:
        attempt(shlex.split(prefix + manager.refresh), say)
    for packages in manager.packages[thing]:
        command = f"{prefix}{manager.install} {packages}"
        if (problem := attempt(shlex.split(command), say)) is None:
            return
    raise SetupError(
        f"The {thing} could not be installed:\n{problem}\nRun this with the rights that it needs: {command}"
    )


def attempt(command: list[str], say: Say) -> str | None:
    """Says what it runs, and returns the end of the output if that fails."""
    say(f"Running: {shlex.join(command)}")
    env = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    try:
        done = subprocess.run(command, env=env, capture_output=True, text=True, errors="replace", check=False)
    except OSError as error:
        return f"{command[0]}: {error.strerror}"
    return (done.stdout + done.stderr).strip()[-1500:] if done.returncode else None
