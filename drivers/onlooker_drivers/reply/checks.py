"""The checks of `nothing looks broken` that hold on any target."""

import re
from collections.abc import Iterable, Iterator

from onlooker_drivers.reply.breakage import check, unfinished
from onlooker_drivers.reply.document import FlawKind
from onlooker_drivers.reply.error_dumps import error_dump
from onlooker_drivers.reply.findings import Finding, excerpt, flaws_of_kinds, when
from onlooker_drivers.reply.garbling import garbled
from onlooker_drivers.reply.lost_text import lost_in_the_end, overwritten
from onlooker_drivers.reply.reading import Reading
from onlooker_drivers.reply.repeats import repeated_message
from onlooker_drivers.reply.timeline import AnyReply, Form, Frame, Role
from onlooker_drivers.reply.words import TELLING_PHRASE, letters, phrases, words
from onlooker_drivers.scripted_model.script import Think

_MODEL_TOKEN = re.compile(
    r"</?(?:think|thinking|thought|reasoning|scratchpad)>|<\|\w+\|>|^\s*NO_(?:R(?:E(?:P(?:LY?)?)?)?)?\s*$", re.MULTILINE
)


@check("open-markup", finds="A fence, span, link or mention that is never closed", allows="Markers inside code")
def open_markup(reply: AnyReply) -> Iterator[str | None]:
    return flaws_of_kinds(reply, *(kind for kind in FlawKind if kind.is_open))


@check(
    "raw-markdown",
    finds="`**bold**`, `# headings`, `[links](…)` or table pipes as raw text, in any version",
    allows="The notification text beside blocks",
)
def raw_markdown(reply: AnyReply) -> Iterator[str | None]:
    return flaws_of_kinds(
        reply, FlawKind.RAW_BOLD, FlawKind.RAW_HEADING, FlawKind.RAW_LINK, FlawKind.RAW_TABLE, FlawKind.CJK_EMPHASIS
    )


@check("language-tag", finds="`python` as the first line of a mrkdwn code block", allows="Tags in Markdown")
def language_tag(reply: AnyReply) -> Iterator[str | None]:
    return flaws_of_kinds(reply, FlawKind.LANGUAGE_TAG)


@check("double-escaping", finds="`&amp;` on screen; a mention or link wrapped twice", allows="The same inside code")
def double_escaping(reply: AnyReply) -> Iterator[str | None]:
    return flaws_of_kinds(reply, FlawKind.DOUBLE_ESCAPE, FlawKind.DOUBLE_WRAP)


@check(
    "escaped-newlines",
    finds="`\\n` on screen in place of a line break",
    allows="The same inside code or quotation marks; Windows paths; talk about it",
)
def escaped_newlines(reply: AnyReply) -> Iterator[str | None]:
    return flaws_of_kinds(reply, FlawKind.ESCAPED_NEWLINE)


@check(
    "raw-latex",
    finds="`$x^2$` or `\\frac{1}{2}` as raw text",
    allows="The same inside code; prices; an answer about LaTeX",
)
def raw_latex(reply: AnyReply) -> Iterator[str | None]:
    return flaws_of_kinds(reply, FlawKind.RAW_LATEX)


@check(
    "raw-html",
    finds="`<br>` or `<b>bold</b>` as raw text",
    allows="The same inside code; `List<String>`; an answer about HTML",
)
def raw_html(reply: AnyReply) -> Iterator[str | None]:
    return flaws_of_kinds(reply, FlawKind.RAW_HTML)


@check("split-characters", finds="Half of an emoji, or U+FFFD")
def split_characters(reply: AnyReply) -> Iterator[str | None]:
    return flaws_of_kinds(reply, FlawKind.SPLIT_CHARACTER)


