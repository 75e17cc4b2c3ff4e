import re

import pytest

from support.faulty_slack import HERE, project_with_test_bot


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = project_with_test_bot(tmp_path_factory.mktemp("red"), "quiet_time = 3\nsettle_time = 2")
    project.add_features(*(HERE / "red" / f"{name}.feature" for name in ("field", "checks", "notation", "relays")))
    return project.run()


def test_each_fault_turns_the_right_step_red_for_the_right_reason(finished):
    finished.assert_all_red()
    assert not finished.survivors


def test_each_of_the_25_kinds_of_reported_fault_has_a_case(finished):
    kinds = {int(found[1]) for name in finished.statuses if (found := re.match(r"S(\d+) ", name))}
    assert kinds == set(range(1, 26))


def test_a_failure_comes_with_the_bots_output_and_the_version_that_broke(finished):
    attached = finished.attachments("S24 The whole channel is pinged")
    assert attached["The version that broke"].read_bytes().startswith(b"\x89PNG")
    assert "The bot's output" in attached


def test_the_report_states_the_set_up(finished):
    environment = finished.report["environment"]
    assert environment["Slack"].startswith("local")
    assert environment["Model"] == "scripted"
    assert environment["Unknown Slack methods"] == "chat.whisper"
