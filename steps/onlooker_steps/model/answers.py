"""Steps that script what the model does for the next question."""

import json

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.scripted_model.long_answers import code_block, prose
from onlooker_drivers.scripted_model.script import CallTool, Pause, Think
from onlooker_steps.step_data import doc_string, table_of_pairs

given, when, then = Vocabulary("The model", Need.SCRIPTED_MODEL).decorators()

_MOST_CHARACTERS = 400_000
_MOST_LINES = 10_000


@given("the model would answer {string}")
def would_answer(context: Context, answer: str) -> None:
    """Scripts the answer to the next question, in Markdown. The bot has to ask the model for it.

    Example: Given the model would answer "The capital of France is Paris."
    """
    _script_answer(context, answer)


@given("the model would answer")
def would_answer_at_length(context: Context) -> None:
    """Scripts the answer to the next question as the doc string below the step.

    Example: Given the model would answer:
    """
    _script_answer(context, doc_string(context))


@given("the model would write {int} characters of prose")
def would_write_prose(context: Context, characters: int) -> None:
    """Adds about so much text to the next answer.

    Example: Given the model would write 15,000 characters of prose
    """
    plan = world(context).model.plan
    plan.add(prose(_in_range(characters, _MOST_CHARACTERS), first=len(plan.answer or "") + 1))


@given("the model would write a code block of {int} lines")
def would_write_code(context: Context, lines: int) -> None:
    """Adds an indented code block to the next answer. A line has about 40 characters.

    Example: And the model would write a code block of 40 lines
    """
    world(context).model.plan.add(code_block(_in_range(lines, _MOST_LINES)))


@given("the model would first think {string}")
def would_think(context: Context, reasoning: str) -> None:
    """Sends this as reasoning, which no reader should see, before the next answer.

    Example: Given the model would first think "They seem unsure, so I should keep this simple."
    """
    world(context).model.plan.first.append(Think(reasoning))


@given("the model would first use the tool {string}", Need.TOOLS.by_name())
def would_use_tool(context: Context, name: str) -> None:
    """Calls one of the bot's tools, with the arguments in the table below the step; the answer follows its result.

    A value in [brackets] or {braces}, a number, true or false is read as JSON. A bot with no such tool fails.

    Example: Given the model would first use the tool "ask_confirmation":
    """
    arguments = table_of_pairs(context) if context.table else {}
    world(context).model.plan.first.append(
        CallTool(name, {key: _json_or_text(value) for key, value in arguments.items()})
    )


@given("the model writes {int} characters a second")
def set_pace(context: Context, pace: int) -> None:
    """Sets the pace of the next scripted answer. Otherwise it is 800, or as fast as it takes to end within 3 seconds.

    Example: Given the model writes 600 characters a second
    """
    world(context).model.plan.pace = _in_range(pace, _MOST_CHARACTERS)


@given("the model pauses for {float} second(s) halfway")
def pause_halfway(context: Context, seconds: float) -> None:
    """The next answer stands still in the middle, and then goes on.

    Example: Given the model pauses for 2 seconds halfway
    """
    world(context).model.plan.halfway.append(Pause(seconds))


def _script_answer(context: Context, answer: str) -> None:
    plan = world(context).model.plan
    if plan.answer is not None:
        raise SetupError("The next answer is scripted already, and this step would replace it unused. Remove one.")
    plan.answer = answer


def _in_range(number: int, most: int) -> int:
    if not 0 < number <= most:
        raise SetupError(f"The number has to be from 1 to {most:,}.")
    return number


def _json_or_text(value: str) -> object:
    try:
        return json.loads(value)
    except ValueError as error:
        if value.startswith(("[", "{")):
            raise SetupError(f"{value} is not valid JSON: {error}.") from None
        return value
