"""Step definitions: Cucumber expressions that accept text as people type it, each with its `Need`."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Protocol, TypeVar

from behave.matchers import Matcher
from behave.model_type import Argument
from behave.runner import the_step_registry

from onlooker.needs import Need

# The one that behave's own decorators fill. At start-up behave rebinds `step_registry.registry` to an unused one.
registry = the_step_registry

OWN_SUBJECT = "This project"
Kind = Literal["given", "when", "then"]
StepFunction = TypeVar("StepFunction", bound=Callable[..., None])

# Quoted text ends at its closing quote. It may hold \", a quoted "phrase", or any quotes of another kind.
_INNER_PHRASE = r"""(?<![\w"\\.,!?])"[^"\s](?:[^"]*[^"\s])?"(?!\w)"""
QUOTED = (
    rf"""(?:"(?:\\"|{_INNER_PHRASE}|[^"])*"|[“„”](?:“[^“”]*”|[^“”])*[”“"]|"[^"“”]*”|['‘](?:[^'‘’]|\b['’]\b)*['’])"""
)


def unquote(quoted: str) -> str:
    """The text inside a match of QUOTED. Other backslashes stay, as paths and patterns need them."""
    return quoted[1:-1].replace('\\"', '"')


@dataclass(frozen=True)
class ParameterType:
    name: str
    regexp: str
    convert: Callable[[str], Any]
    meaning: str

    @property
    def regexps(self) -> list[str]:
        return [self.regexp]


class _ParameterTypes(dict[str, ParameterType]):
    """Stands in for Cucumber's registry, whose own {string} knows only straight quotes."""

    def lookup_by_type_name(self, name: str) -> ParameterType | None:
        return self.get(name)


PARAMETER_TYPES = _ParameterTypes()


def parameter_type(name: str, regexp: str, convert: Callable[[str], Any], meaning: str) -> None:
    """Lets sentences use `{name}`. The pattern may hold only groups of the form (?:...)."""
    PARAMETER_TYPES[name] = ParameterType(name, regexp, convert, meaning)


parameter_type("string", QUOTED, unquote, "text in quotes")
parameter_type("int", r"\d{1,3}(?:,\d{3})+|\d+", lambda digits: int(digits.replace(",", "")), "a whole number")
parameter_type("float", r"\d+(?:\.\d+)?|\.\d+", float, "a number, such as 2 or 0.5")
parameter_type("word", r"\S+", str, "one word")


class Sentence(Matcher):  # type: ignore[misc]
    """A step definition. Its docstring is its catalog entry: the meaning, then `Example:` and a step that uses it."""

    def __init__(self, function: Callable[..., None], expression: str, kind: Kind, subject: str, needs: Need) -> None:
        super().__init__(function, expression, "step")
        self.kind, self.subject, self.needs = kind, subject, needs
        # Compiling every expression would double the start-up time; the fixed first words rule most of them out.
        self._first_words = re.split(r"\S*[{(/\\']", expression, maxsplit=1)[0].lower()

    @cached_property
    def _compiled(self) -> tuple[re.Pattern[str], list[ParameterType]]:
        from cucumber_expressions.expression import CucumberExpression

        expression = CucumberExpression(self.pattern, PARAMETER_TYPES)
        pattern = re.sub(r"(?<=[a-zA-Z])'(?=[a-z ])", "['’]", expression.regexp)
        return re.compile(pattern, re.IGNORECASE), expression.parameter_types

    def compile(self) -> "Sentence":
        return self

    def check_match(self, step_text: str) -> list[Argument] | None:
        if not step_text.lower().startswith(self._first_words):
            return None
        pattern, types = self._compiled
        # People end a sentence with a full stop, or with a colon before a doc string or table.
        found = pattern.match(step_text) or pattern.match(step_text.rstrip(".: "))
        if not found:
            return None
        return [
            Argument(*found.span(group), found[group], parameter.convert(found[group]))
            for group, parameter in enumerate(types, 1)
        ]

    def needs_of(self, step_text: str) -> Need:
        arguments = self.check_match(step_text)
        return self.needs.named(str(arguments[0].value)) if arguments else self.needs

    @property
    def meaning(self) -> str:
        return " ".join((inspect.getdoc(self.func) or "").partition("Example:")[0].split())

    @property
    def example(self) -> str:
        """A sentence with no parameters is its own example."""
        given = (inspect.getdoc(self.func) or "").partition("Example:")[2]
        return inspect.cleandoc(given) or f"{self.kind.title()} {self.pattern}"


def is_check(function: object) -> bool:
    """Whether a step's function was defined with `then`, ours or behave's."""
    ours = [each for each in registry.steps["step"] if isinstance(each, Sentence) and each.kind == "then"]
    return any(each.func is function for each in [*ours, *registry.steps["then"]])


class Decorator(Protocol):
    def __call__(self, expression: str, needs: Need = ...) -> Callable[[StepFunction], StepFunction]: ...


@dataclass(frozen=True)
class Vocabulary:
    """Defines sentences on one subject. As in Cucumber, a sentence works after any keyword; `then` marks a check."""

    subject: str
    needs: Need = Need.NOTHING

    def given(self, expression: str, needs: Need = Need.NOTHING) -> Callable[[StepFunction], StepFunction]:
        return self._define("given", expression, needs)

    def when(self, expression: str, needs: Need = Need.NOTHING) -> Callable[[StepFunction], StepFunction]:
        return self._define("when", expression, needs)

    def then(self, expression: str, needs: Need = Need.NOTHING) -> Callable[[StepFunction], StepFunction]:
        return self._define("then", expression, needs)

    def _define(self, kind: Kind, expression: str, needs: Need) -> Callable[[StepFunction], StepFunction]:
        def register(function: StepFunction) -> StepFunction:
            if inspect.iscoroutinefunction(function):
                raise TypeError(f"{function.__name__} is async, and would pass without running. Use a plain def.")
            if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
                raise TypeError(f"{function.__name__} has a yield, and would pass without running. Remove it.")
            registry.steps["step"].append(Sentence(function, expression, kind, self.subject, self.needs | needs))
            return function

        return register

    def decorators(self) -> tuple[Decorator, Decorator, Decorator]:
        """`given, when, then` as plain names, which is the form that editors look for."""
        return self.given, self.when, self.then


given, when, then = Vocabulary(OWN_SUBJECT).decorators()
