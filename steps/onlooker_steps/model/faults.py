"""Steps that make the model fail. A scenario in which the product never meets the failure does not pass."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_drivers.scripted_model.script import Die, Refuse, Stall

given, when, then = Vocabulary("The model", Need.SCRIPTED_MODEL).decorators()


@given("the model is overloaded at first")
def model_is_overloaded(context: Context) -> None:
    """The bot's first call for the next answer is refused. A second call succeeds."""
    world(context).model.plan.first.append(Refuse(503, times=1))


@given("the model dies halfway")
def model_dies(context: Context) -> None:
    """The connection to the model breaks in the middle of the next answer, however often the bot tries."""
    world(context).model.plan.halfway.append(Die())


@given("the model stalls halfway")
def model_stalls(context: Context) -> None:
    """The model falls silent in the middle of the next answer, until the bot gives up on it."""
    world(context).model.plan.halfway.append(Stall())
