"""Writes small projects and runs them through the real commands."""

import json
import os
import re
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path

from onlooker_drivers.core import process_tree

REPO = Path(__file__).parents[2]
BIN = Path(sys.executable).parent


@dataclass
class Finished:
    exit_code: int
    output: str
    results: Path
    survivors: list

    @cached_property
    def report(self):
        assert self.results and (self.results / "report.json").exists(), self.output
        return json.loads((self.results / "report.json").read_text())

    @property
    def scenarios(self):
        return self.report["scenarios"]

    @property
    def statuses(self):
        return {scenario["name"]: scenario["status"] for scenario in self.scenarios}

    def scenario(self, name):
        """Its entry in report.json: status, message, description, steps, samples, attachments and more."""
        [found] = [scenario for scenario in self.scenarios if scenario["name"] == name]
        return found

    def attachments(self, name):
        """The scenario's attachments, as paths by name."""
        return {each["name"]: self.results / each["path"] for each in self.scenario(name)["attachments"]}

    def assert_succeeded(self):
        """For a command that runs no scenario: exit 0 and no process left."""
        assert self.exit_code == 0, self.output
        assert not self.survivors

    def assert_passed(self, skipped=()):
        """Exit 0, no process left, at least one scenario passed, and none was skipped but those named."""
        self.assert_succeeded()
        assert {each["name"] for each in self.scenarios if each["status"] != "passed"} == set(skipped), self.output
        assert any(each["status"] == "passed" for each in self.scenarios), self.output

    def assert_refused(self, *fragments):
        """Exit 2 with the cause, no traceback and no process left."""
        assert self.exit_code == 2, self.output
        for fragment in fragments:
            assert fragment in self.output, self.output
        assert "Traceback" not in "".join(line for line in self.output.splitlines() if "  | " not in line)
        assert not self.survivors

    def assert_all_red(self):
        """Each scenario failed at its last step, with every `Fails with: …` line of its description in the message."""
        assert self.scenarios, self.output
        wrong = []
        for scenario in self.scenarios:
            wanted = [line[12:] for line in scenario["description"] if line.startswith("Fails with: ")]
            said = " ".join(scenario["message"].split())
            at_last_step = scenario["steps"][-1]["status"] == "failed"
            if not (scenario["status"] == "failed" and at_last_step and wanted and all(w in said for w in wanted)):
                wrong.append(f"{scenario['name']}: {scenario['status']}, wanted {wanted}\n{scenario['message']}")
        assert not wrong, "\n\n".join(wrong)
        assert self.exit_code == 1, self.output


class Project:
    """A folder laid out as `onlooker init` leaves it."""

    def __init__(self, root, settings=""):
        self.root = Path(root)
        self._runs = count(1)
        self.write("onlooker.toml", settings)
        self.write("steps/library.py", "import onlooker_steps\n")
        self.write("environment.py", "from onlooker.hooks import before_all\n")
        self.write("behave.ini", "[behave]\npaths = features\nrunner = onlooker.runner:Runner\njobs = 0\n")

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        return path

    def feature(self, text, name="check"):
        return self.write(f"features/{name}.feature", text)

    def add_features(self, *paths):
        """Copies in feature files, or all those in a folder."""
        for path in map(Path, paths):
            for file in sorted(path.glob("*.feature")) if path.is_dir() else [path]:
                self.write(f"features/{file.name}", file.read_bytes())

    def run(self, *args, env=None, html=False):
        """`onlooker run`. The HTML report is left out unless asked for, as it takes a second."""
        return self.start(*args, env=env, html=html).wait()

    def start(self, *args, env=None, html=False):
        results = self._new_results()
        flags = ["--results", results, *([] if html else ["--no-html"])]
        return Running(["onlooker", "run", *flags, *args], self.root, env, results)

    def behave(self, *args, env=None):
        results = self._new_results()
        return Running(["behave", "-D", f"results={results}", *args], self.root, env, results).wait()

    def onlooker(self, *args, env=None):
        return Running(["onlooker", *args], self.root, env, None).wait()

    def _new_results(self):
        return self.root / "results" / f"run-{next(self._runs)}"


class Running:
    def __init__(self, command, cwd, env, results):
        self.results = results
        self.mark = process_tree.new_mark()
        environment = {**os.environ, "GITHUB_STEP_SUMMARY": "", **(env or {})}
        process_tree.add_mark(environment, self.mark)
        self.process = subprocess.Popen(
            [BIN / command[0], *map(str, command[1:])],
            cwd=cwd,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def wait(self, timeout=500):
        try:
            output, _ = self.process.communicate(timeout=timeout)
            survivors = [process.as_dict(["pid", "cmdline"]) for process in process_tree.marked(self.mark)]
        finally:
            process_tree.end_all(self.mark, grace=0)
        return Finished(self.process.returncode, output, self.results or _results_named_in(output), survivors)


def _results_named_in(output):
    named = re.findall(r"^(?:Results|Report): (.+?)(?:/report\.html)?$", output, re.M)
    return Path(named[-1]) if named else None
