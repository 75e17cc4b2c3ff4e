"""Our options as behave's, so that `onlooker` and `behave` select and run alike."""

import re

from behave.configuration import Configuration
from behave.exception import ConfigError, TagExpressionError

from onlooker_drivers.core.errors import SetupError


def selecting(tags: list[str] | None, names: list[str] | None) -> list[str]:
    return [*(f"--tags={each}" for each in tags or []), *(f"--name={each}" for each in names or [])]


def configuration(arguments: list[str]) -> Configuration:
    try:
        return Configuration(arguments)
    except TagExpressionError as error:
        raise SetupError(f"--tags is not a tag expression: {error}") from None
    except re.error as error:
        raise SetupError(f"--name is a regular expression, and this one is not valid: {error}.") from None
    except (ConfigError, ValueError) as error:
        raise SetupError(f"behave's settings could not be read: {error}") from None
