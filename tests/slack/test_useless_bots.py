from support.faulty_slack import CATALOG, project_with_test_bot


def failures_of(root, behaviour, timeout, *features):
    settings = f'env = {{ ONLY = "{behaviour}" }}\nreply_timeout = {timeout}\nquiet_time = 0.3'
    project = project_with_test_bot(root, settings)
    project.add_features(*features)
    finished = project.run()
    assert {name: status for name, status in finished.statuses.items() if status != "failed"} == {}
    assert finished.exit_code == 1
    return len(finished.statuses)


def test_a_bot_that_echoes_fails_every_scenario_of_the_catalog(tmp_path):
    assert failures_of(tmp_path, "echo", 3, CATALOG) > 50


def test_a_silent_bot_fails_each_way_of_asking_and_of_waiting(tmp_path):
    assert failures_of(tmp_path, "silent", 0.5, CATALOG / "triggers.feature", CATALOG / "conversation.feature") > 10
