from support.faulty_slack import HERE, project_with_test_bot


def test_each_misuse_of_the_model_turns_its_step_red(tmp_path):
    project = project_with_test_bot(tmp_path, "quiet_time = 2")
    project.add_features(HERE / "red" / "model.feature")
    project.run().assert_all_red()
