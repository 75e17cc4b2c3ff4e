"""A project whose steps need no product, for tests of the runner itself."""

import json
import textwrap
from collections import defaultdict
from xml.etree import ElementTree

from onlooker_drivers.core.waiting import eventually
from support.projects import Project

STEPS = """
import contextlib, io, os, signal, subprocess, sys, time
from pathlib import Path

import allure
from behave import when as behave_when
from PIL import Image

from onlooker import Media, Need, Unavailable, given, then, when, world
from onlooker_drivers.core.processes import Process
from onlooker_drivers.core.waiting import eventually

import shared_things


def leave(name, text=""):
    with open(name, "a") as file:
        file.write(text + "\\n")


def lines(name):
    return Path(name).read_text().splitlines() if Path(name).exists() else []


@given("all is ready")
def ready(context):
    pass


@behave_when('I do "{anything}"')
def stock_step(context, anything):
    pass


@then("it passes")
def passes(context):
    world(context).evidence.note("Runs on", "C:\\\\new = é")
    leave("ran", f"{context.scenario.name} {os.getpid()}")


@then("it fails")
def fails(context):
    picture = io.BytesIO()
    Image.new("RGB", (300, 100), "red").save(picture, "PNG")
    world(context).evidence.attach("The broken thing", picture.getvalue(), Media.PNG, headline=True)
    raise AssertionError("the product is wrong")


@then("it fails saying {string}")
def fails_saying(context, text):
    text = text.encode().decode("unicode_escape")
    world(context).evidence.attach("Said", text, Media.TEXT)
    world(context).evidence.add_samples([{"elapsed_ms": 1, "text": text, "balanced": True}])
    raise AssertionError(text)


@then("it errs")
def errs(context):
    raise KeyError("oops")


@then("it is unavailable")
def unavailable(context):
    raise Unavailable("there is no moon")


@then("it exits")
def exits(context):
    sys.exit(0)


@then("it fails {int} time(s)")
def fails_at_first(context, times):
    leave("tries")
    assert len(lines("tries")) > times, "not yet"


@then("the text is {string}")
def text_is(context, text):
    leave("texts", repr((text, context.text and str(context.text))))


@then("it attaches through Allure")
def attaches(context):
    with allure.step("An inner step"):
        allure.attach("inside", name="Note")


@then("it attaches {int} bytes")
def attaches_much(context, size):
    world(context).evidence.attach("Much", b"x" * size, Media.TEXT)


@then("{int} scenarios meet")
def meet(context, count):
    leave("arrived")
    assert eventually(lambda: len(lines("arrived")) >= count, timeout=60), "they did not overlap"


@then("it has no company")
def alone(context):
    leave("log", f"in {context.scenario.name}")
    time.sleep(0.1)
    leave("log", f"out {context.scenario.name}")


@when("a cleanup will raise")
def bad_cleanup(context):
    context.add_cleanup(lambda: 1 / 0)


@when("it starts a process that leaves its group")
def starts(context):
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], start_new_session=True)


@when("its worker is killed")
def killed(context):
    os.kill(os.getpid(), signal.SIGKILL)


@when("it hangs")
def hangs(context):
    leave("hanging", str(os.getpid()))
    time.sleep(600)


@when("it fills the {word} folder")
def fills(context, which):
    scenario = world(context).scenario
    folder = scenario.folder if which == "temporary" else Path(context.config.userdata["results"])
    with contextlib.suppress(OSError), open(folder / "filler", "wb", buffering=0) as file:
        for _ in range(1000):
            file.write(bytes(65536))


@when("it hangs deaf")
def hangs_deaf(context):
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    time.sleep(600)


@then("it uses the shared thing")
def uses_shared(context):
    scenario = world(context).scenario
    assert scenario.shared.once(shared_things.server, scenario.run).echo(scenario.key) == scenario.key


@when("the shared thing will accuse it")
def accused(context):
    scenario = world(context).scenario
    scenario.shared.once(shared_things.server, scenario.run).accuse(scenario.key)


@when("the shared thing dies")
def shared_dies(context):
    scenario = world(context).scenario
    scenario.shared.once(shared_things.server, scenario.run).die()
"""

SHARED = """
import os, signal, sys
from contextlib import contextmanager

from onlooker_drivers.core.shared_resources import LateFault
from onlooker_drivers.core.processes import Process


class Server:
    accused = []

    def echo(self, text):
        return text

    def accuse(self, key):
        self.accused.append(LateFault(key, "it wrote after the end"))

    def die(self):
        os.kill(os.getpid(), signal.SIGKILL)

    def late_faults(self):
        return self.accused


@contextmanager
def server(run):
    with open("starts", "a") as file:
        file.write("start\\n")
    command = [sys.executable, "-c", "import time; time.sleep(600)"]
    with Process("The server", command, cwd=run.root, env=os.environ, log=run.log("server")):
        yield Server()
"""


class PlainProject(Project):
    def __init__(self, root, settings=""):
        super().__init__(root, settings)
        self.write("steps/library.py", STEPS)
        self.write("shared_things.py", SHARED)

    def scenarios(self, *bodies, name="check"):
        """A feature whose scenarios are named s1, s2 and so on. Semicolons part the steps."""
        texts = [f"Scenario: s{n}\n" + body.replace("; ", "\n") for n, body in enumerate(bodies, 1)]
        return self.feature("Feature: Check\n" + "\n".join(texts) + "\n", name)

    def hooks(self, source):
        self.write("environment.py", textwrap.dedent(source))

    def lines(self, name):
        return (self.root / name).read_text().splitlines() if (self.root / name).exists() else []

    def wait_for(self, name, count=1):
        assert eventually(lambda: len(self.lines(name)) >= count, timeout=120)


def allure_results(run):
    return [json.loads(file.read_text()) for file in (run.results / "allure-results").glob("*-result.json")]


def assert_one_truth(run, *statuses, run_error=False):
    """The scenarios ended so, in file order, and every output says the same."""
    assert [scenario["status"] for scenario in run.scenarios] == list(statuses), run.output
    expected = sorted([*statuses, *["broken"] * run_error])
    assert run.exit_code == (1 if "failed" in expected else 2 if "broken" in expected else 0), run.output
    assert run.report["exit_code"] == run.exit_code

    by_test = defaultdict(list)
    for result in allure_results(run):
        by_test[result["historyId"]].append(result)
    assert sorted(max(tries, key=lambda each: each["start"])["status"] for tries in by_test.values()) == expected

    tags = {"failure": "failed", "error": "broken", "skipped": "skipped"}
    cases = list(ElementTree.parse(run.results / "junit.xml").iter("testcase"))
    assert sorted(next((tags[c.tag] for c in case if c.tag in tags), "passed") for case in cases) == expected
    assert len({(case.get("classname"), case.get("name")) for case in cases}) == len(cases)

    assert f"{statuses.count('passed')} passed, {statuses.count('failed')} failed" in run.output
    assert not run.survivors
