"""Builds a product once a run."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.processes import Process, child_environment
from onlooker_drivers.core.scenario_context import RunContext, ScenarioContext
from onlooker_drivers.core.settings import BuiltSection
from onlooker_drivers.core.user_folders import CACHE
from onlooker_drivers.core.waiting import eventually


def ensure_built(scenario: ScenarioContext, section: BuiltSection, name: str) -> None:
    """Returns when the outputs are there. `name` is the section's name in the settings."""
    if section.build:
        scenario.shared.once(_built, scenario.run, section, name).wait()


class _Build:
    def wait(self) -> None:
        """Returns when the build has ended, as every call on a shared resource waits for its start."""


@contextmanager
def _built(run: RunContext, section: BuiltSection, name: str) -> Iterator[_Build]:
    # A second run in the same project must not see half-written outputs.
    with FileLock(CACHE / "locks" / f"{sha256(f'{section.cwd} {name}'.encode()).hexdigest()[:16]}.lock"):
        if run.variables.get("E2E_BUILD") == "1" or not section.outputs or _missing(section):
            _run_build(run, section, name)
    yield _Build()


def _missing(section: BuiltSection) -> list[Path]:
    return [output for output in section.outputs if not output.exists()]


def _run_build(run: RunContext, section: BuiltSection, name: str) -> None:
    assert section.build
    env = child_environment(section.env)
    with Process(f"The {name} build", section.build, cwd=section.cwd, env=env, log=run.log(f"{name}-build")) as build:
        code = eventually(lambda: build.exit_code, lambda code: code is not None, timeout=section.build_timeout)
        if code is None:
            fix = f"Use a command that ends by itself, or raise `build_timeout` in [{name}]."
            raise SetupError(build.explain(f"did not end within {section.build_timeout:g} s", fix))
        if code:
            raise SetupError(build.explain(f"exited with code {code}", f"Fix the build, or `build` in [{name}]."))
        if missing := _missing(section):
            raise SetupError(build.explain(f"ended without writing {missing[0]}", f"Correct `outputs` in [{name}]."))
