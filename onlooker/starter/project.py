"""Writes a project's first files, and never over one that is there."""

import json
import shlex
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent
from typing import Any

from onlooker.runner import RUNNER
from onlooker.settings import find_settings
from onlooker.targets import TARGETS
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.target.interface import Table, Target
from onlooker_drivers.target.product_folder import ProductFolder

_HERE = Path(__file__).parent
# A wheel carries the catalog inside this package; a checkout has it at its root.
_CATALOG = _HERE / "catalog" if (_HERE / "catalog").is_dir() else _HERE.parents[1]
_NOT_COPIED = {"node_modules", "dist", "__pycache__", "package-lock.json"}
_BEHAVE_SETTINGS = {
    "behave.ini": "[behave",
    ".behaverc": "[behave",
    "setup.cfg": "[behave",
    "tox.ini": "[behave",
    "pyproject.toml": "[tool.behave",
}


def start_project(root: Path, *, samples: bool, github: bool) -> Iterator[str]:
    """Writes the files, and yields the lines to print."""
    existing = find_settings(root)
    has_settings = existing is not None and existing.parent == root
    base = _behave_base(root)
    features = f"{base}features/" if not base or (root / base / "features").is_dir() else base
    files, advice = _behave_files(root, base, features)
    if samples:
        if has_settings and existing and existing.read_bytes() != (_CATALOG / "onlooker.toml").read_bytes():
            raise SetupError(f"The samples need their own settings, and {existing} is there. Use an empty folder.")
        files |= _catalog_files()
    elif not has_settings:
        folder = ProductFolder(root)
        tables = {target: table for target in TARGETS if (table := target.recognise(folder))}
        tables = {target: table for target, table in tables.items() if not target.is_recognised_only_alone} or tables
        yield from (f"Found: {target.title}" for target in tables)
        files["onlooker.toml"] = (_settings(tables) if tables else _example_settings()).encode()
        for target, table in (tables or {TARGETS[0]: {}}).items():
            files |= target.starter_files(folder, table, features)
        advice.append("Check onlooker.toml." if tables else "No product was recognised: fill in onlooker.toml.")
    if github:
        files[".github/workflows/onlooker.yml"] = (_HERE / "templates" / "workflow.yml").read_bytes()
        advice.append("In .github/workflows/onlooker.yml, say how Onlooker and your product are installed.")
    yield from _write(root, files)
    yield from [
        "",
        *advice,
        "Then: onlooker setup && onlooker run" if advice else "Next: onlooker setup && onlooker run",
    ]


def _write(root: Path, files: dict[str, bytes]) -> Iterator[str]:
    reported = set()
    for name, body in files.items():
        path = root / name
        is_new = not path.exists()
        if is_new:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(body)
            except OSError as error:
                raise SetupError(f"{path} could not be written: {error.strerror}.") from None
        parts = name.split("/")
        shown = "/".join(parts[:2]) + "/" if len(parts) > 2 and parts[0] in ("samples", "features") else name
        if (line := f"Wrote {shown}" if is_new else f"Kept  {shown}") not in reported:
            reported.add(line)
            yield line


def _behave_base(root: Path) -> str:
    """The folder that holds the steps, as the start of a path. A new project has them at its root."""
    if (root / "features" / "steps").is_dir() or (root / "features" / "environment.py").exists():
        return "features/"
    for pattern in ("steps", "*/steps", "*/*/steps", "*/*/*/steps"):
        for steps in sorted(root.glob(pattern)):
            above = steps.parent.relative_to(root).parts
            is_ours = not any(name in _NOT_COPIED or name.startswith(".") for name in above)
            if is_ours and any(steps.glob("*.py")) and any(steps.parent.rglob("*.feature")):
                return "".join(f"{name}/" for name in above)
    return ""


def _behave_files(root: Path, base: str, features: str) -> tuple[dict[str, bytes], list[str]]:
    """The files that connect behave to Onlooker, and advice to print. An existing project keeps its layout."""
    steps = list((root / base / "steps").glob("*.py"))
    files = {f"{base}environment.py": b"from onlooker.hooks import before_all  # noqa: F401\n"}
    if not any(b"import onlooker_steps" in file.read_bytes() for file in steps):
        name = "onlooker_library.py" if steps else "library.py"
        files[f"{base}steps/{name}"] = b"import onlooker_steps  # noqa: F401\n"
    texts = {name: (root / name).read_text("utf-8", "replace") for name in _BEHAVE_SETTINGS if (root / name).is_file()}
    theirs = [name for name, text in texts.items() if _BEHAVE_SETTINGS[name] in text]
    if any(RUNNER in text for text in texts.values()):
        return files, []
    if not theirs:
        parallel = "" if steps else "# As many scenarios at once as the machine and the product allow.\njobs = 0\n"
        settings = f"[behave]\npaths = {features.rstrip('/')}\nrunner = {RUNNER}\n{parallel}"
        return files | {"behave.ini": settings.encode()}, []
    if theirs == ["behave.ini"]:
        return files | {".behaverc": f"[behave]\nrunner = {RUNNER}\n".encode()}, []
    # A file of ours would rank above theirs, and behave would drop their userdata.
    line = f'runner = "{RUNNER}"' if theirs[0].endswith(".toml") else f"runner = {RUNNER}"
    return files, [f"For bare `behave`, add this line to its settings in {theirs[0]}: {line}"]


def _catalog_files() -> dict[str, bytes]:
    found = [
        _CATALOG / "onlooker.toml",
        *(file for top in ("features", "samples") for file in (_CATALOG / top).rglob("*")),
    ]
    names = sorted(file.relative_to(_CATALOG) for file in found if file.is_file())
    return {name.as_posix(): (_CATALOG / name).read_bytes() for name in names if not _NOT_COPIED & set(name.parts)}


def _settings(tables: dict[Target[Any, Any], Table]) -> str:
    sections = ["\n".join([f"[{target.name}]", *map(_setting, table.items())]) for target, table in tables.items()]
    return "# Paths are relative to this file.\n\n" + "\n\n".join(sections) + "\n"


def _example_settings() -> str:
    sections = "\n".join(indent(f"[{target.name}]\n{target.example_settings}\n", "# ") for target in TARGETS)
    return f"# Remove the # from the section for your product. Paths are relative to this file.\n\n{sections}"


def _setting(item: tuple[str, object]) -> str:
    name, value = item
    if isinstance(value, dict):
        return f"{name} = {{ {', '.join(map(_setting, value.items()))} }}"
    if name in ("command", "build") and isinstance(value, list):
        value = shlex.join(value).replace("'{python}'", "{python}")
    return f"{name} = {json.dumps(value, ensure_ascii=False)}"
