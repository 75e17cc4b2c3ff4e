"""The headline scenario, with the default settings."""

import pytest

from support.faulty_slack import HERE, project_with_sample_bot, project_with_test_bot


@pytest.mark.parametrize("style", ["edit", "native"])
def test_it_passes_on_the_sample_bot(tmp_path, style):
    project = project_with_sample_bot(tmp_path, style)
    project.feature("""
        Feature: Streaming
          Scenario: Fences
            Given a long streaming reply
            Then code fences stay balanced
    """)
    finished = project.run()
    finished.assert_passed()
    samples = finished.scenario("Fences")["samples"]
    assert len(samples) > 1
    assert all(sample["balanced"] for sample in samples)
    assert {"Timeline", "Samples", "Thread in mid-stream", "Thread at the end"} <= finished.attachments("Fences").keys()


def test_it_fails_on_a_fence_left_open(tmp_path):
    project = project_with_test_bot(tmp_path)
    project.add_features(HERE / "red" / "fences.feature")
    finished = project.run()
    finished.assert_all_red()
    assert [sample["balanced"] for sample in finished.scenario("For 20 ms")["samples"]] == [True, False, True]
