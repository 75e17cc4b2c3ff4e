import pytest

from support.faulty_slack import CATALOG, project_with_test_bot


@pytest.mark.parametrize(("behaviour", "timeout"), [("echo", 3), ("silent", 0.5)])
def test_it_fails_every_scenario_of_the_catalog(tmp_path, behaviour, timeout):
    settings = f'env = {{ ONLY = "{behaviour}" }}\nreply_timeout = {timeout}\nquiet_time = 0.3'
    project = project_with_test_bot(tmp_path, settings)
    project.add_features(CATALOG)
    finished = project.run()
    assert {name: status for name, status in finished.statuses.items() if status != "failed"} == {}
    assert len(finished.statuses) > 50
    assert finished.exit_code == 1
