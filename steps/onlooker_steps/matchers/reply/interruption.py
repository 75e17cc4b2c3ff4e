"""Matchers for a reply that was interrupted, or that a later question followed."""

import re

from onlooker_drivers.reply.findings import Finding, reads, when
from onlooker_drivers.reply.lost_text import overwritten
from onlooker_drivers.reply.timeline import AnyReply
from onlooker_drivers.reply.words import TELLING_PHRASE, first_missing, letters, phrases, words
from onlooker_drivers.scripted_model.script import Hold, Script
from onlooker_steps.matchers.check import Check
from onlooker_steps.matchers.reply.answer_check import answer_check

_WORDS_FOR_CUT_SHORT = re.compile(
    r"interrupt|stopp|cancel|abort|supersed|sorry|apolog|error|wrong|fail|restart|incomplete|unavailable|unable"
    r"|could ?n.t|timed out|try again|cut (?:short|off)|⚠|🛑|⏹|❌"
)


def says_it_was_cut_short() -> Check[AnyReply]:
    def find_fault(reply: AnyReply) -> str | None:
        scripted = reply.intended.text.casefold() if reply.intended else ""
        shown = "\n".join([*(frame.reading.text for frame in reply.messages), reply.beside]).casefold()
        if not _adds_word_for_cut_short(shown, scripted):
            return reads(reply, "it ends with no word of that")
        is_whole = bool(scripted) and first_missing(words(scripted), words(shown)) is None
        if (
            reply.cut_short
            or (reply.met_refusal and not is_whole)
            or any(call.failure for call in reply.model.calls[-1:])
        ):
            return None
        return reads(reply, "nothing in the scenario cut it short, so nothing was checked")

    return answer_check("a reply that says that it was cut short", find_fault)


def _adds_word_for_cut_short(shown: str, scripted: str) -> bool:
    """The answer may have such words itself, and a notice may have taken its place."""
    if len(_WORDS_FOR_CUT_SHORT.findall(shown)) > len(_WORDS_FOR_CUT_SHORT.findall(scripted[: len(shown)])):
        return True
    all_letters, known = letters(scripted), set(phrases(words(scripted), TELLING_PHRASE))
    return any(
        letters(line) not in all_letters and known.isdisjoint(phrases(words(line), TELLING_PHRASE))
        for line in filter(_WORDS_FOR_CUT_SHORT.search, shown.split("\n"))
    )


def goes_no_further() -> Check[AnyReply]:
    def find_fault(reply: AnyReply) -> str | None:
        parts = reply.script.parts if reply.script else ()
        if not reply.cut_short or Hold() not in parts:
            return "it was never stopped, so nothing was checked"
        hold = parts.index(Hold())
        said, held_back = (set(phrases(words(Script(half).text))) for half in (parts[:hold], parts[hold:]))
        rest = held_back - said
        for frame in reply.frames:
            if went_on := next((phrase for phrase in phrases(words(frame.reading.text)) if phrase in rest), None):
                return Finding(f'it went on to "{went_on}" {when(frame)}', frame, went_on)
        return None if reply.model.hung_up else "the bot let the model write on to the end"

    expected = "a reply that stops where it was, along with the model"
    with_answer = answer_check(expected, find_fault).find_fault

    def has_begun(reply: AnyReply) -> bool:
        return not (reply.script and reply.script.parts[0] == Hold())

    return Check(expected, lambda reply: with_answer(reply) if has_begun(reply) else find_fault(reply))


def is_unchanged() -> Check[AnyReply]:
    has_answer: Check[AnyReply] = answer_check("an earlier reply that stays as it was", lambda _: None)
    return Check(str(has_answer), lambda reply: overwritten(reply) or has_answer.find_fault(reply))
