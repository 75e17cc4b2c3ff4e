"""Matchers for what an extension marks on a page, and for what it leaves alone."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from onlooker_drivers.core.text import counted, fold
from onlooker_drivers.extension.observations import Highlights, Outlines, Passage
from onlooker_steps.matchers.check import Check, listing

_BLANK = "the page shows no text, so nothing was checked"


def _words(name: str) -> str:
    """`weakSpots-critical` gives " weak spots critical "."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return f" {' '.join(words)} "


def _is_kind(passage: Passage, kind: str | None) -> bool:
    return kind is None or bool(re.search(rf"(?<! non)(?<! not){re.escape(_words(kind))}", _words(passage.group)))


def _shown(seen: Highlights, kind: str | None = None) -> list[Passage]:
    return [passage for passage in seen.passages if passage.visible and _is_kind(passage, kind)]


def _all_of(seen: Highlights) -> str:
    lines = [f'"{p.text}" as {p.group}{"" if p.visible else ", but it cannot be seen"}' for p in seen.passages]
    return f"Highlighted:{listing(lines, 'nothing')}"


def _as(kind: str | None) -> str:
    return f" as {kind}" if kind else ""


def _on_a_page(expected: str, fault: Callable[[Highlights], str | None]) -> Check[Highlights]:
    return Check(expected, lambda seen: fault(seen) if seen.page_text else _BLANK)


def highlight(text: str, kind: str | None) -> Check[Highlights]:
    def fault(seen: Highlights) -> str | None:
        if any(fold(text) in passage.text for passage in _shown(seen, kind)):
            return None
        return f"it is not{'' if fold(text) in seen.page_text else ' on the page'}. {_all_of(seen)}"

    return _on_a_page(f'"{text}" highlighted{_as(kind)}', fault)


def leave_plain(text: str) -> Check[Highlights]:
    wanted = fold(text)

    def fault(seen: Highlights) -> str | None:
        if wanted not in seen.page_text:
            return "it is not on the page, so nothing was checked"
        touching = [passage for passage in _shown(seen) if _overlap(passage, wanted)]
        return f"it is, in whole or part. {_all_of(Highlights('', tuple(touching)))}" if touching else None

    return _on_a_page(f'"{text}" not highlighted', fault)


def _overlap(passage: Passage, text: str) -> bool:
    # A style can change the case and spacing of what is shown.
    before, inside, after, wanted = (
        fold(each).replace(" ", "").casefold() for each in (passage.before, passage.text, passage.after, text)
    )
    reach = len(wanted) - 1
    return wanted in before[max(len(before) - reach, 0) :] + inside + after[:reach]


def number(count: int, kind: str | None) -> Check[Highlights]:
    def fault(seen: Highlights) -> str | None:
        found = len(_shown(seen, kind))
        return None if found == count else f"{found} {'is' if found == 1 else 'are'}. {_all_of(seen)}"

    return _on_a_page(f"{counted(count, 'passage') if count else 'nothing'} highlighted{_as(kind)}", fault)


def are_exactly(rows: Sequence[tuple[str, str | None]]) -> Check[Highlights]:
    def fault(seen: Highlights) -> str | None:
        left = _shown(seen)
        # A row that names a kind has fewer passages to choose from, so it chooses first.
        for text, kind in sorted(rows, key=lambda row: row[1] is None):
            found = next((p for p in left if p.text == fold(text) and _is_kind(p, kind)), None)
            if not found:
                return f'no highlight{_as(kind)} covers exactly "{text}". {_all_of(seen)}'
            left.remove(found)
        return f"there are more. {_all_of(Highlights('', tuple(left)))}" if left else None

    return _on_a_page(f"exactly the {counted(len(rows), 'passage')} in the table highlighted", fault)


def are_alike() -> Check[Outlines]:
    def fault(outlines: Outlines) -> str | None:
        if not outlines.without_extension:
            return _BLANK
        if outlines.now == outlines.without_extension:
            return None
        now, plain = Counter(outlines.now), Counter(outlines.without_extension)
        if now == plain:
            return "its parts are in another order"
        return (
            f"it has gained:{listing(list(now - plain), 'nothing')}\nand lost:{listing(list(plain - now), 'nothing')}"
        )

    return Check("the page as it is without the extension, but for highlights", fault)
