"""Turns paths, lines, tags and names into scenarios."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from behave.configuration import Configuration
from behave.model import Feature, Scenario, ScenarioOutline

from onlooker.suite.parsing import FeatureFile, Mistake
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.text import did_you_mean

WHOLE_FILE = 0

_ADDED_BY_EDITORS = {".txt", ".text", ".rtf", ".doc", ".docx", ".odt", ".md", ".feature"}
_OPENS_AS_A_FEATURE = re.compile(rb"(\xef\xbb\xbf)?(\s*+[#@].*+\n)*+\s*Feature:")


def has_feature_suffix(path: Path) -> bool:
    return path.suffix.lower() == ".feature"


def _is_meant_as_a_feature(path: Path) -> bool:
    """Also true of a misnamed one. A file that was set aside, such as old.feature.bak, is not."""
    suffix = path.suffix.lower().strip()
    if suffix in _ADDED_BY_EDITORS and ".feature" in path.name.lower():
        return True
    if suffix[1:].isalpha() and get_close_matches(suffix, [".feature"], cutoff=0.8):
        return True
    if suffix in ("", ".txt", ".gherkin") and path.is_file():
        with suppress(OSError), path.open("rb") as file:
            return bool(_OPENS_AS_A_FEATURE.match(file.read(2000)))
    return False


def split_line(argument: str) -> tuple[Path, int]:
    found = re.fullmatch(r"(.+):(\d+)", argument.strip())
    return (Path(found[1]), int(found[2])) if found else (Path(argument), WHOLE_FILE)


def expand_lists(arguments: list[str]) -> Iterator[str]:
    """`@file` stands for the paths that it lists, as behave's rerun formatter writes them."""
    for argument in arguments:
        if argument.startswith("@") and (listing := Path(argument[1:])).is_file():
            lines = map(str.strip, listing.read_text(encoding="utf-8-sig").splitlines())
            yield from (str(listing.parent / line) for line in lines if line and not line.startswith("#"))
        else:
            yield argument


def wanted_lines(arguments: list[str]) -> dict[Path, set[int]]:
    """Each feature file, misnamed or not, that the arguments name, with the lines that they name in it."""
    wanted: dict[Path, set[int]] = {}
    names: dict[Path, Path] = {}
    for path, line in map(split_line, arguments):
        if path.is_dir():
            files = sorted(_features_in(path, set()))
            if not files:
                raise SetupError(f"There is no .feature file in {path}.")
        elif path.is_file() and _is_meant_as_a_feature(path):
            files = [path]
        else:
            known = [str(file) for file in Path("features").rglob("*.feature")]
            raise SetupError(f"{path} is not a feature file or a folder.{did_you_mean(str(path), known)}")
        for file in files:
            known_as = names.setdefault(file.resolve(), located(file))
            wanted.setdefault(known_as, set()).add(line)
    return wanted


def located(path: Path) -> Path:
    """The absolute path. Links in a relative one are not followed, so a linked feature finds the project's steps."""
    return path.resolve() if path.is_absolute() else Path(os.path.normpath(path.absolute()))


def _features_in(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Linked folders count, as in behave. Hidden files are the locks and leftovers of editors."""
    seen.add(folder.resolve())
    try:
        entries = sorted(entry for entry in folder.iterdir() if entry.is_dir() or not entry.name.startswith("."))
    except OSError as error:
        raise SetupError(f"{folder} cannot be read: {error.strerror}.") from None
    for entry in entries:
        if not entry.is_dir():
            yield from [entry] if _is_meant_as_a_feature(entry) else []
        elif entry.resolve() not in seen:
            yield from _features_in(entry, seen)


def scenarios_at(file: FeatureFile, line: int) -> list[Scenario]:
    """The scenarios of the feature, rule, scenario, outline or row that the line belongs to."""
    if line > len(file.lines):
        raise Mistake(file.path, line, f"There is no such line: the file has {len(file.lines)}.")
    items = file.feature.walk_scenarios(with_outlines=True, with_rules=True)
    items += [item for rule in file.feature.rules for item in rule.scenarios if isinstance(item, ScenarioOutline)]
    item = max((item for item in items if _first_line(item) <= line), key=_first_line, default=file.feature)
    if isinstance(item, ScenarioOutline):
        return list(item.scenarios)
    return [item] if isinstance(item, Scenario) else list(item.walk_scenarios())


def _first_line(item: Any) -> int:
    is_row = isinstance(item.parent, ScenarioOutline)
    return int(item.line if is_row else min([item.line, *(tag.line for tag in item.tags)]))


def why_nothing_matches(features: list[Feature], config: Configuration) -> str:
    scenarios = [scenario for feature in features for scenario in feature.walk_scenarios()]
    if not scenarios:
        return "The feature files hold no scenario."
    tags = sorted({f"@{tag}" for scenario in scenarios for tag in scenario.effective_tags})
    asked = re.findall(r"[^\s()@,~]+", " ".join(config.tags) if isinstance(config.tags, list) else config.tags)
    unknown = [f"@{word}" for word in asked if f"@{word}" not in tags and word not in ("and", "or", "not")]
    if unknown:
        return f"No scenario is selected: none has the tag {unknown[0]}.{did_you_mean(unknown[0], tags)}"
    if config.name and not any(config.name_re.search(scenario.name) for scenario in scenarios):
        hint = did_you_mean(config.name[0], [scenario.name for scenario in scenarios], 0.4)
        return f'No scenario is selected: no name matches "{config.name[0]}".{hint}'
    return "No scenario is selected: none fits these paths, tags and names together."
