"""Tells a notice that has just come from words that are on their way out. Both are gone if one waits."""

import re

from onlooker_drivers.screen.sight import Sight, occurrences, plain

_PROGRESS = re.compile(r"(…|\.\.\.|^loading)$", re.IGNORECASE)


class Notices:
    def __init__(self) -> None:
        self._familiar: list[str] = []
        self._alerts: list[str] = []

    def before_action(self, sight: Sight) -> None:
        self._familiar, self._alerts = [sight.wordings[0]], []

    def alerted(self, message: str) -> None:
        self._alerts.append(message)

    def expected(self, text: str, sight: Sight) -> None:
        """The scenario has checked for these words, so it may go on to check that their notice leaves."""
        self._familiar += [text, *self.saying(text, sight)]

    def new_one_saying(self, text: str, sight: Sight) -> str | None:
        if any(occurrences(text, plain(known), any_case=True) for known in self._familiar):
            return None
        return next((notice for notice in self.saying(text, sight) if not _PROGRESS.search(notice)), None)

    def saying(self, text: str, sight: Sight) -> list[str]:
        notices = map(plain, [*(thing.text for thing in sight.things if thing.notice), *self._alerts])
        return [notice for notice in notices if occurrences(text, notice, any_case=True)]
