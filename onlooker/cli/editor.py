"""Completion in an editor, through the Cucumber extension, which reads sentences from Python source."""

import json
import re
from collections.abc import Iterator

from onlooker.report.history import History
from onlooker.suite.definitions import all_definitions
from onlooker.vocabulary import OWN_SUBJECT, PARAMETER_TYPES, Sentence

_CUCUMBER_TYPES = ("string", "float", "word")
# The extension's own {int} cannot be replaced, and does not read 1,000.
_RENAMED = {"int": "whole"}
_OPTIONAL = re.compile(r"\(([^()]*)\)")


def prepare_editor(history: History) -> str:
    """Writes the library's sentences where the extension can find them, and returns its settings."""
    library = [each for each in all_definitions() if isinstance(each, Sentence) and each.subject != OWN_SUBJECT]
    stubs = [
        f'@{each.kind}("{text}")\ndef _(): ...\n'
        for each in library
        for text in _expand_optional_parts(each.pattern.replace("{int}", "{whole}"))
    ]
    with history.locked():
        history.sentences.write_text("\n".join(stubs), encoding="utf-8")
    own_types = [each for each in PARAMETER_TYPES.values() if each.name not in _CUCUMBER_TYPES]
    settings = {
        "cucumber.features": ["features/**/*.feature"],
        "cucumber.glue": ["/".join(history.sentences.parts[-2:]), "steps/*.py", "features/steps/*.py"],
        "cucumber.parameterTypes": [
            {"name": _RENAMED.get(each.name, each.name), "regexp": each.regexp} for each in own_types
        ],
    }
    return json.dumps(settings, indent=2)


def _expand_optional_parts(expression: str) -> Iterator[str]:
    """With and without each optional part: the extension takes a sentence with brackets for a regular expression."""
    if found := _OPTIONAL.search(expression):
        for part in ("", found[1]):
            yield from _expand_optional_parts(expression[: found.start()] + part + expression[found.end() :])
    else:
        yield expression
