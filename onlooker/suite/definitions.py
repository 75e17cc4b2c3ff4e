"""Looks up step definitions: ours, and those that a team wrote with behave's own decorators."""

from functools import cache

from behave.matchers import Matcher
from behave.model import Step

from onlooker.vocabulary import Sentence, registry


def all_definitions() -> list[Matcher]:
    return [definition for definitions in registry.steps.values() for definition in definitions]


@cache
def matching(step_type: str, text: str) -> tuple[Matcher, ...]:
    candidates = registry.steps[step_type] + (registry.steps["step"] if step_type != "step" else [])
    return tuple(definition for definition in candidates if definition.match(text))


def definitions_of(step: Step) -> tuple[Matcher, ...]:
    return matching(step.step_type, step.name)


def is_defined(text: str) -> bool:
    return any(matching(step_type, text) for step_type in ("given", "when", "then"))


def is_check(step: Step) -> bool:
    """Whether the step is defined with our `then`, or, for behave's own decorators, is written under Then."""
    return any(
        definition.kind == "then" if isinstance(definition, Sentence) else step.step_type == "then"
        for definition in definitions_of(step)
    )
