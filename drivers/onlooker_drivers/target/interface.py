"""All that the rest of Onlooker knows of a kind of product.

Every command imports each target's `registration.py`, so that file imports its settings and driver only in methods.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Set
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from onlooker_drivers.core.diagnosis import Diagnosis
from onlooker_drivers.core.scenario_context import Driver, RunContext, ScenarioContext
from onlooker_drivers.target.product_folder import ProductFolder

if TYPE_CHECKING:
    from typer import Typer

    from onlooker_drivers.core.settings import CommandSection
    from onlooker_drivers.scripted_model.driver import ModelDriver
    from onlooker_drivers.services.driver import Services

S = TypeVar("S", bound="CommandSection")
D = TypeVar("D", bound=Driver)

Table = dict[str, Any]
"""A section of the settings, as TOML data."""
OpenRun = Callable[[], AbstractContextManager[RunContext]]
OpenProject = Callable[[int], AbstractContextManager[tuple[S, RunContext]]]
"""Gives a subcommand its target's settings and a run. The argument is the exit code on Ctrl-C or SIGTERM."""


@dataclass(frozen=True)
class Program:
    """A program or library that `doctor` looks for, and `setup` installs."""

    name: str
    packages: Mapping[str, list[str]]
    """By package manager: the sets of packages that provide it, best first."""
    purpose: str = ""
    library: str = ""
    """If it is a library of Linux, its file's name. A program is looked for on PATH."""


class Target(ABC, Generic[S, D]):
    """A kind of product, with its settings `S` and its driver `D`."""

    name: str
    """Its section in the settings and its subcommand. In capitals, it is also its `Need`."""
    title: str
    """Its heading in reports."""
    example_settings: str
    """The lines that `init` suggests when it recognises no product."""
    opening_step: str = ""
    """The step that puts it on screen. If there is one, its driver serves `world(context).screen`."""
    is_recognised_only_alone: bool = False
    """Other kinds of product have its marks too, so `init` takes it only where it finds none of them."""
    page_kinds: tuple[str, ...] = ("main window", "window")
    """If it has a screen, the surfaces that a sentence may end with, as values of `PageKind`."""
    live_service: str = ""
    """What `--live` makes it use, for the command's help."""
    needs: tuple[str, ...] = ()
    """The names that it adds to `Need`, besides its own."""
    tags: ClassVar[Mapping[str, str]] = {}
    """Tags that give a scenario one of those needs."""
    exclusive_need: str = ""
    """The one of those needs that keeps all its other scenarios from running meanwhile."""
    restart_needs: tuple[str, ...] = ()
    """A scenario with all these needs may restart the product, so it waits until no late fault is still watched for."""

    @abstractmethod
    def settings_type(self) -> type[S]:
        """Imports and returns the model of its section."""

    @abstractmethod
    def driver_type(self) -> Callable[..., D]:
        """Imports and returns its driver's class. The runner calls this before it forks workers."""

    def new_driver(self, settings: S, scenario: ScenarioContext, services: "Services", model: "ModelDriver") -> D:
        return self.driver_type()(settings, scenario)

    def skip_reason(self, settings: S, needs: Set[str], run: RunContext) -> str | None:
        """Why a scenario with these needs is skipped, if it is. Only what the project declared may decide."""
        return None

    def concurrency(self, settings: S) -> int | None:
        """How many of its scenarios may run at once, if they mostly wait. With None, the cores limit them."""
        return None

    def has_a_shared_server(self, settings: S) -> bool:
        """Whether it starts a process that serves all its scenarios, besides what each has on screen."""
        return False

    def generated_paths(self, settings: S) -> Iterable[Path]:
        """What its build writes, which `--watch` ignores during a run."""
        return ()

    def programs(self) -> Iterable[Program]:
        """What it needs of this machine, besides a browser."""
        return ()

    def set_up(self, settings: S, say: Callable[[str], None]) -> None:
        """Installs for `setup` what the project needs of it that is no system package. May raise SetupError."""
        return

    def diagnose(self, settings: S | None, live: bool, open_run: OpenRun) -> Iterable[Diagnosis]:
        """Its own checks for `doctor`. `settings` is None in a project that has no section for it."""
        return ()

    def commands(self, open_project: OpenProject[S]) -> "Typer | None":
        """Its subcommands, under `onlooker NAME`."""
        return None

    @abstractmethod
    def recognise(self, folder: ProductFolder) -> Table | None:
        """The settings that `init` writes, if the folder holds such a product."""

    def starter_files(self, folder: ProductFolder, table: Table, features: str) -> dict[str, bytes]:
        """The other files that `init` writes, by path. `features` is that folder's path, with its closing slash."""
        return {f"{features}{self.name}.feature": self.template(f"{self.name}.feature")}

    def template(self, name: str) -> bytes:
        """A file from `templates/`, beside its registration."""
        return (files(self.__module__.rpartition(".")[0]) / "templates" / name).read_bytes()
