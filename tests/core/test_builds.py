"""No run tests a build that is older than its sources."""

import subprocess

from support.projects import Running

# The desktop app and the extension are built by one function, which this step calls as their drivers do.
STEP = """
from onlooker import then, world
from onlooker_drivers.core.build import ensure_built

@then("it is built")
def built(context):
    ensure_built(world(context).scenario, world(context).settings.desktop, "desktop")
"""
BUILD = """
echo built >> ../builds.log
mkdir -p dist && cat src/* ../shared/* > dist/main.js && echo "$FLAVOUR" > dist/flavour.js
if [ -e ../edit.log ]; then rm ../edit.log; echo late > src/a.js; fi
if [ -e ../fail.log ]; then rm ../fail.log; echo half > dist/main.js; exit 1; fi
"""


def built_project(plain):
    """The features are one package of a repository, beside the app and a package that the app uses."""
    plain.write(
        "onlooker.toml",
        "[desktop]\ncommand = 'x'\ncwd = '../app'\nbuild = 'sh build.sh'\noutputs = ['../app/dist/main.js']",
    )
    plain.write("steps/built.py", STEP)
    plain.scenarios("Then it is built")
    for name, text in {"app/build.sh": BUILD, "app/src/a.js": "a\n", "shared/s.json": "s\n"}.items():
        plain.write(f"../{name}", text)
    git(plain, "init", "-q")


def git(plain, *words):
    subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@b.c", *words], cwd=plain.root.parent, check=True)


def test_any_change_of_the_sources_is_built_and_no_change_is_not(plain):
    def tested(**env):
        plain.run(env=env).assert_passed()
        return "".join(plain.lines("../app/dist/main.js"))

    built_project(plain)
    git(plain, "add", "shared", "app")
    git(plain, "commit", "-qm", "First")
    assert tested() == "as"
    plain.scenarios("Then it is built", "Then it is built")
    assert (tested(), len(plain.lines("../builds.log"))) == ("as", 1)

    git(plain, "checkout", "-qb", "other")
    plain.write("../shared/s.json", "t\n")
    assert tested(E2E_BUILD="0") == "as"
    assert tested() == "at"
    git(plain, "commit", "-qam", "Second")
    git(plain, "checkout", "-q", "-")
    assert tested() == "as"
    added = plain.write("../app/src/b.png", "b\n")
    assert tested() == "abs"
    added.unlink()
    assert tested() == "as"
    tested(FLAVOUR="mint")
    assert plain.lines("../app/dist/flavour.js") == ["mint"]

    plain.write("../edit.log", "The source is edited while the build runs.")
    assert (tested(), tested()) == ("as", "lates")
    plain.write("../fail.log", "The build fails halfway.")
    plain.run(env={"E2E_BUILD": "1"}).assert_refused("build exited with code 1")
    assert tested() == "lates"


def test_watch_builds_a_change_outside_the_project(plain):
    built_project(plain)
    running = Running(["onlooker", "run", "--watch", "--no-html"], plain.root, None, None)
    try:
        next(line for line in running.process.stdout if line.startswith("Watching"))
        plain.write("../shared/s.json", "t\n")
        next(line for line in running.process.stdout if line.startswith("Watching"))
    finally:
        running.process.terminate()
        running.wait()
    assert (plain.lines("../app/dist/main.js"), len(plain.lines("../builds.log"))) == (["a", "t"], 2)
