"""Plants made-up secrets in real runs, and searches all that the commands print and store."""

import json
import signal
from pathlib import Path
from zipfile import ZipFile

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from onlooker_drivers.core.waiting import eventually
from support.desktop import SHELL
from support.leaks import files_in, leaks, made_up_secret, replayed
from support.plain import PlainProject
from support.projects import REPO, Running

SPILL = """
import base64, html, json, os, urllib.parse

def spilt():
    secrets = json.load(open(os.environ["PLANTED"]))
    spellings = [
        str, json.dumps, repr, urllib.parse.quote_plus, lambda text: html.escape(text, quote=False),
        lambda text: "\\x1b[32m" + text, lambda text: base64.b64encode(f"me:{text}".encode()).decode(),
    ]
    return "\\n".join(f"spilt {spell(secret)}" for secret in secrets for spell in spellings)
"""
STEPS = """
import io, logging, subprocess, sys, zipfile
import allure
import onlooker_steps
from onlooker import Media, then, world
from spill import spilt

def spill(place):
    print(f"printed {place}", spilt())
    print(spilt(), file=sys.stderr)
    logging.getLogger("theirs").error(spilt())
    subprocess.run(["sh", "-c", 'echo "$0"; echo "$0" > /dev/stderr', f"child {place} {spilt()}"])

logging.getLogger("theirs").addHandler(logging.StreamHandler(sys.stderr))
spill("on import")

@then("it spills {string}")
def spills(context, text):
    spill("in a step")
    evidence, archive = world(context).evidence, io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        files.writestr(text, spilt())
    evidence.attach(text, b"\\x89PNG", Media.PNG, headline=True)
    evidence.attach("Bytes", spilt().encode(), Media.TEXT)
    evidence.attach("Archive", archive.getvalue(), Media.ZIP)
    evidence.add_samples([{text: spilt()}])
    evidence.note(text, spilt())
    allure.attach(spilt().encode(), name=text)
    allure.attach.file("planted.json")
    allure.dynamic.link(f"https://example.test/{text}")
    raise AssertionError(spilt() * 9)
"""
HOOKS = """
import os, subprocess
from onlooker.hooks import before_all
from spill import spilt

def after_all(context):
    os.write(2, spilt().encode())
    subprocess.run(["echo", "child in a hook", spilt()])
"""
BOT = f"""
import runpy, sys
from spill import spilt
print(spilt())
sys.path.insert(0, {str(REPO / "samples/bot")!r})
runpy.run_path(sys.path[0] + "/app.py", run_name="__main__")
"""
FEATURE = '''
@tag-{name}
Feature: Of {name}
  About {name}

  Scenario Outline: Steps with <word>
    Then it spills "<word>"
      | {other} |
    Examples:
      | word    |
      | {name}  |
      | {other} |

  Scenario: The bot shows it, as asked
    Given the model would answer "Your key is {name} and that is all."
    When I ask the bot "Is my key {other}?"
    Then the reply contains "{name}"
    And the reply does not contain "redacted"

  Scenario: The bot shows it, and should not
    Given the model would answer:
      """
      {answer}
      """
    When I ask the bot "What are my keys?"
    Then the reply does not contain "{name}"

  Scenario: The app shows it, and should not
    Given the app's home folder has a file "page.html" with:
      """
      <input aria-label="Key"><p>{name}</p><script>console.error("{other}", btoa("{other}"))</script>
      """
    And the desktop app is open
    When I type "{other}" into "Key"
    Then I see "{name}"
    And I do not see "{name}"
'''


def planted_project(root, random, steps=STEPS):
    """The project, its secrets, and the environment in which to run it."""
    name, other, password, own = (made_up_secret(random) for _ in range(4))
    awkward = [made_up_secret(random, characters) for characters in ('"&<>', "/+=", "é@% ")]
    token = f"xoxb-{made_up_secret(random)}"
    secrets = [name, other, password, own, token, *awkward]
    project = PlainProject(
        root,
        f"""
        [slack]
        command = "{{python}} bot.py"
        env = {{ SIGNING_KEY = "{own}" }}
        [desktop]
        command = ["{SHELL}", "file://{{home}}/page.html"]
        start_timeout = 120
        """,
    )
    saved = {"OPENAI_KEY": name, "DATABASE_URL": f"postgres://app:{password}@db/app", "SMTP_PASS": awkward[0]}
    project.write(".env", "".join(f"{key}='{value}'\n" for key, value in saved.items()))
    for file, text in {"planted.json": json.dumps(secrets), "spill.py": SPILL, "bot.py": BOT}.items():
        project.write(file, text)
    project.write("steps/library.py", steps)
    project.hooks(HOOKS)
    project.feature(FEATURE.format(name=name, other=other, answer=" and ".join(secrets * 2)), f"of-{other}")
    env = {"AWS_SECRET_ACCESS_KEY": awkward[1], "STRIPE_SECRET_KEY": other, "PGPASSWORD": awkward[2], "MINE": token}
    return project, secrets, env | {"PLANTED": "planted.json", "GITHUB_STEP_SUMMARY": str(root / "summary.md")}


def planting(test):
    return settings(derandomize=True, deadline=None, database=None, max_examples=1, phases=[Phase.generate])(
        given(random=st.randoms(use_true_random=True))(test)
    )


