"""Signing in once, what the doctor says, and where credentials must never show."""

import base64
import json
import re
import stat

import pytest
import yaml
from playwright.sync_api import sync_playwright

from onlooker_drivers.browser.launch import find_browser
from onlooker_drivers.core.processes import Process, child_environment
from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.slack.live.doctor import examine
from onlooker_drivers.slack.settings import SlackSettings
from support.deployed_bot import CLOSED, deployed_bot
from support.projects import REPO, Running
from support.slack_space import issue_token

FEATURE = 'Feature: Live\nScenario: One\nWhen I ask the bot "{}"\nThen code fences stay balanced'


def code(asked):
    asked.post(CLOSED)


@pytest.fixture
def display(tmp_path):
    log = tmp_path / "xvfb.log"
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with Process("Xvfb", command, cwd=tmp_path, env=child_environment({}), log=log, error_log=tmp_path / "e") as xvfb:
        yield f":{xvfb.wait_until(lambda: log.read_text().strip(), doing='starting', timeout=60)}"


def test_one_login_serves_two_runs_at_once(workspace, display, tmp_path):
    # The wrapper lets the test reach the window, to type as the person would.
    wrapper = tmp_path / "browser"
    wrapper.write_text(f'#!/bin/sh\nexec {find_browser()} --remote-debugging-port=0 "$@"\n')
    wrapper.chmod(0o755)
    project = workspace.project(name="login")
    project.write("onlooker.toml", f'browser = "{wrapper}"\n{(project.root / "onlooker.toml").read_text()}')
    login = Running(["onlooker", "slack", "login"], project.root, {"DISPLAY": display}, None)
    try:
        assert "Sign in at" in login.process.stdout.readline()
        port = (workspace.profile.folder / "browser/DevToolsActivePort").read_text().split()[0]
        with sync_playwright() as playwright:
            [page] = playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}").contexts[0].pages
            page.locator("#password").fill(workspace.client.sign_in.password)
            page.evaluate("setTimeout(() => document.forms[0].requestSubmit())")
    finally:
        done = login.wait(120)
    done.assert_succeeded()
    private = [workspace.profile.folder, workspace.profile.folder / "browser", workspace.profile.session]
    assert [stat.S_IMODE(path.stat().st_mode) for path in private] == [0o700, 0o700, 0o600]

    projects = [workspace.project("quiet_time = 1", name=name) for name in ("one", "two")]
    with deployed_bot(workspace, code):
        for each in projects:
            each.feature(FEATURE.format("code"))
        for running in [each.start("--live", env=workspace.env()) for each in projects]:
            running.wait().assert_passed()


def test_login_with_no_display_says_what_to_do(workspace):
    done = workspace.project().onlooker("slack", "login", env={"DISPLAY": "", "WAYLAND_DISPLAY": ""})
    done.assert_refused("needs a display", "SLACK_USER_TOKEN")


def test_a_sign_in_that_expires_in_mid_reply_is_no_fault_of_the_bot(workspace):
    def expire(asked):
        asked.wait_for_a_page()
        workspace.client.sign_in.expire_sessions()

    workspace.sign_in()
    project = workspace.project("reply_timeout = 3000", page_timeout=3000)
    project.feature(FEATURE.format("expire"))
    with deployed_bot(workspace, expire):
        project.run("--live", env=workspace.env()).assert_refused("sign-in to Slack has expired")


def test_no_output_file_holds_a_credential(workspace):
    cookie = workspace.sign_in()
    project = workspace.project(f"command = {json.dumps(['{python}', 'leaky.py'])}", ready_output="The bot is running.")
    project.write(
        "leaky.py",
        f"""
        import os, runpy, sys
        print({{name: value for name, value in os.environ.items() if name.startswith("SLACK_")}})
        sys.path.insert(0, {str(REPO / "samples/bot")!r})
        runpy.run_module("app", run_name="__main__")
        """,
    )
    given = workspace.given
    project.write(".env", "".join(f"{name}={value}\n" for name, value in workspace.env(user_token=True).items()))
    project.feature(FEATURE.format("Hello?"))
    run = project.run("--live", html=True)
    assert run.statuses == {"One": "failed"}, run.output
    assert "'SLACK_BOT_TOKEN': '[redacted]'" in run.attachments("One")["The bot's output"].read_text()

    files = [path.read_bytes() for path in (project.root / "results").rglob("*") if path.is_file()]
    page = (run.results / "report.html").read_bytes()
    embedded = [base64.b64decode(each[: len(each) // 4 * 4]) for each in re.findall(rb"[A-Za-z0-9+/]{60,}", page)]
    assert any(b"'SLACK_BOT_TOKEN': '[redacted]'" in each for each in embedded)
    for secret in (given.bot_token, given.user_token, given.app_token, given.signing_secret, cookie):
        assert not any(secret[-20:].encode() in each for each in [run.output.encode(), *files, *embedded])


def findings(workspace, **env):
    settings = SlackSettings(live=workspace.live_section())
    run = RunContext(workspace.folder / "project", workspace.folder, workspace.env(**env), live=True)
    return {finding.subject: finding for finding in examine(settings, run)}


def test_the_doctor_passes_a_healthy_workspace_and_writes_nothing(workspace):
    workspace.sign_in()
    found = findings(workspace, user_token=True)
    assert all(finding.ok for finding in found.values()), found
    assert {"SLACK_BOT_TOKEN", "SLACK_USER_TOKEN", "Channel", "Membership", "Sign-in"} <= found.keys()
    assert workspace.versions() == []


def test_the_doctor_gives_the_fix_for_each_problem(workspace):
    workspace.sign_in()
    workspace.client.sign_in.expire_sessions()
    token = issue_token(workspace.slack, scopes=["channels:history"])
    found = findings(workspace, SLACK_BOT_TOKEN=token, SLACK_USER_TOKEN="xoxp-1-not-the-right-one")
    problems = {subject: finding.detail for subject, finding in found.items() if not finding.ok}
    assert problems.keys() == {"SLACK_USER_TOKEN", "Scopes for direct messages", "Sign-in"}
    assert "Copy the token again" in problems["SLACK_USER_TOKEN"]
    assert "im:history" in problems["Scopes for direct messages"]
    assert "onlooker slack login" in problems["Sign-in"]


def test_the_doctor_command_reports_a_missing_token(workspace):
    done = workspace.project().onlooker("doctor", "--live", env=workspace.env(SLACK_BOT_TOKEN=""))
    done.assert_refused("SLACK_BOT_TOKEN is not set")


def test_the_documented_manifest_grants_all_that_the_doctor_asks_for(workspace):
    page = (REPO / "docs/live-slack.md").read_text()
    manifest = workspace.folder / "manifest.yaml"
    manifest.write_text(page.split("```yaml\n")[1].partition("```")[0])
    workspace.slack.configure(manifest=manifest)
    scopes = yaml.safe_load(manifest.read_text())["oauth_config"]["scopes"]
    user_token = issue_token(workspace.slack, user=workspace.place.person.id, scopes=scopes["user"])
    found = findings(workspace, SLACK_USER_TOKEN=user_token)
    assert all(finding.ok for finding in found.values()), found
    assert "is in" in found["Membership"].detail
