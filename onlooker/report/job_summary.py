"""The summary that GitHub Actions shows on a job's page."""

import os
from contextlib import suppress
from html import escape
from pathlib import Path

from onlooker.report.record import FAULTS, Report, exit_code, headline, run_errors, title
from onlooker_drivers.core.text import shorten

# GitHub drops a summary of over 1 MiB.
_MOST_SHOWN = 50
_LONGEST_MESSAGE = 2000


def write_job_summary(report: Report) -> None:
    if not (target := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    shard = f" (shard {report['shard']['index']} of {report['shard']['total']})" if report["shard"] else ""
    parts = [f"### {'❌' if exit_code(report) else '✅'} Onlooker{shard}: {headline(report)}"]
    parts += [_preformatted(error) for error in run_errors(report)]
    notable = [entry for entry in report["scenarios"] if entry["status"] in FAULTS or entry["flaky"]]
    for entry in notable[:_MOST_SHOWN]:
        status, message = (
            ("flaky", entry["attempts"][0]["message"]) if entry["flaky"] else (entry["status"], entry["message"])
        )
        parts.append(f"<p><b>{status}</b> {escape(title(entry))} <code>{escape(entry['location'])}</code></p>")
        parts.append(_preformatted(message))
    if len(notable) > _MOST_SHOWN:
        parts.append(f"The report has {len(notable) - _MOST_SHOWN} more.")
    # The verdict stands without it, as in a container that was given the variable and not the file.
    with suppress(OSError), Path(target).open("a", encoding="utf-8") as summary:
        summary.write("\n\n".join(parts) + "\n\n")


def _preformatted(text: str) -> str:
    return f"<pre>{escape(shorten(text, _LONGEST_MESSAGE))}</pre>"
