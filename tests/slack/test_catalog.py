"""`make test` runs the catalog on the sample bot as it edits. Here the bot streams natively."""

from support.faulty_slack import CATALOG, project_with_sample_bot


def test_the_sample_bot_passes_the_whole_catalog_with_native_streams(tmp_path):
    project = project_with_sample_bot(tmp_path, "native")
    project.add_features(CATALOG)
    project.run().assert_passed()
