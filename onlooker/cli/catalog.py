"""The sentences that a project knows, for `onlooker steps` and the step reference."""

import inspect
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from textwrap import fill, indent

from behave.matchers import Matcher

from onlooker.cli.behave_arguments import configuration
from onlooker.suite.definitions import all_definitions
from onlooker.suite.loading import NoProject, Suite
from onlooker.vocabulary import OWN_SUBJECT, PARAMETER_TYPES, Sentence
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.text import did_you_mean


@dataclass(frozen=True)
class CatalogEntry:
    """One step definition, as `onlooker steps` shows it."""

    subject: str
    sentence: str
    meaning: str
    example: str

    @classmethod
    def of(cls, definition: Matcher) -> "CatalogEntry":
        if isinstance(definition, Sentence):
            sentence = f"{definition.kind.title()} {definition.pattern}"
            return cls(definition.subject, sentence, definition.meaning, definition.example)
        keyword = "*" if definition.step_type == "step" else definition.step_type.title()
        return cls(OWN_SUBJECT, f"{keyword} {definition.pattern}", inspect.getdoc(definition.func) or "", "")

    def __str__(self) -> str:
        return f"{self.subject} {self.sentence} {self.meaning} {self.example}".lower()


Catalog = dict[str, list[CatalogEntry]]


def load_catalog(words: list[str]) -> Catalog:
    import_module("onlooker_steps")
    # Outside a project there is still the library to list.
    with suppress(NoProject):
        Suite(configuration([])).load_code()
    listings = [CatalogEntry.of(definition) for definition in all_definitions()]
    catalog: Catalog = defaultdict(list)
    for listing in listings:
        if all(word.lower() in str(listing) for word in words):
            catalog[listing.subject].append(listing)
    if not catalog:
        known = sorted(set(re.findall(r"\w+", " ".join(map(str, listings)))))
        raise SetupError(f'No sentence mentions "{" ".join(words)}".{did_you_mean(words[0].lower(), known)}')
    return catalog


def as_text(catalog: Catalog) -> str:
    lines = []
    for subject, listings in catalog.items():
        lines += [subject, "=" * len(subject)]
        for listing in listings:
            lines += [listing.sentence, indent(fill(listing.meaning, 100), "    ")]
            if listing.example not in ("", listing.sentence):
                lines.append(indent(f"Example: {listing.example}", "    "))
        lines.append("")
    return "\n".join([*lines, *(f"{{{n}}}: {meaning}" for n, meaning in _types(catalog))])


def as_markdown(catalog: Catalog) -> str:
    parts = [
        "# Step reference",
        "`onlooker steps --markdown` writes this page from the steps themselves, and the tests run its examples. "
        "A part in (brackets) is optional, and a/b is a choice.",
        "\n".join(
            ["| In a sentence | Stands for |", "|---|---|", *(f"| `{{{n}}}` | {m} |" for n, m in _types(catalog))]
        ),
    ]
    for subject, listings in catalog.items():
        parts.append(f"## {subject}")
        for listing in listings:
            parts.append(f"**`{listing.sentence}`**  \n{listing.meaning}")
            if listing.example not in ("", listing.sentence):
                parts.append(f"````gherkin\n{listing.example}\n````")
    return "\n\n".join(parts)


def _types(catalog: Catalog) -> list[tuple[str, str]]:
    sentences = " ".join(listing.sentence for listings in catalog.values() for listing in listings)
    return [(name, each.meaning) for name, each in PARAMETER_TYPES.items() if f"{{{name}}}" in sentences]
