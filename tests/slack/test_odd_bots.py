from support.faulty_slack import HERE, project_with_test_bot


def test_bots_that_are_unusual_and_right_pass(tmp_path):
    project = project_with_test_bot(tmp_path, 'quiet_time = 3\nplaceholders = ["Einen Augenblick"]')
    project.add_features(HERE / "green")
    project.run().assert_passed()


def test_an_assistants_greeting_is_not_its_answer(tmp_path):
    project = project_with_test_bot(tmp_path, 'quiet_time = 3\nsettle_time = 2\nenv = { ONLY = "greet" }')
    project.feature("""
        Feature: Assistant
          Scenario: Greeted first
            When I ask the bot "Where is the Louvre?" in an assistant thread
            Then the reply is "It is Paris."
    """)
    project.run().assert_passed()
