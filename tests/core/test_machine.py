"""`onlooker setup` and `doctor` on a machine with nothing on its PATH but what a test puts there."""

import re
import sys
from pathlib import Path

import playwright
import pytest

from onlooker_drivers.browser.launch import LEAN_SWITCHES
from onlooker_drivers.core.processes import free_port

# It stands in for the system's package manager: each package becomes a program that prints a version.
APT_GET = """#!/bin/sh
echo "$@" >> "$PATH/../apt.log"
for package in "$@"; do
  case $package in chromium) name=chromium;; xvfb) name=Xvfb;; *) continue;; esac
  printf '#!/bin/sh\\necho Stand-in 1.0\\n' > "$PATH/$name"
  /bin/chmod +x "$PATH/$name"
done
"""


@pytest.fixture
def bare(project):
    project.write("onlooker.toml", "[desktop]\ncommand = 'app'")
    project.write("bin/sudo", '#!/bin/sh\nexec "$@"\n').chmod(0o755)
    project.env = {
        "PATH": str(project.root / "bin"),
        "PLAYWRIGHT_BROWSERS_PATH": str(project.root / "browsers"),
        "PLAYWRIGHT_DOWNLOAD_HOST": f"http://127.0.0.1:{free_port()}",
    }
    return project


pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these describe a Linux machine")


def test_setup_falls_back_to_the_package_manager_and_then_has_nothing_to_do(bare):
    bare.write("bin/apt-get", APT_GET).chmod(0o755)
    bare.onlooker("doctor", env=bare.env).assert_refused("FIX Browser", "FIX Xvfb", "onlooker setup")
    first = bare.onlooker("setup", env=bare.env)
    first.assert_succeeded()
    assert re.search(r"playwright install chromium.*install -y -qq chromium.*install -y -qq xvfb", first.output, re.S)
    (bare.root / "apt.log").unlink()
    second = bare.onlooker("setup", env=bare.env)
    assert "Stand-in 1.0" in second.output
    assert "Running" not in second.output and "Installing" not in second.output
    assert not (bare.root / "apt.log").exists()
    bare.onlooker("doctor", env=bare.env).assert_succeeded()


def test_doctor_names_the_libraries_that_electron_lacks_and_setup_installs_them(bare):
    bare.write("bin/apt-get", APT_GET).chmod(0o755)
    listing = "".join(f"echo '\t{name} (libc6) => /lib/{name}'\n" for name in ("libnss3.so", "libgbm.so.1"))
    bare.write("bin/ldconfig", f"#!/bin/sh\n{listing}").chmod(0o755)
    bare.onlooker("doctor", env=bare.env).assert_refused("FIX GTK", "FIX ALSA", "for Electron", "/lib/libnss3.so")
    bare.onlooker("setup", env=bare.env).assert_succeeded()
    assert re.findall(r"-qq (lib\S+)", (bare.root / "apt.log").read_text()) == ["libgtk-3-0t64", "libasound2t64"]


def test_setup_says_what_to_do_when_it_cannot_install(bare):
    bare.write("bin/apt-get", "#!/bin/sh\necho 'E: no room' >&2; exit 100").chmod(0o755)
    bare.onlooker("setup", env=bare.env).assert_refused("E: no room", "apt-get install -y -qq chromium")


def test_a_browser_that_playwright_downloaded_is_used(bare):
    bare.write("browsers/chromium-1200/chrome-linux64/chrome", "#!/bin/sh\necho Downloaded 2.0").chmod(0o755)
    assert "(Downloaded 2.0)" in bare.onlooker("doctor", env=bare.env).output


def test_a_named_browser_that_is_missing_is_not_replaced_by_another(project):
    project.write("onlooker.toml", "browser = 'tools/browser'")
    project.onlooker("setup").assert_refused("tools/browser", "was not found")


def test_our_switches_keep_all_that_playwright_disables():
    source = (Path(playwright.__file__).parent / "driver/package/lib/coreBundle.js").read_text()
    listing = source.partition("disabledFeatures = [")[2].partition("]")[0]
    theirs = set(re.findall(r'^\s*"(\w+)"', listing, re.M))
    [ours] = [
        switch.partition("=")[2].split(",") for switch in LEAN_SWITCHES if switch.startswith("--disable-features")
    ]
    assert theirs and theirs <= set(ours)
