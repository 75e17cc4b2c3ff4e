"""Steps about cards, buttons, menus, forms and files."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_steps.reply.helpers import expect_reply
from onlooker_steps.slack.matchers import cards
from onlooker_steps.step_data import table_of_pairs

given, when, then = Vocabulary("Slack: cards and controls", Need.SLACK).decorators()


@then("the reply has a card titled {string}", Need.CARDS)
def has_card(context: Context, title: str) -> None:
    """A message is laid out with blocks or an attachment, and this is its header or its first line.

    Example: Then the reply has a card titled "Release 4.2"
    """
    expect_reply(context, cards.has_card(title), "cards")


@then("the reply has the button {string}", Need.BUTTONS)
def has_button(context: Context, label: str) -> None:
    """The finished reply offers a button with this label.

    Example: Then the reply has the button "Approve"
    """
    expect_reply(context, cards.has_button(label), "buttons")


@then("the reply has the file {string}", Need.FILES)
def has_file(context: Context, name: str) -> None:
    """The bot has uploaded a file of this name with its reply.

    Example: Then the reply has the file "totals.csv"
    """
    expect_reply(context, cards.has_file(name), "files")


@when("I click {string} in the reply", Need.BUTTONS | Need.INTERACTIVITY)
def click(context: Context, label: str) -> None:
    """Waits for the reply and clicks its button. From then on, "the reply" is what the bot does about the click.

    Example: When I click "Approve" in the reply
    """
    world(context).slack.click(label)


@when("I choose {string} in the reply", Need.BUTTONS | Need.INTERACTIVITY)
def choose(context: Context, option: str) -> None:
    """Waits for the reply and picks this option from one of its menus.

    Example: And I choose "Staging" in the reply
    """
    world(context).slack.choose(option)


@then("the bot opens the form {string}", Need.FORMS)
def opens_form(context: Context, title: str) -> None:
    """A modal with this title is open.

    Example: Then the bot opens the form "New ticket"
    """
    expect_reply(context, cards.opens_form(title), "forms")


@when("I submit the bot's form", Need.FORMS | Need.INTERACTIVITY)
def submit_form(context: Context) -> None:
    """Fills in the open modal from the table below the step, a label and a value in each row, and submits it.

    Example: When I submit the bot's form:
    """
    world(context).slack.submit_form(table_of_pairs(context) if context.table else {})
