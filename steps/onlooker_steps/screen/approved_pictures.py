"""Approved pictures, for any screen."""

import re

from behave.runner import Context
from hamcrest import assert_that

from onlooker.needs import Need
from onlooker.vocabulary import QUOTED, Vocabulary, parameter_type, unquote
from onlooker.world import world
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.screen.locations import ScreenLocation
from onlooker_steps.screen import locations  # noqa: F401  (it defines {where})
from onlooker_steps.screen.matchers import looks_like

given, when, then = Vocabulary("Looks", Need.SCREEN).decorators()

parameter_type(
    "tolerance",
    r"(?:,? within \d+(?:\.\d+)? ?%)?",
    lambda words: float(re.sub(r"[^\d.]", "", words) or 0),
    "optional: within 0.5%, the share of pixels that may differ",
)
parameter_type(
    "masks",
    rf"(?:,? apart from {QUOTED}(?:(?:,|,? and) {QUOTED})*)?",
    lambda words: [unquote(name) for name in re.findall(QUOTED, words)],
    'optional: apart from "Clock" and "Advert", things on screen that are left out',
)


@then("the screen looks like the approved picture {string}{where}{tolerance}{masks}")
def looks_as_approved(context: Context, name: str, location: ScreenLocation, percent: float, masks: list[str]) -> None:
    """Compares what shows with that picture in the folder `approved`. `onlooker run --approve` writes the picture.

    Example: Then the screen looks like the approved picture "clock" within 0.1%, apart from "Time"
    """
    # Pillow and Playwright are too slow to import for commands that only read the sentences.
    from onlooker_drivers.screen.approved_pictures import ApprovedPictures

    if percent >= 100:
        raise SetupError(f"Any screen is within {percent:g}% of any picture. Use a tolerance such as 0.5%.")
    check, current = looks_like(name, percent, str(context.scenario.location)), world(context)
    assert_that(
        ApprovedPictures(current.screen, current.scenario, location, masks).compare_with(name, check.matches), check
    )
