"""Finding and installing Electron, and skipping what it rules out."""

import pytest

from onlooker_drivers.desktop.packaged_app import find_packaged_app
from onlooker_drivers.desktop.registration import DesktopTarget
from onlooker_drivers.desktop.settings import DesktopSettings
from support.projects import Project


@pytest.mark.parametrize(
    ("fuses", "inspect", "reason"),
    [(b"1011", True, None), (b"1010", True, "fuse is off"), (b"1011", False, "inspect = false")],
)
def test_only_main_process_steps_are_skipped_where_there_is_no_way_in(tmp_path, fuses, inspect, reason):
    (tmp_path / "app").write_bytes(b"\0dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x04" + fuses)
    settings = DesktopSettings.model_construct(command=["app"], cwd=tmp_path, inspect=inspect)
    found = DesktopTarget().skip_reason(settings, {"DESKTOP", "MAIN_PROCESS"}, False)
    assert reason in found if reason else found is None
    assert DesktopTarget().skip_reason(settings, {"DESKTOP"}, False) is None


NO_OVERRIDE = {"ELECTRON_OVERRIDE_DIST_PATH": ""}


def with_download_script(root, script, extra=""):
    project = Project(root, f'[desktop]\ncommand = "{{electron}} ."\n{extra}')
    project.write("package.json", "{}")
    project.write("node_modules/electron/install.js", script)
    project.feature("Feature: App\nScenario: opens\nGiven the desktop app is open\nThen I see 'Hello'")
    return project


def test_setup_has_npms_package_download_electron_once(tmp_path):
    script = 'fs = require("fs"); fs.mkdirSync(`${__dirname}/dist`); fs.writeFileSync(`${__dirname}/dist/electron`, "")'
    project = with_download_script(tmp_path, script)
    project.onlooker("doctor", env=NO_OVERRIDE).assert_refused("FIX Electron", "onlooker setup")
    for _ in range(2):
        done = project.onlooker("setup", env=NO_OVERRIDE)
        done.assert_succeeded()
        assert f"Electron: {tmp_path}/node_modules/electron/dist/electron" in done.output


def test_without_electron_scenarios_are_broken_unless_the_app_is_optional(tmp_path):
    script = 'console.error("fetch failed"); process.exit(1)'
    needed = with_download_script(tmp_path / "needed", script)
    needed.onlooker("setup", env=NO_OVERRIDE).assert_refused("Electron could not be installed", "fetch failed")
    needed.run(env=NO_OVERRIDE).assert_refused("Electron is not installed")

    optional = with_download_script(tmp_path / "optional", script, "optional = true")
    done = optional.onlooker("setup", env=NO_OVERRIDE)
    done.assert_succeeded()
    assert "will be skipped" in done.output and "fetch failed" in done.output
    run = optional.run(env=NO_OVERRIDE)
    assert run.statuses == {"opens": "skipped"}
    assert "Electron is not installed" in run.output
    optional.run(env={"ELECTRON_OVERRIDE_DIST_PATH": str(tmp_path)}).assert_refused("holds no `electron`")


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (["dist/linux-unpacked/" + name for name in ("resources/app.asar", "chrome-sandbox", "libEGL.so", "notes")], 3),
        (["resources/app/package.json", "libvulkan.so.1", "notes"], 2),
        (["release/Notes-1.0.AppImage"], 0),
        (["dist/win-unpacked/resources/app.asar", "dist/win-unpacked/Notes.exe", "bin/tool"], None),
        (["node_modules/other/resources/app.asar", "node_modules/other/other"], None),
    ],
)
def test_a_packaged_app_for_this_system_is_found(tmp_path, files, found):
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch(0o755)
    assert find_packaged_app(tmp_path) == (None if found is None else tmp_path / files[found])
