"""Steps that make the model fail. A scenario in which the product never meets the failure does not pass."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_drivers.scripted_model.script import CutOff, Die, Refuse, Stall

given, when, then = Vocabulary("The model", Need.SCRIPTED_MODEL).decorators()


@given("the model is overloaded at first")
def model_is_overloaded(context: Context) -> None:
    """The bot's first call for the next answer is refused. A second call succeeds."""
    world(context).model.plan.first.append(Refuse(503, times=1))


@given("the model is down")
def model_is_down(context: Context) -> None:
    """Every call for the next answer is refused with HTTP 503, however often the bot tries."""
    world(context).model.plan.first.append(Refuse(503))


@given("the model's answer is cut off")
def answer_is_cut_off(context: Context) -> None:
    """The next answer ends in the middle, with no error and no finish reason, so that it can pass for complete.

    A bot that does not stream is told that the answer reached the limit of tokens.
    """
    world(context).model.plan.halfway.append(CutOff())


@given("the model dies halfway")
def model_dies(context: Context) -> None:
    """The connection to the model breaks in the middle of the next answer, however often the bot tries."""
    world(context).model.plan.halfway.append(Die())


@given("the model stalls halfway")
def model_stalls(context: Context) -> None:
    """The model falls silent in the middle of the next answer, until the bot gives up on it."""
    world(context).model.plan.halfway.append(Stall())