@check(
    "garbled",
    finds="In the scripted answer: words run together, broken, dropped, doubled or out of order; paragraphs, items or "
    "lines of code fused; a word torn across messages",
    allows="Other markup, rewrapped lines, a header or footer, a split between words, a part sent as a file",
)
def garbled_answer(reply: AnyReply) -> Iterator[str]:
    answers = [frame for frame in reply.answers if frame.role is Role.ANSWER]
    shown = [each.reading for each in reply.answers] or [form.reading for form in reply.last_forms]
    if not reply.relayed or not shown:
        return
    finished = reply.model.calls[-1].outcome == "answered" and not reply.cut_short and not reply.obstacles
    whole = finished and bool(answers) and not any(frame.has_files for frame in answers)
    if fault := garbled(reply.relayed, shown, whole=whole):
        yield Finding(fault, answers[-1] if answers else None)


@check(
    "exception",
    finds="An exception, a stack trace, an API's error body or `[object Object]`, shown as it is",
    allows="An answer that explains one; an apology, which may name the error if the scenario made the model fail",
)
def exception(reply: AnyReply) -> Iterator[str]:
    expected = letters(f"{reply.question} {reply.intended.text if reply.intended else ''}")
    failed = any(call.failure for call in reply.model.calls)
    for reading, place, frame in _places(reply.messages, reply.last_forms):
        beside_an_answer = bool(reply.relayed and frame and frame.role is Role.ANSWER)
        if dump := error_dump(reading, expected, beside_an_answer=beside_an_answer, after_a_failure=failed):
            yield Finding(f"it showed a raw error {place}:\n{excerpt(dump, 200)}", frame, dump)
            return


@check(
    "duplicates",
    finds="A message posted twice, a draft left beside its final form, a part of the scripted answer repeated",
    allows="A quote of the question",
)
def duplicates(reply: AnyReply) -> Iterator[str | None]:
    yield repeated_message(reply)


@check(
    "placeholder",
    finds='"Thinking…" or a cursor still there at the end',
    allows="A note of progress above the answer; an ephemeral",
)
def placeholder(reply: AnyReply) -> Iterator[str]:
    if still_waiting := unfinished(reply, "placeholder"):
        yield from still_waiting
    elif reply.answers and (frame := next((frame for frame in reply.messages if frame.placeholder), None)):
        yield Finding(f"a placeholder was left {when(frame)}:\n{excerpt(frame.placeholder)}", frame, frame.placeholder)


@check("status", finds="A status or a running task still there at the end", allows="Reactions")
def status(reply: AnyReply) -> list[str]:
    return unfinished(reply, "status")


@check(
    "lost-text",
    finds="An answer that shrank, was deleted, or was overwritten by a later turn",
    allows="A short note or a log of steps that gives way to the answer; text that moves to the next message",
)
def lost_text(reply: AnyReply) -> Iterator[str | None]:
    yield overwritten(reply) or lost_in_the_end(reply)


@check(
    "leaked-reasoning",
    finds="The scripted reasoning, tags such as `<think>`, or the start of `NO_REPLY`",
    allows="Task cards; the same inside code",
)
def leaked_reasoning(reply: AnyReply) -> Iterator[str]:
    private = _private_phrases(reply)
    for reading, place, frame in _places(reply.frames, reply.forms):
        token = _MODEL_TOKEN.search(reading.prose)
        shown = " ".join(words(reading.body)) if private else ""
        if leaked := token[0].strip() if token else next((phrase for phrase in private if phrase in shown), None):
            yield Finding(f'the model\'s private "{leaked}" showed {place}', frame, leaked)
            return


def _places(frames: Iterable[Frame], forms: Iterable[Form]) -> Iterator[tuple[Reading, str, Frame | None]]:
    """What each version shows, the words for when and where, and the frame if it is a message's."""
    yield from ((frame.reading, when(frame), frame) for frame in frames)
    yield from ((form.reading, form.when, None) for form in forms)


def _private_phrases(reply: AnyReply) -> list[str]:
    """The phrases of the scripted reasoning that are in neither the question nor the answer."""
    if not reply.script:
        return []
    thought = words(" ".join(part.text for part in reply.script.parts if isinstance(part, Think)))
    public = " ".join(words(f"{reply.question} {reply.script.text}")) if thought else ""
    return [phrase for phrase in phrases(thought, min(TELLING_PHRASE, len(thought))) if phrase not in public]
