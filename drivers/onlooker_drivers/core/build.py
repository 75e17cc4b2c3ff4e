"""Builds a product once a run, unless nothing has changed since its last build."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from onlooker_drivers.core import process_tree
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.processes import Process, child_environment
from onlooker_drivers.core.scenario_context import RunContext, ScenarioContext
from onlooker_drivers.core.settings import BuiltSection
from onlooker_drivers.core.source_files import BUILD_FOLDERS, FileStates, file_states, source_root
from onlooker_drivers.core.user_folders import CACHE
from onlooker_drivers.core.waiting import eventually

_CHANGING_VARIABLES = {process_tree.VARIABLE, "E2E_BUILD", "TMPDIR", "_", "PWD", "OLDPWD", "SHLVL"}


def ensure_built(scenario: ScenarioContext, section: BuiltSection, name: str) -> None:
    """Returns when the outputs are there. `name` is the section's name in the settings."""
    if section.build:
        scenario.shared.once(_built, scenario.run, section, name).wait()


class _Build:
    def wait(self) -> None:
        """Returns when the build has ended, as every call on a shared resource waits for its start."""


@contextmanager
def _built(run: RunContext, section: BuiltSection, name: str) -> Iterator[_Build]:
    lock = CACHE / "locks" / f"{sha256(f'{section.cwd} {name}'.encode()).hexdigest()[:16]}.lock"
    # A second run in the same project must not see half-written outputs.
    with FileLock(lock):
        if not section.outputs:
            _run_build(run, section, name)
        elif run.variables.get("E2E_BUILD") != "0" or _missing(section):
            _build_if_changed(run, section, name, lock.with_suffix(".built"))
    yield _Build()


def _build_if_changed(run: RunContext, section: BuiltSection, name: str, stamp: Path) -> None:
    """`stamp` holds a digest of all that the last good build may have read, and of what it wrote."""
    root = source_root(section.cwd, run.root)
    before = file_states(root)
    is_current = before is not None and stamp.exists() and stamp.read_text() == _digest(section, before)
    if is_current and not _missing(section) and run.variables.get("E2E_BUILD") != "1":
        return
    stamp.unlink(missing_ok=True)
    _run_build(run, section, name)
    if before is None or (after := file_states(root)) is None:
        return
    # Any other file that changed meanwhile may be an edit that the build came too early for.
    if all(_is_output(Path(path), section) for path, _ in before.items() ^ after.items()):
        stamp.write_text(_digest(section, after))


def _is_output(file: Path, section: BuiltSection) -> bool:
    in_a_build_folder = file.is_relative_to(section.cwd) and BUILD_FOLDERS & {*file.relative_to(section.cwd).parts}
    return bool(in_a_build_folder) or any(map(file.is_relative_to, section.outputs))


def _digest(section: BuiltSection, files: FileStates) -> str:
    variables = child_environment(section.env) | dict.fromkeys(_CHANGING_VARIABLES, "")
    sources = [item for item in files.items() if not item[0].lower().endswith(".feature")]
    return sha256(repr((section.build, sorted(variables.items()), sorted(sources))).encode()).hexdigest()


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
