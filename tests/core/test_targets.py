"""A target plugs in through the registry alone."""

import re
import shutil

import pytest

from onlooker import Need
from onlooker.targets import TARGETS
from support.projects import REPO

STEPS = """
    from onlooker import Need, then, world

    @then("the toy says {string}", Need.TOY)
    def says(context, word):
        assert world(context).toy.word == word, f"It said {world(context).toy.word}"
"""
MORE = """
    Feature: More
      Scenario: It is wrong
        Then the toy says "goodbye"
      @batteries
      Scenario: It is flat
        Then the toy says "hello"
"""


@pytest.fixture
def with_toy(tmp_path):
    """The environment for a copy of Onlooker whose registry has one more target."""
    code = tmp_path / "code"
    shutil.copytree(REPO / "onlooker", code / "onlooker")
    registry = code / "onlooker/targets.py"
    text = registry.read_text().replace(
        "    @abstractmethod", "    toy = _Registered(ToyTarget())\n    @abstractmethod"
    )
    registry.write_text(f"from toy.registration import ToyTarget\n{text}")
    shutil.copytree(REPO / "tests/core/toy", code / "toy")
    return {"PYTHONPATH": str(code)}


def test_a_fourth_target_works_in_every_command(project, with_toy):
    (project.root / "onlooker.toml").unlink()
    project.write("word.toy", "hello")
    project.write("steps/toy_steps.py", STEPS)
    assert "Found: Talking toy" in project.onlooker("init", env=with_toy).output
    project.run("-D", "start_method=spawn", env=with_toy).assert_passed()
    assert project.onlooker("toy", "where", env=with_toy).output == f"{project.root / 'word.toy'}\n"
    project.onlooker("doctor", env=with_toy).assert_refused("FIX toy-winder", "ok  Toy: word.toy")
    project.onlooker("setup", env=with_toy).assert_refused("Install the toy-winder by hand")

    project.feature(MORE, "more")
    project.write("word.toy", "a-long-secret")
    project.write("onlooker.toml", "[toy]\nfile = 'word.toy'\nenv = { TOY_TOKEN = 'a-long-secret' }")
    run = project.run("features/more.feature", env=with_toy)
    assert [(each["target"], each["status"], each["message"]) for each in run.scenarios] == [
        ("Talking toy", "failed", "It said [redacted]"),
        ("Talking toy", "skipped", "batteries are not included"),
    ]
    project.write("onlooker.toml", "[toy]\nfiel = 'word.toy'")
    project.run(env=with_toy).assert_refused("`toy.fiel` is not a setting. Did you mean: file")


def test_the_core_names_no_target_outside_the_registry():
    # As a string, section, attribute, need or title. "extension" and "web" are also ordinary words.
    forms = [
        rf"""(?<!list\[)(?<=["'.[]){each.name}\b|\b{each.name.upper()}\b|{each.name.title()}(?!Address)"""
        for each in TARGETS
    ]
    names = re.compile("|".join(forms))
    shared = ["onlooker", *(f"drivers/onlooker_drivers/{name}" for name in ("core", "services", "target"))]
    files = [file for folder in shared for file in (REPO / folder).rglob("*.py")]
    code = {file: re.sub(r'""".*?"""', "", file.read_text(), flags=re.S) for file in files}
    assert [file.name for file, text in code.items() if names.search(text)] == ["targets.py"]


def test_a_misspelt_need_is_refused():
    with pytest.raises(AttributeError, match="Did you mean: LOCAL_SLACK"):
        _ = Need.LOCAL_SLAK
