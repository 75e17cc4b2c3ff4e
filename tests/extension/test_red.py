import zipfile

import pytest

from support.extensions import HERE, probe_project


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    # Only the last step of each scenario depends on these.
    options = {"top": "step_timeout = 1", "extension": "quiet = 0.5\nbackend_timeout = 10"}
    project = probe_project(tmp_path_factory.mktemp("red"), **options)
    project.add_features(HERE / "red" / "highlights.feature", HERE / "red" / "state.feature")
    return project.run()


def test_each_check_goes_red_with_its_reason(run):
    run.assert_all_red()


def test_a_failure_has_a_picture_a_trace_and_the_backends_log(run):
    attached = run.attachments("A highlight comes after a slow answer")
    assert any("At the end" in name for name in attached)
    assert zipfile.is_zipfile(attached["Playwright trace"])
    assert "GET /slow" in attached["Log of service 1 (echo)"].read_text()
