"""Finds the sentences that none of a project's targets can serve."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from behave.model import Step

from onlooker.needs import Need
from onlooker.suite.bot_choice import is_for_another_bot
from onlooker.suite.definitions import definitions_of
from onlooker.suite.parsing import Mistake
from onlooker.suite.scenarios import SelectedScenario, needs_of_step
from onlooker.targets import TARGETS
from onlooker.vocabulary import Sentence
from onlooker_drivers.screen.locations import ScreenLocation
from onlooker_drivers.target.interface import Target

if TYPE_CHECKING:
    from onlooker.settings import Settings

_WITH_SCREENS = [target for target in TARGETS if target.opening_step]


def unserved_sentences(cases: Iterable[SelectedScenario], settings: "Settings") -> Iterator[Mistake]:
    """The first such step of each scenario."""
    configured = {target.name for target, _ in settings.configured()}
    for case in cases:
        unserved = (
            (step, what, able)
            for step in case.scenario.all_steps
            for what, able in _demands_of(step)
            if configured.isdisjoint(target.name for target in able)
        )
        if first := next(unserved, None):
            step, what, able = first
            sections = " or ".join(f"[{target.name}]" for target in able)
            advice = "Add that section, change the step, or leave the scenario out with --tags."
            yield Mistake(
                case.file.path, step.line, f'"{step.name}" {what}, and the settings have no {sections}. {advice}'
            )
        elif (bot := case.needs.bot) and (mistake := _meant_for_another_bot(case, bot, configured)):
            yield mistake


def _meant_for_another_bot(case: SelectedScenario, bot: Target[Any, Any], configured: set[str]) -> Mistake | None:
    for step in case.scenario.all_steps:
        needs = needs_of_step(step)
        if is_for_another_bot(needs, bot):
            message = f"has no meaning for the bot of [{bot.name}], which this scenario talks to."
        elif Need.BOT in needs and not configured:
            message = f"needs a bot, and the settings have no [{bot.name}] or other target."
            return Mistake(case.file.path, step.line, f'"{step.name}" {message}')
        elif Need.BOT in needs and bot.name not in configured:
            message = "could mean the bot of several targets, or of none in the settings."
        else:
            continue
        return Mistake(case.file.path, step.line, f'"{step.name}" {message} Say which, with `Given the chat is in …`.')
    return None


def _demands_of(step: Step) -> Iterator[tuple[str, list[Target[Any, Any]]]]:
    """What the step asks for, each with the targets that offer it."""
    for sentence in definitions_of(step):
        if not isinstance(sentence, Sentence):
            continue
        yield from ((f"is for the target {target.name}", [target]) for target in sentence.needs.targets)
        if Need.SCREEN in sentence.needs:
            yield "needs a screen", _WITH_SCREENS
        for argument in sentence.check_match(step.name) or []:
            if isinstance(argument.value, ScreenLocation) and (
                Need.BOT not in sentence.needs or argument.value != ScreenLocation()
            ):
                kind = argument.value.page_kind.value
                yield f"looks at the {kind}", [target for target in _WITH_SCREENS if kind in target.page_kinds]
