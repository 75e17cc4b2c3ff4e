"""What only a person at a terminal sees: progress, and --watch."""

import os
import pty
import subprocess
from contextlib import suppress

from onlooker.report.history import History
from support.projects import BIN, Running


def test_a_terminal_shows_progress_and_a_pipe_gets_plain_lines(plain):
    plain.scenarios("Then it passes", "Then it has no company" + "; And it has no company" * 9)
    ours, theirs = pty.openpty()
    env = {"PATH": os.environ["PATH"], "TERM": "xterm"}
    process = subprocess.Popen([BIN / "onlooker", "run", "--no-html"], cwd=plain.root, env=env, stdout=theirs)
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(ours, 65536):
            shown += chunk
    assert process.wait() == 0
    assert b" of 2 done, 1 running" in shown
    piped = plain.run().output
    assert "\x1b" not in piped
    assert "running" not in piped


def test_watch_reruns_a_changed_feature_alone_and_everything_after_a_change_of_code(plain):
    plain.feature("Feature: A\nScenario: a\nThen it passes", "a")
    plain.feature("Feature: B\nScenario: b\nThen it passes", "b")
    running = Running(["onlooker", "run", "--watch", "--no-html"], plain.root, None, None)

    def ran_after(change):
        done = len(plain.lines("ran")) if change else 0
        if change:
            plain.write(*change)
        next(line for line in running.process.stdout if line.startswith("Watching"))
        return sorted(line.split()[0] for line in plain.lines("ran")[done:])

    try:
        assert ran_after(None) == ["a", "b"]
        assert ran_after(["features/b.feature", "Feature: B\nScenario: new\nThen it passes"]) == ["new"]
        assert ran_after(["bot.py", "changed = True"]) == ["a", "new"]
        assert ran_after(["prompts/system.md", "Be brief."]) == ["a", "new"]
        done = len(plain.lines("ran"))
        (plain.root / "prompts").rename(plain.root / "words")
        assert len(ran_after(None)) == done + 2
    finally:
        running.process.terminate()
        finished = running.wait()
    finished.results = History(plain.root).last_results()
    finished.assert_passed()


def test_output_that_cannot_be_written_loses_no_result(plain):
    plain.feature("Feature: F\nScenario: done ✓\nThen it passes")
    assert "done \\u2713" in plain.run(env={"PYTHONIOENCODING": "cp1252"}).output
    unread, theirs = os.pipe()
    os.close(unread)
    done = subprocess.run([BIN / "onlooker", "run", "--no-html", "--results", "out"], cwd=plain.root, stdout=theirs)
    os.close(theirs)
    assert done.returncode == 0
    assert (plain.root / "out/junit.xml").exists()
