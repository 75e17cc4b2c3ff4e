"""The results folder, shards and merging."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from onlooker.report.history import History
from support.plain import assert_one_truth
from support.projects import Finished


def run_into(plain, folder, *arguments, env=None):
    done = plain.onlooker("run", "--no-html", "--results", folder, *arguments, env=env)
    return Finished(done.exit_code, done.output, plain.root / folder, done.survivors)


def merged(plain, *folders):
    done = plain.onlooker("report", *folders, "--results", "merged")
    return Finished(done.exit_code, done.output, plain.root / "merged", done.survivors)


def test_results_replace_only_what_onlooker_wrote(plain):
    theirs = [plain.write(f"out/{name}", "mine") for name in ("notes.txt", "allure-results/x.txt", "logs/server.log")]
    plain.scenarios("Then it fails; And it passes")
    run_into(plain, "out")
    plain.scenarios("Then it uses the shared thing")
    assert_one_truth(run_into(plain, "out"), "passed")
    assert [file.read_text() for file in theirs] == ["mine"] * 3
    assert not list((plain.root / "out").rglob("*.png"))


def test_somebody_elses_report_is_not_overwritten(plain):
    theirs = plain.write("out/report.json", "mine")
    plain.scenarios("Then it passes")
    run_into(plain, "out").assert_refused("was not written by Onlooker")
    assert theirs.read_text() == "mine"


def test_a_green_report_does_not_outlive_a_run_that_could_not_start(plain):
    plain.scenarios("Then it passes")
    run_into(plain, "out").assert_passed()
    plain.scenarios("Then it pases")
    run = run_into(plain, "out")
    assert (run.report["exit_code"], run.scenarios) == (2, [])
    assert ElementTree.parse(run.results / "junit.xml").getroot().get("errors") == "1"


def test_a_folder_in_use_is_refused(plain):
    plain.scenarios("When it hangs; Then it passes")
    first = plain.start()
    plain.wait_for("hanging")
    run_into(plain, first.results).assert_refused("Another run")
    first.process.terminate()
    assert first.wait().statuses == {"s1": "broken"}


def test_shards_split_alike_everywhere_and_merge_into_one_truth(plain, tmp_path):
    plain.scenarios(*["Then it passes"] * 4, "Then it fails")
    shards = [run_into(plain, f"shards/{index}", "--shard", f"{index}/3") for index in (1, 2, 3)]
    assert [list(shard.statuses) for shard in shards] == [["s1", "s4"], ["s2", "s5"], ["s3"]]
    plain.root = shutil.move(plain.root, tmp_path / "elsewhere")
    # An uploaded artifact loses its hidden files.
    for hidden in plain.root.glob("shards/*/.onlooker*"):
        hidden.unlink()
    whole = merged(plain, "shards")
    assert_one_truth(whole, *["passed"] * 4, "failed")
    assert whole.attachments("s5")["The broken thing"].exists()
    assert (whole.results / "report.html").exists()

    partial = merged(plain, "shards/1", "shards/3")
    assert_one_truth(partial, *["passed"] * 3, run_error=True)
    assert "Shard 2 of 3 is missing" in partial.output


def test_a_shard_counts_once_however_often_it_is_given(plain):
    plain.scenarios("Then it fails 1 time", "Then it passes")
    for folder, shard in [("one", "1/2"), ("two", "2/2"), ("again", "1/2")]:
        run_into(plain, f"shards/{folder}", "--shard", shard)
    shutil.copytree(plain.root / "shards/two", plain.root / "shards/copy")
    assert_one_truth(merged(plain, "shards"), "failed", "passed")
    shutil.move(plain.root / "merged", plain.root / "whole")
    assert_one_truth(merged(plain, "whole", "shards/one", "shards/two"), "failed", "passed")


def test_a_killed_run_keeps_what_finished_and_names_what_did_not(plain):
    plain.scenarios("Then it passes", "Then it passes", "When it hangs; Then it passes", *["Then it passes"] * 2)
    killed = plain.start("--shard", "1/2", "--jobs", "1")
    plain.wait_for("hanging")
    plain.wait_for(killed.results / "unfinished.jsonl", 2)
    killed.process.kill()
    killed.wait()
    assert_one_truth(merged(plain), "passed", "broken", "broken", run_error=True)
    plain.scenarios(*["Then it passes"] * 5)
    assert list(run_into(plain, "rerun", "--failed").statuses) == ["s3", "s5"]

    other = run_into(plain, killed.results.with_name("other"), "--shard", "2/2")
    assert not (other.results / "unfinished.jsonl").exists()
    whole = merged(plain, "results")
    assert_one_truth(whole, "passed", "passed", "broken", "passed", "broken", run_error=True)
    assert "killed" in whole.scenario("s3")["message"]
    assert (whole.results / "report.html").exists()
    run_into(plain, "results/again", "--shard", "1/2")
    assert_one_truth(merged(plain, "results"), *["passed"] * 5)


def test_a_run_that_is_asked_to_run_nothing_keeps_the_last_results(plain):
    def files():
        return {file: file.read_bytes() for file in plain.root.glob("out/**/[!.]*") if file.is_file()}

    plain.scenarios("Then it passes")
    run_into(plain, "out").assert_passed()
    before = files()
    run_into(plain, "out", "--failed").assert_refused("nothing to rerun", "results are kept")
    assert plain.behave("--dry-run", "-D", "results=out").exit_code == 0
    plain.scenarios("Then it pases")
    plain.behave("--dry-run", "-D", "results=out").assert_refused("not a known sentence")
    assert files() == before


def test_only_a_rerun_of_failures_can_turn_a_failure_flaky(plain):
    plain.scenarios("Then it fails 1 time", "Then it passes")
    run_into(plain, "first")
    run_into(plain, "rerun", "--failed")
    run_into(plain, "another")
    together = merged(plain, "rerun", "first")
    assert_one_truth(together, "passed", "passed")
    assert together.scenario("s1")["flaky"]
    assert_one_truth(merged(plain, "first", "another"), "failed", "passed", "passed", "passed")


def test_a_skip_does_not_make_a_failure_forgotten(plain):
    for step in ("Then it fails", "Then it is unavailable"):
        plain.scenarios(step)
        plain.run()
    assert History(plain.root).scenarios()["features/check.feature > s1"]["status"] == "failed"


def test_report_alone_adds_the_page_to_the_last_run(plain):
    plain.scenarios("Then it passes")
    run = plain.behave()
    for _ in range(2):
        plain.onlooker("report").assert_passed()
    assert [file.name for file in run.results.glob("*.html")] == ["report.html"]
    assert len((plain.root / ".onlooker/history.jsonl").read_text().splitlines()) == 1


def test_a_folder_that_is_no_whole_run_is_refused(plain):
    plain.scenarios("Then it fails")
    run = run_into(plain, "out")
    plain.onlooker("report", "features").assert_refused("holds no report.json")
    run.attachments("s1")["The broken thing"].unlink()
    merged(plain, "out").assert_refused("is not whole")
    plain.write("out/report.json", json.dumps(run.report | {"version": 99}))
    plain.onlooker("report", "out").assert_refused("a later Onlooker")
    plain.write("out/report.json", '{"version": 1, "scen')
    plain.onlooker("report", "out").assert_refused("cut short")


def test_what_a_product_says_stays_text_and_holds_no_secret(plain):
    said = r"<img src=x> [bold]&amp \x1b]0title\x07 \x00 \ud83d xoxb-1234-abcdefgh hunter2-hunter2"
    plain.scenarios(f'Then it fails saying "{said}"')
    plain.write(".env", "DATABASE_PASSWORD=hunter2-hunter2")
    summary = plain.root / "summary.md"
    run = run_into(plain, "out", env={"GITHUB_STEP_SUMMARY": str(summary)})
    assert_one_truth(run, "failed")
    shown = r"<img src=x> [bold]&amp \x1b]0title\x07 \x00 \ud83d xoxb-[redacted] [redacted]"
    assert run.scenario("s1")["message"] == run.scenario("s1")["samples"][0]["text"] == shown
    assert f"\n  {shown}\n" in run.output
    assert "0 passed, 1 failed" in summary.read_text()
    assert "<pre>&lt;img src=x&gt;" in summary.read_text()
    for file in [summary, *filter(lambda path: path.is_file(), run.results.rglob("*"))]:
        assert b"hunter2" not in file.read_bytes()
        assert b"abcdefgh" not in file.read_bytes()


@pytest.mark.parametrize("stored", sorted((Path(__file__).parent / "stored").iterdir()), ids=lambda path: path.name)
def test_results_of_every_released_format_open_whole(plain, stored):
    run = merged(plain, stored)
    assert_one_truth(run, "passed", "failed")
    assert [len(scenario["attempts"]) for scenario in run.scenarios] == [2, 2]
    assert run.attachments("s2")["The broken thing"].read_bytes().startswith(b"\x89PNG")
    assert (run.results / "report.html").exists()
