"""Steps that check what a product passed to the model."""

from behave.runner import Context
from hamcrest import assert_that

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_drivers.core.errors import SetupError
from onlooker_steps.model.matchers import was_not_told, was_told

given, when, then = Vocabulary("The model", Need.SCRIPTED_MODEL).decorators()


@then("the model was told {string}")
def model_was_told(context: Context, text: str) -> None:
    """The bot passed this text to the model along with my latest question, whose answer has to be scripted.

    Example: And the model was told "My cat is called Biscuit."
    """
    assert_that(world(context).model.latest_record(), was_told(text))


@then("the model was not told {string}")
def model_was_not_told(context: Context, text: str) -> None:
    """Nothing that the bot sends the model for my latest question holds this text, in any case, now or later.

    The question's answer has to be scripted, and the model has to be asked.

    Example: And the model was not told "Biscuit"
    """
    if not text.strip():
        raise SetupError("Give the text that the model must not be told.")
    world(context).model.keep_checking(lambda record: assert_that(record, was_not_told(text)))
