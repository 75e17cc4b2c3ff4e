"""replay.html: one offline file that plays every version of every reply."""

import gzip
import json
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

from onlooker.report.allure_results import attempt_id
from onlooker.report.folder import ResultsFolder, stored_file
from onlooker.report.record import FAULTS, Report, ScenarioResult, headline, title
from onlooker_drivers.core.errors import SetupError

_NAME = "replay.html"
_SOURCES = Path(__file__).with_name("replay")


def write_replay_page(folder: ResultsFolder, report: Report) -> Path | None:
    """Writes nothing if no scenario recorded a reply."""
    if not any(map(_has_replay, report["scenarios"])):
        return None
    # A failure with nothing to play is listed too, so that the list never looks better than the run.
    entries = [entry for entry in report["scenarios"] if _has_replay(entry) or entry["status"] in FAULTS]
    entries.sort(key=_rank)
    styles: dict[str, int] = {}
    scenarios = [_listed(entry, folder.path, styles) for entry in entries]
    data = {
        "headline": headline(report),
        "unlisted": len(report["scenarios"]) - len(entries),
        "styles": list(styles),
        "scenarios": scenarios,
    }
    places_of = files("onlooker_drivers.reply").joinpath("places_of_words.js").read_text(encoding="utf-8")
    modules = map(_source, ("recording.js", "stage.js", "player.js", "scenarios.js"))
    script = "\n".join([f"const placesOf = ({places_of});", *modules])
    filling = {
        "hash": b64encode(sha256(script.encode()).digest()).decode(),
        "style": _source("page.css"),
        "script": script,
        "data": json.dumps(data).replace("<", r"\u003c"),
    }
    if folder.path / _NAME in folder.own_files():
        (folder.path / _NAME).unlink()
    return folder.write(_NAME, _source("page.html").format_map(filling))


def link_from_report(page: Path, report: Report) -> bytes:
    """HTML for report.html: a link that leads to the open scenario's replay. Allure's own links must be absolute."""
    ids = [attempt_id(each) for entry in report["scenarios"] for each in entry["attempts"] if each.get("replays")]
    return _source("link.html").replace("{page}", page.name).replace("{ids}", json.dumps(ids)).encode()


def _source(name: str) -> str:
    return (_SOURCES / name).read_text(encoding="utf-8")


def _has_replay(entry: ScenarioResult) -> bool:
    return any(attempt.get("replays") for attempt in entry["attempts"])


def _rank(entry: ScenarioResult) -> tuple[bool, bool, bool, bool]:
    return entry["status"] not in FAULTS, not _has_replay(entry), entry["status"] != "failed", not entry["flaky"]


def _listed(entry: ScenarioResult, folder: Path, styles: dict[str, int]) -> dict[str, Any]:
    """What the list needs, and the rest packed, so that the page unpacks only the scenario that is picked."""
    attempts = [
        {
            "status": attempt["status"],
            "message": attempt["message"],
            "steps": attempt["steps"],
            "replays": [_read_replay(folder, name, styles) for name in attempt.get("replays", [])],
        }
        for attempt in entry["attempts"]
    ]
    return {
        "name": title(entry),
        "feature": entry["feature"],
        "location": entry["location"],
        "status": "flaky" if entry["flaky"] else entry["status"],
        "ids": [attempt_id(attempt) for attempt in entry["attempts"]],
        "packed": b64encode(gzip.compress(json.dumps(attempts, separators=(",", ":")).encode(), 6, mtime=0)).decode(),
    }


def _read_replay(folder: Path, name: str, styles: dict[str, int]) -> dict[str, Any]:
    try:
        replay: dict[str, Any] = json.loads(stored_file(folder, name).read_bytes())
        return replay | {"style": styles.setdefault(replay["style"], len(styles))}
    except (ValueError, KeyError, TypeError):
        raise SetupError(f"{folder} is not whole: {name} is cut short.") from None
