"""Installs programs with the system's package manager."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.target.interface import Program

Say = Callable[[str], None]


@dataclass(frozen=True)
class _PackageManager:
    name: str
    install: str
    refresh: str = ""
    as_root: bool = True


_MANAGERS = [
    _PackageManager("apt-get", "install -y -qq", "update -qq"),
    _PackageManager("dnf", "install -y -q"),
    _PackageManager("zypper", "--non-interactive install"),
    _PackageManager("pacman", "-S --noconfirm"),
    _PackageManager("brew", "install --cask", as_root=False),
]


def locate(program: Program) -> str | None:
    """Where it is installed, if it is."""
    if not program.library:
        return shutil.which(program.name)
    if not (ldconfig := shutil.which("ldconfig") or shutil.which("ldconfig", path="/sbin:/usr/sbin")):
        return "not checked, as this system has no ldconfig"
    listing = subprocess.run([ldconfig, "-p"], capture_output=True, text=True, errors="replace", check=False).stdout
    return next((line.split()[-1] for line in listing.splitlines() if line.split()[:1] == [program.library]), None)


def install_program(program: Program, say: Say) -> None:
    name = f"{program.name} library" if program.library else program.name.lower()
    manager = next((each for each in _MANAGERS if each.name in program.packages and shutil.which(each.name)), None)
    if manager is None:
        raise SetupError(f"No package manager that Onlooker knows was found. Install the {name} by hand.")
    prefix = "sudo " if manager.as_root and os.geteuid() != 0 else ""
    if manager.refresh:
        run_installer(shlex.split(f"{prefix}{manager.name} {manager.refresh}"), say)
    for packages in program.packages[manager.name]:
        command = f"{prefix}{manager.name} {manager.install} {packages}"
        if (problem := run_installer(shlex.split(command), say)) is None:
            return
    raise SetupError(
        f"The {name} could not be installed:\n{problem}\nRun this with the rights that it needs: {command}"
    )


def run_installer(command: list[str], say: Say) -> str | None:
    """Says what it runs, and returns the end of the output if that fails."""
    say(f"Running: {shlex.join(command)}")
    env = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    try:
        done = subprocess.run(command, env=env, capture_output=True, text=True, errors="replace", check=False)
    except OSError as error:
        return f"{command[0]}: {error.strerror}"
    return (done.stdout + done.stderr).strip()[-1500:] if done.returncode else None
