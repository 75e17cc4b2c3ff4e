"""The public API, for a team's own steps.

from onlooker import Context, then, world

@then("the title is {string}")
def title_is(context: Context, title: str) -> None:
    assert world(context).screen.page.title() == title
"""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary, given, parameter_type, then, when
from onlooker.world import World, world
from onlooker_drivers.core.errors import ProductFault, SetupError, Unavailable
from onlooker_drivers.core.evidence import Media

__all__ = [
    "Context",
    "Media",
    "Need",
    "ProductFault",
    "SetupError",
    "Unavailable",
    "Vocabulary",
    "World",
    "given",
    "parameter_type",
    "then",
    "when",
    "world",
]
