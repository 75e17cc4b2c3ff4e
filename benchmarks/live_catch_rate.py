"""How often a live run catches a fence that is open for 100 ms: with the page watched, and by polling alone."""

import sys
import tempfile
import time

from support.deployed_bot import ReceivedPrompt, blink_a_fence, deployed_bot
from support.simulated_live_slack import simulated_live_slack

FEATURE = """
Feature: A blink
  Scenario: A fence is open for 100 ms
    When I ask the bot "blink"
    Then code fences stay balanced
"""


def blink(asked: ReceivedPrompt) -> None:
    """As a model would, it takes a second over its first words. It does not wait for anybody to look."""
    time.sleep(1)
    blink_a_fence(asked)


def caught(trials: int, *, watched: bool) -> int:
    with (
        tempfile.TemporaryDirectory() as folder,
        simulated_live_slack(folder) as workspace,
        deployed_bot(workspace, blink),
    ):
        if watched:
            workspace.sign_in()
        project = workspace.project("quiet_time = 2\nconversations = 4", sample_interval=0.7)
        project.feature(FEATURE)
        run = project.run("--live", "--repeat", trials, env=workspace.env(user_token=not watched))
        catches = [each for each in run.scenarios if "left one open" in each["message"]]
        misses = [each for each in run.scenarios if each["status"] == "passed"]
        if len(catches) + len(misses) != trials:
            raise SystemExit(f"Some trials gave no verdict on the fence:\n{run.output}")
        return len(catches)


def main(trials: int = 100) -> None:
    print(f"\nA fence open for 100 ms, on the live path against the stand-in ({trials} trials each)")
    for name, watched in {"page watched": True, "polling alone, every 700 ms (14% expected)": False}.items():
        print(f"  {name:<52}{caught(trials, watched=watched) / trials:>10.0%} caught", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