@planting
def test_no_output_of_a_run_holds_a_secret_and_no_verdict_changes(tmp_path_factory, random):
    project, secrets, env = planted_project(tmp_path_factory.mktemp("planted"), random)
    formats = [word for name in ("json", "pretty", "rerun") for word in ("-f", name, "-o", f"extra/{name}")]
    run = project.behave(*formats, "-D", "html=true", "--junit", "--junit-directory=extra", env=env)
    statuses = [scenario["status"] for scenario in run.scenarios]
    assert statuses == ["failed", "failed", "passed", "failed", "failed"], run.output
    assert run.scenarios[-1]["steps"][-1]["status"] == "failed"
    assert len({scenario["id"] for scenario in run.scenarios}) == 5
    for words in ("printed on import", "child in a step", "child in a hook", "Rerun: onlooker run --failed"):
        assert words in run.output
    assert "spilt [redacted]" in (run.results / "logs/bot.log").read_text()
    assert json.loads((project.root / "extra/json").read_text())[0]["name"] == "Of [redacted]"
    with ZipFile(run.attachments("The app shows it, and should not")["Playwright trace"]) as trace:
        assert "[redacted]" in str([json.loads(line) for line in trace.read("trace.trace").splitlines()])

    again = project.run("--failed", "--name=Steps", "-D", "start_method=spawn", env=env)
    assert [scenario["id"] for scenario in again.scenarios] == [scenario["id"] for scenario in run.scenarios[:2]]
    dry = project.behave("--dry-run", "-f", "json", "-o", "extra/dry", "-f", "plain", env=env)
    assert "Feature: Of [redacted]" in dry.output
    outputs = files_in(*(project.root / name for name in ("results", "extra", ".onlooker")))
    assert {"report.html", "replay.html", "junit.xml", "scenarios.json", "dry"} <= {Path(name).name for name in outputs}
    versions = "\n".join(version for file in run.results.glob("replays/*") for version in replayed(file))
    assert "Your key is [redacted] and that is all." in versions
    outputs |= {"replayed": versions.encode(), "summary": (project.root / "summary.md").read_bytes()}
    outputs |= {"console": (run.output + again.output + dry.output).encode()}
    assert not leaks(secrets, outputs)
    assert leaks(secrets, {"what was planted": (project.root / "planted.json").read_bytes()})


@planting
def test_the_other_commands_print_no_secret(tmp_path_factory, random):
    project, secrets, env = planted_project(tmp_path_factory.mktemp("planted"), random)
    project.feature(f"Feature: F\nScenario: S\nThen nobody knows {secrets[0]}\n")
    project.write("bot.py", "from spill import spilt\nraise SystemExit(spilt())")
    finished = [project.onlooker(*command, env=env) for command in (["lint"], ["slack", "serve"])]
    project.write("onlooker.toml", f"[slack]\ncommand = {{ API_KEY = '{secrets[3]}', also = '{secrets[2]}' }}")
    finished.append(project.onlooker("doctor", env=env))
    for each, words in zip(finished, ["nobody knows [redacted]", "| spilt [redacted]", "'[redacted]'"], strict=True):
        each.assert_refused(words)
    assert not leaks(secrets, {"console": "".join(each.output for each in finished).encode()})


@planting
def test_a_run_that_is_killed_has_written_no_secret(tmp_path_factory, random):
    project, secrets, env = planted_project(tmp_path_factory.mktemp("planted"), random, "import onlooker_steps")
    project.write("bot.py", "import time\nfrom spill import spilt\nprint(spilt())\ntime.sleep(600)")
    scratch = tmp_path_factory.mktemp("t")
    project.feature('Feature: F\nScenario: S\nWhen I ask the bot "Hi"\nThen nothing looks broken\n')
    command = ["onlooker", "run", "features/check.feature", "--no-html"]
    running = Running(command, project.root, env | {"TMPDIR": str(scratch)}, None)
    assert eventually(lambda: any(b"spilt" in log.read_bytes() for log in scratch.glob("*/logs/bot.log")), timeout=120)
    logs = files_in(*scratch.glob("*/logs"))
    running.process.send_signal(signal.SIGKILL)
    running.wait()
    assert not leaks(secrets, logs | files_in(scratch, project.root / "results"))


def test_secrets_that_come_to_be_known_later_leave_the_results_and_the_history(plain):
    plain.feature('Feature: F\nScenario: With x7Kq9mZp2\nThen it fails saying "R5tYv8LwA, Bearer 0a1b2c3d4e5f6a7b8c"')
    plain.run()
    plain.hooks("import os\ndef before_all(context): os.environ['VAULT_TOKEN'] = 'R5tYv8LwA'")
    run = plain.run("--failed", env={"OPENAI_KEY": "x7Kq9mZp2"})
    assert run.scenario("With [redacted]")["message"] == "[redacted], Bearer [redacted]"
    assert "x7Kq9mZp2" not in (plain.root / ".onlooker/scenarios.json").read_text()


def test_a_weak_secret_spoils_no_command_and_no_identity(plain):
    env = {"DB_PASSWORD": "test", "API_TOKEN": "features", "POSTGRES_PASSWORD": "onlooker"}
    plain.feature("Feature: F\nScenario: A test of features\nThen it fails 1 time\nScenario: B\nThen it passes", "test")
    first = plain.run(env=env)
    assert "Rerun: onlooker run features/test.feature:2\n" in first.output
    assert first.scenarios[0]["id"] == "features/test.feature > A test of features"
    second = plain.run("--failed")
    merged = plain.onlooker("report", first.results, second.results, env=env)
    assert [(each["status"], each["flaky"]) for each in merged.scenarios] == [("passed", True), ("passed", False)]
