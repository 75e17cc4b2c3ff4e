"""How its backend may let a product on a screen down."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.services.backend_faults import BackendFault

given, when, then = Vocabulary("Backend faults, for web apps, desktop apps and extensions", Need.NOTHING).decorators()


@given("the backend fails with status {int}")
def backend_fails(context: Context, status: int) -> None:
    """From now on, in this scenario alone, the product's requests get that error status.

    Example: Given the backend fails with status 500
    """
    if not 400 <= status <= 599:
        raise SetupError(f"{status} is no error status. Use one from 400 to 599.")
    world(context).services.backend_faults.set(BackendFault(status=status))


@given("the backend is offline")
def backend_is_offline(context: Context) -> None:
    """From now on, in this scenario alone, the product's requests find nobody there."""
    world(context).services.backend_faults.set(BackendFault())


@given("the backend stalls")
def backend_stalls(context: Context) -> None:
    """From now on, in this scenario alone, the product's requests wait with no answer."""
    world(context).services.backend_faults.set(BackendFault(stalls=True))


@when("the backend recovers")
def backend_recovers(context: Context) -> None:
    """The real backend answers again, starting with any requests that were left waiting."""
    world(context).services.backend_faults.set(None)
