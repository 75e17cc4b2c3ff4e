import pytest

from support.extensions import HERE, probe_project

POPUP = "One file serves as the real popup, the side panel and the options page"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    project = probe_project(tmp_path_factory.mktemp("green"), extension='ignore_errors = ["workerFault"]')
    project.add_features(HERE / "green" / "probe.feature")
    return project.run()


def test_every_scenario_passes(run):
    """Among them: a restarted worker, a real popup under a strict content security policy, and activeTab."""
    run.assert_passed()


def test_the_report_says_what_was_real_and_what_was_granted(run):
    facts = run.report["environment"]
    assert facts["Extension toolbar button, popup and shortcuts"] == "the browser's real ones"
    assert "chrome.sidePanel.open" in facts["Extension side panel"]
    assert "https://*.example.test/* (the manifest's own; none added)" in facts["Extension permissions"]


def test_stages_are_numbered_screenshots(run):
    stages = {name: path for name, path in run.attachments(POPUP).items() if path.suffix == ".png"}
    assert list(stages)[:2] == ['01 Given the page "plain.html" is open', "02 When I open the extension's options page"]
    assert all(path.read_bytes().startswith(b"\x89PNG") for path in stages.values())


def test_the_timeline_has_requests_and_outcomes(run):
    timeline = run.attachments("A backend with a secure address is stood in for, fails and recovers")["Timeline"]
    assert "GET https://api.example.test/ping (503)" in timeline.read_text(encoding="utf-8")
    assert "Then the badge shows &quot;503&quot;" in timeline.read_text(encoding="utf-8")


def test_the_console_has_the_workers_first_words_once(run):
    assert run.attachments(POPUP)["Console"].read_text().count("worker started") == 1


def test_a_pass_attaches_no_trace_or_log(run):
    assert not [name for name in run.attachments(POPUP) if "trace" in name or name.startswith("Log")]
