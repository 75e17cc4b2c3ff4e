"""The files that a web app downloads."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_drivers.core.text import fold, shorten
from onlooker_drivers.web.downloaded_file import DownloadedFile
from onlooker_steps.matchers.check import Check, listing
from onlooker_steps.screen.assertions import assert_absent, assert_soon, require_text

given, when, then = Vocabulary("Web app", Need.WEB).decorators()

Files = tuple[DownloadedFile, ...]


def _include(name: str, text: str = "") -> Check[Files]:
    def fault(files: Files) -> str | None:
        file = next((file for file in reversed(files) if file.name == name), None)
        if file is None:
            return f"there is none of that name. Files downloaded so far:{listing([file.name for file in files])}"
        if file.path is None:
            return f"its download failed: {file.failure}" if file.failure else "its download has not finished"
        held = file.path.read_text(encoding="utf-8-sig", errors="replace") if text else ""
        return None if fold(text) in fold(held) else f"it holds: {shorten(held) or 'nothing'}"

    return Check(f'a downloaded file "{name}"' + (f' that contains "{text}"' if text else ""), fault)


def _are_none() -> Check[Files]:
    return Check("no download", lambda files: f"there was:{listing([file.name for file in files])}" if files else None)


@then("the file {string} is downloaded")
def is_downloaded(context: Context, name: str) -> None:
    """A file of that name has arrived whole in this scenario.

    Example: Then the file "about.txt" is downloaded
    """
    web = world(context).web
    assert_soon(web.begin_check(), web.downloads.files, _include(require_text(name)))


@then("the downloaded file {string} contains {string}")
def download_contains(context: Context, name: str, text: str) -> None:
    """The latest file of that name has arrived whole, and holds that text.

    Example: Then the downloaded file "basket.csv" contains "Tea,3 €"
    """
    web = world(context).web
    assert_soon(web.begin_check(), web.downloads.files, _include(require_text(name), require_text(text)))


@then("nothing is downloaded{for_seconds}")
def nothing_is_downloaded(context: Context, seconds: float) -> None:
    """No download has begun since the last action, and none does before the next.

    Example: Then nothing is downloaded
    """
    web = world(context).web
    assert_absent(web.begin_check(), web.downloads.since_the_action, _are_none(), seconds)
