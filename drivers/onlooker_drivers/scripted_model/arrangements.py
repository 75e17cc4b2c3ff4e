"""Checks that what a scenario arranged for the model has happened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from onlooker_drivers.core.text import shorten
from onlooker_drivers.scripted_model.record import ModelCall
from onlooker_drivers.scripted_model.script import CallTool, Failure, Script


@dataclass(eq=False)
class Question:
    """Something that a scenario asked, and what the model is to answer."""

    text: str
    """What to send. It is empty for a script that answers whatever an action such as a click makes the product ask."""
    cue: str | None = None
    """The words by which the model knows it. None if the product has a model of its own."""
    script: Script | None = None
    must_be_played: bool = False
    """Whether steps arranged the script. A driver unsets this where the scenario expects silence."""


def find_unplayed_parts(question: Question, calls: Sequence[ModelCall], target: str) -> Iterator[str]:
    """The failure message for each part of the question's script that never happened."""
    if not calls:
        about = f' about "{shorten(question.text, 80)}"' if question.text else ""
        yield (
            f"The bot never asked the scripted model{about}, so what the model was to do never happened. "
            f'If the bot has a model of its own, or none, set `model = "real"` under [{target}].'
        )
    elif calls[-1].outcome == "refused":
        yield f"The model refused the bot's request, as the real {calls[-1].api} would: {calls[-1].remark}"
    for part in question.script.parts if question.script else ():
        if isinstance(part, Failure) and not any(call.failure == part for call in calls):
            yield "The bot left the model before the point at which it was to fail, so that never happened."
        elif isinstance(part, CallTool) and not any(part.name in call.tools for call in calls):
            yield f'The bot left the model before it could use the tool "{part.name}".'


def find_lacking_tool(calls: Sequence[ModelCall]) -> tuple[str, str] | None:
    """A scripted tool that no call offered, and the failure message. A call for a title, say, may offer none."""
    offered = sorted({tool for call in calls for tool in call.tools})
    for tool in (tool for call in calls for tool in call.tools_lacking if tool not in offered):
        listed = ", ".join(f'"{each}"' for each in offered) or "none"
        return tool, f'The bot offers the model no tool called "{tool}". It offers {listed}.'
    return None
