"""Steps that check how the reply is drawn."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary, parameter_type
from onlooker_steps.matchers.reply import rendering
from onlooker_steps.reply.helpers import expect_reply

given, when, then = Vocabulary("How the reply looks", Need.BOT).decorators()

parameter_type("styled", "|".join(rendering.STYLES), str.lower, ", ".join(rendering.STYLES))


@then("the reply shows {string} {styled}")
def reply_shows(context: Context, text: str, style: str) -> None:
    """This text is drawn in that style. A line that is all bold counts as a heading, as mrkdwn has none.

    Example: Then the reply shows "Lisbon" in bold
    """
    expect_reply(context, rendering.shows(text, style))


@then("the reply links {string} to {string}")
def reply_links(context: Context, label: str, target: str) -> None:
    """The text is a link that a reader can click, and it leads to that address.

    Example: Then the reply links "Python" to "https://www.python.org"
    """
    expect_reply(context, rendering.links(label, target))


@then("the reply has a table whose columns line up")
def reply_has_table(context: Context) -> None:
    """The table is drawn, or it is in a code block and aligned by display width, wide characters included."""
    expect_reply(context, rendering.has_aligned_table())
