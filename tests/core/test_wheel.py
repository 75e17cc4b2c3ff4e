import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from support.desktop import ELECTRON
from support.namespaces import loopback_only
from support.projects import BIN, REPO

# `make test` runs the whole catalog from the checkout. These few use every target and the service.
SCENARIOS = ["A long answer arrives whole", "An opinion piece"]


def test_the_wheel_runs_the_samples_in_a_clean_environment_elsewhere(tmp_path):
    def run(*command, cwd=tmp_path):
        env = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "GITHUB_STEP_SUMMARY")}
        env["ELECTRON_OVERRIDE_DIST_PATH"] = str(ELECTRON.parent) if ELECTRON else ""
        done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=REPO)
    [wheel] = tmp_path.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {
        "onlooker",
        "onlooker_steps",
        "onlooker_drivers",
    }
    sources = [REPO / "onlooker", REPO / "steps/onlooker_steps", REPO / "drivers/onlooker_drivers"]
    files = {file.relative_to(top.parent).as_posix() for top in sources for file in top.rglob("*") if file.is_file()}
    assert {name for name in files - set(names) if "__pycache__" not in name} == set()
    assert not [name for name in names if "node_modules" in name or "/dist/" in name]

    run(sys.executable, "-m", "venv", "--without-pip", "env")
    install = [BIN / "uv", "pip", "install", "--python", "env/bin/python", "--compile-bytecode"]
    run(*install, "--constraint", REPO / "requirements.txt", wheel)
    project = tmp_path / "a new project"
    project.mkdir()
    run(tmp_path / "env/bin/onlooker", "init", "--samples", cwd=project)
    with tempfile.TemporaryDirectory() as temp:
        onlooker = [*loopback_only(), "env", f"TMPDIR={temp}", tmp_path / "env/bin/onlooker"]
        said = run(*onlooker, "run", "--results", "out", "--name", "|".join(SCENARIOS), cwd=project)
        assert list(Path(temp).iterdir()) == []

    scenarios = json.loads((project / "out/report.json").read_text())["scenarios"]
    passed = {scenario["target"] for scenario in scenarios if scenario["status"] == "passed"}
    assert passed == {"Slack bot", "Chrome extension", "Web app"} | ({"Desktop app"} if ELECTRON else set())
    assert said.endswith(f"Report: {project / 'out/report.html'}\n")
