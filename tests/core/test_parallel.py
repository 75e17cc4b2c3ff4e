import os
import signal

import psutil
import pytest

from onlooker.needs import Need
from onlooker.runner.schedule import Limits, Schedule
from onlooker_drivers.core import process_tree
from onlooker_drivers.core.waiting import eventually
from support.plain import assert_one_truth
from support.projects import Running


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_jobs_overlap_on_long_lived_workers_and_share_what_starts_once(plain, start_method):
    plain.scenarios(*["Then 3 scenarios meet; And it uses the shared thing; And it passes"] * 9)
    run = plain.behave("--jobs", "3", "-D", f"start_method={start_method}")
    assert_one_truth(run, *["passed"] * 9)
    assert len({line.split()[1] for line in plain.lines("ran")}) == 3
    assert plain.lines("starts") == ["start"]


def test_the_longest_scenario_starts_first(plain):
    plain.scenarios("Then it passes", "Then it passes" + "; And it has no company" * 15)
    plain.run("--jobs", "1")
    plain.run("--jobs", "1")
    assert [line.split()[0] for line in plain.lines("ran")] == ["s1", "s2", "s2", "s1"]


def test_a_scenario_tagged_alone_has_no_company(plain):
    others = "Scenario: other\nThen it has no company\n" * 3
    plain.feature(f"Feature: F\n{others}@alone\nScenario: solo\nThen it has no company\n{others}")
    plain.run("--jobs", "7").assert_passed()
    log = plain.lines("log")
    before = log[: log.index("in solo")]
    assert before.count("in other") == before.count("out other")
    assert log[len(before) + 1] == "out solo"


def waves(needs, limits):
    schedule, result = Schedule(limits, needs, range(len(needs))), []
    while schedule:
        result.append([])
        while (index := schedule.take(result[-1])) is not None:
            result[-1].append(index)
    return result


def test_each_scenario_gets_the_company_that_it_allows():
    slack, restarts, timed = Need.SLACK, Need.SLACK | Need.BOT_TO_ITSELF, Need.SLACK | Need.CALM
    needs = [timed, restarts, slack, slack, slack, slack, Need.DESKTOP, Need.EXTENSION, Need.DESKTOP, timed, restarts]
    limits = Limits(total=10, waiting={"slack": 3}, computing=1, calm=4)
    assert waves(needs, limits) == [[2, 3, 4, 6], [5, 7], [8, 1], [10], [0, 9]]


def test_a_killed_worker_costs_one_scenario_and_leaves_no_process(plain):
    plain.scenarios(
        "When it starts a process that leaves its group; And its worker is killed; Then it passes", "Then it passes"
    )
    run = plain.run("--jobs", "1")
    assert_one_truth(run, "broken", "passed")
    assert "killed by SIGKILL" in run.scenario("s1")["message"]
    assert [step["status"] for step in run.scenario("s1")["steps"]] == ["passed", "broken", "skipped"]


def test_a_dead_shared_thing_breaks_its_users_and_the_run(plain):
    plain.scenarios("When the shared thing dies; Then it passes", "Then it uses the shared thing", "Then it passes")
    run = plain.run("--jobs", "1")
    assert_one_truth(run, "broken", "broken", "passed", run_error=True)
    assert "has died" in run.scenario("s2")["message"]


def test_a_scenario_past_its_time_limit_is_broken_even_if_it_will_not_stop(plain):
    plain.write("onlooker.toml", "scenario_timeout = 4")
    plain.scenarios("When it hangs; Then it passes", "When it hangs deaf; Then it passes", "Then it passes")
    run = plain.run("--jobs", "2")
    assert_one_truth(run, "broken", "broken", "passed")
    assert {run.scenario(name)["message"] for name in ("s1", "s2")} == {
        "It ran past the limit of 4 s (`scenario_timeout`)."
    }


HANGING = "Then it uses the shared thing; When it starts a process that leaves its group; And it hangs; Then it passes"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_everything_and_keeps_what_finished(plain, number):
    plain.scenarios("Then it passes", HANGING, "Then it passes")
    running = plain.start("--jobs", "1", "--retries", "2", html=True)
    plain.wait_for("hanging")
    os.killpg(running.process.pid, number)
    run = running.wait()
    assert_one_truth(run, "passed", "broken", "broken", run_error=True)
    run.assert_refused("interrupted")
    assert (run.results / "report.html").exists()


def test_a_worker_that_somebody_terminates_is_replaced(plain):
    plain.scenarios(HANGING, "Then it passes")
    running = plain.start("--jobs", "1")
    plain.wait_for("hanging")
    os.kill(int(plain.lines("hanging")[0]), signal.SIGTERM)
    assert_one_truth(running.wait(), "broken", "passed")


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_nothing_outlives_a_runner_that_is_killed_outright(plain, tmp_path_factory, kill):
    plain.scenarios(HANGING)
    temporary = tmp_path_factory.mktemp("t")
    running = plain.start(html=True, env={"TMPDIR": str(temporary)})
    plain.wait_for("hanging")
    assert list(temporary.glob("*/logs/server.log"))
    # A worker that is stuck cannot clean up for itself.
    os.kill(int(plain.lines("hanging")[0]), signal.SIGSTOP)
    kill(running.process.pid, signal.SIGKILL)
    assert eventually(lambda: not process_tree.marked(running.mark), timeout=60)
    assert not list(temporary.iterdir())
    assert not (running.wait().results / "report.json").exists()


def test_the_next_run_cleans_up_when_the_watchdog_was_killed_too_and_leaves_a_living_run_alone(plain, tmp_path_factory):
    plain.scenarios(HANGING)
    plain.scenarios("Then it passes", name="short")
    temporary = tmp_path_factory.mktemp("t")
    env = {"TMPDIR": str(temporary)}
    running = plain.start("features/check.feature", env=env)
    plain.wait_for("hanging")
    plain.run("features/short.feature", env=env).assert_passed()
    assert list(temporary.glob("*/logs/server.log"))
    runner = psutil.Process(running.process.pid)
    ours = [runner, *runner.children()]
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for process in ours:
            process.send_signal(number)
    assert eventually(lambda: not any(map(process_tree.is_alive, ours)), timeout=60)
    assert process_tree.marked(running.mark)
    plain.run("features/short.feature", env=env).assert_passed()
    assert not running.wait().survivors
    assert not list(temporary.iterdir())


def test_two_runs_at_once_do_not_collide(plain):
    plain.scenarios("Then 2 scenarios meet; And it uses the shared thing")
    runs = [Running(["onlooker", "run"], plain.root, None, None) for _ in range(2)]
    for running in runs:
        running.wait().assert_passed()
    assert len(list(plain.root.glob("results/*/report.html"))) == 2
    assert len((plain.root / ".onlooker/history.jsonl").read_text().splitlines()) == 2


def test_stop_skips_the_rest_after_a_failure(plain):
    plain.scenarios("Then it fails", "Then it passes")
    assert_one_truth(plain.behave("--stop", "--jobs", "1"), "failed", "skipped")
