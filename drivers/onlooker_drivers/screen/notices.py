"""Tracks toasts and alerts, so that a check of absence does not pass by waiting for a new one to fade."""

import re

from onlooker_drivers.screen.snapshot import PageSnapshot, occurrences, plain_text

_PROGRESS = re.compile(r"(…|\.\.\.|^loading)$", re.IGNORECASE)


class Notices:
    def __init__(self) -> None:
        self._known_texts: list[str] = []
        self._alerts: list[str] = []

    def before_action(self, snapshot: PageSnapshot) -> None:
        self._known_texts, self._alerts = [snapshot.texts[0]], []

    def record_alert(self, message: str) -> None:
        self._alerts.append(message)

    def mark_expected(self, text: str, snapshot: PageSnapshot) -> None:
        """The scenario has checked for these words, so it may go on to check that their notice leaves."""
        self._known_texts += [text, *self.find_all(text, snapshot)]

    def find_new(self, text: str, snapshot: PageSnapshot) -> str | None:
        """A notice with that text, unless the text showed before the last action, was expected, or is progress."""
        if any(occurrences(text, plain_text(known), any_case=True) for known in self._known_texts):
            return None
        return next((notice for notice in self.find_all(text, snapshot) if not _PROGRESS.search(notice)), None)

    def find_all(self, text: str, snapshot: PageSnapshot) -> list[str]:
        notices = map(plain_text, [*(element.text for element in snapshot.elements if element.notice), *self._alerts])
        return [notice for notice in notices if occurrences(text, notice, any_case=True)]
