"""What a person does while a reply is still arriving: scrolling up, selecting words, typing the next question."""

import time
from collections.abc import Callable, Iterator

from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.screen.chat.composer import Composer
from onlooker_drivers.screen.chat.exchange import ScreenExchange
from onlooker_drivers.screen.chat.frame_recorder import FrameRecorder, RecordedDocument
from onlooker_drivers.screen.chat.page_tree import PageNode

_SCROLLED_PIXELS = 400
_SELECTED_CHARACTERS = 30
_STILL_FOR = 0.3
_LONGEST_SCROLL = 3
_MORE_TEXT = "Put `Given the model would write 20,000 characters of prose` before the question."


class Reader:
    def __init__(
        self, exchange: ScreenExchange, recorder: FrameRecorder, composer: Composer, pause: Callable[[float], object]
    ) -> None:
        self._exchange = exchange
        self._recorder = recorder
        self._composer = composer
        self._pause = pause

    def scroll_up(self) -> None:
        """With the mouse's wheel, as a page may tell a person's scrolling from its own by that."""
        document, words = self._first_words()
        if not (place := document.as_reader("scrolled", words)):
            raise SetupError(f"What shows of the reply is too short to scroll. {_MORE_TEXT}")
        document.page.mouse.move(place["x"], place["y"])
        document.page.mouse.wheel(0, -_SCROLLED_PIXELS)
        tops = [None, place["top"]]

        def is_still() -> bool:
            self._pause(_STILL_FOR)
            tops.append((document.as_reader("scrolled", words) or place)["top"])
            return bool(tops[-1] == tops[-2] and (tops[-1] < place["top"] or not place["top"]))

        if not eventually(is_still, timeout=_LONGEST_SCROLL, pause=self._pause):
            raise ProductFault("Could not scroll up: the view did not move, or went straight back.")
        document.as_reader("watchView", words)
        self._note("scrolled up")

    def select(self) -> None:
        document, words = self._first_words()
        document.as_reader("select", words)
        self._note(f"selected “{words}”")

    def start_typing(self, text: str) -> None:
        self._composer.type(text)
        for document in list(self._recorder.documents.values()):
            document.as_reader("watchDraft")
        self._note(f"typed “{text}”")

    def _first_words(self) -> tuple[RecordedDocument, str]:
        """The start of the longest run of text in the reply's first block."""
        exchange = self._exchange
        first = next((part for part in exchange.found.parts if part.text.strip()), None)
        if not (exchange.document and exchange.has_answer and first):
            raise SetupError(
                "None of the reply shows yet. Start with `Given the bot is in the middle of a long reply`."
            )
        return exchange.document, max(_runs(first), key=len).strip().partition("\n")[0][:_SELECTED_CHARACTERS].strip()

    def _note(self, action: str) -> None:
        self._exchange.actions.append((time.time(), action))


def _runs(node: PageNode) -> Iterator[str]:
    if all(child.kind == "span" and not child.elements for child in node.elements):
        yield node.text
        return
    for child in node.children:
        yield from [child] if isinstance(child, str) else _runs(child) if child.kind != "button" else ()
