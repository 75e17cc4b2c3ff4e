"""The rules of judgement, on journals written by hand."""

import time
from dataclasses import replace

import pytest

from onlooker_drivers.reply.breakage import CHECKS
from onlooker_drivers.reply.placeholders import role_of_text
from onlooker_drivers.reply.timeline import Role, SamplingGap
from onlooker_drivers.reply.words import first_missing, first_repeated, shows_ending, words
from onlooker_drivers.screen.chat.settings import ScreenSettings  # noqa: F401
from onlooker_drivers.screen.chat.timeline import ScreenReply
from onlooker_drivers.scripted_model.arrangements import Question
from onlooker_drivers.scripted_model.long_answers import long_answer, prose
from onlooker_drivers.scripted_model.script import Say, Script
from onlooker_drivers.slack import checks  # noqa: F401
from onlooker_drivers.slack.conversation.exchange import Exchange, ExchangeStart
from onlooker_drivers.slack.conversation.sorting import Conversation
from onlooker_drivers.slack.model.journal import MessageVersion
from onlooker_drivers.slack.model.timeline import Prompt
from onlooker_steps.matchers.reply import streaming
from onlooker_steps.matchers.reply.breakage import looks_unbroken
from support.projects import REPO


def version(at, text, ts="2", **fields):
    return MessageVersion(at, "C", ts, "BOT", "1", text=text, **fields)


def reply_of(entries, scripted=None):
    prompt, script = Prompt(0, "mention", "Hi", "ME", "C", "1"), scripted and Script((Say(scripted),))
    conversation, exchange = Conversation("BOT"), Exchange(ExchangeStart(prompt, Question("", script=script)))
    conversation.begin(exchange)
    conversation.add_entries(entries)
    exchange.wait.settled_frames = len(exchange.log.frames)
    return exchange.freeze()


@pytest.mark.parametrize(
    ("role", "texts"),
    [
        (Role.PLACEHOLDER, ["...", "…", "⏳", "Thinking…", "🤔 thinking", "Claude is typing...", "@U01 thinking…"]),
        (
            Role.PROGRESS,
            ["Hang tight…", "Got it! Let me think…", "Just a second", "⏳ Un momento", "Pensando...", "考え中…"],
        ),
        (Role.PROGRESS, ["⏳ Please wait while I process your request", "⏳ Fetching data.", "Running tests... 3/10"]),
        (
            Role.ANSWER,
            [
                "Interesting question 🤔 The answer is Paris.",
                "Running cd .. takes you up a folder.",
                "It is Paris. Let me know if you need more…",
                "⌛ The request timed out",
                "One minute",
            ],
        ),
        (
            Role.PROGRESS,
            ["Searching the docs…", "🔧 Running tests...", "Let me check that.", "Looking into it", "One moment"],
        ),
        (
            Role.ANSWER,
            [
                "👍",
                "42",
                "Thinking is hard.",
                "Nothing comes to mind...",
                "Beijing",
                "Checking the logs is wise.",
                "Well... no.",
                "Let me see: it is 4.",
            ],
        ),
    ],
)
def test_an_answer_is_told_from_a_sign_of_work(role, texts):
    assert {text: role_of_text(text) for text in texts} == dict.fromkeys(texts, role)


@pytest.mark.parametrize("answer", [long_answer(), prose(20_000)])
def test_any_loss_or_repeat_of_a_generated_answer_shows(answer):
    wanted = words(answer)
    assert first_missing(wanted, ["note", *wanted, "done"]) is None
    assert first_repeated(wanted, wanted) is None
    for at in range(0, len(wanted) - 8, 97):
        assert first_missing(wanted, wanted[:at] + wanted[at + 1 :]) is not None
        assert first_repeated(wanted, wanted[: at + 8] + wanted[at:]) is not None


def test_a_word_cut_between_two_messages_is_not_missing():
    assert first_missing(["an", "answer", "here"], ["an", "ans", "wer", "here"]) is None


def test_a_refrain_is_not_taken_for_the_end():
    song = "Row your boat gently down the stream. " * 3
    assert not shows_ending(song[:80], song)
    assert shows_ending(song, song)


def test_a_gap_in_the_sampling_is_no_stall():
    reply = reply_of([version(1, "One"), version(9, "One two")])
    assert not streaming.never_stalls_for(3).matches(reply)
    assert streaming.never_stalls_for(3).matches(replace(reply, gaps=(SamplingGap(2, 9, "rate limit"),)))
    assert not streaming.never_stalls_for(3).matches(replace(reply, gaps=(SamplingGap(2, 8, "nothing new after it"),)))


def test_text_that_moves_to_the_next_message_is_not_lost():
    first, moved = prose(300), prose(300, first=100)
    reply = reply_of([version(1, f"{first}\n{moved}"), version(2, first), version(3, moved, ts="3")])
    assert streaming.never_loses_text().matches(reply)
    assert looks_unbroken([]).matches([reply])


SHORT = "Paris is the capital of France, on the Seine."
LOG = "\n".join(f"Step {n}: open the atlas at page {n} and look for capitals" for n in range(1, 5))
FOOTER = version(2, "Was this helpful?", ts="3")


def section(text, **fields):
    return ({"type": "section", "text": {"type": "mrkdwn", "text": text, **fields}},)


@pytest.mark.parametrize(
    ("check", "entries", "scripted"),
    [
        ("lost-text", [version(1, prose(300)), FOOTER, version(3, prose(300), deleted=True)], None),
        ("lost-text", [version(1, SHORT), FOOTER, version(3, SHORT, deleted=True)], SHORT),
        ("lost-text", [version(1, SHORT), version(2, "Finished in 3 seconds, with nothing else to report.")], SHORT),
        ("lost-text", [version(1, prose(300)), version(2, "Done.")], SHORT),
        ("lost-text", [version(1, LOG.replace("Step", "• Tip")), version(2, "Done.")], None),
        ("placeholder", [version(1, f"_Thinking..._\n{SHORT}")], None),
        ("placeholder", [version(1, f"{SHORT} Thinking...")], None),
        ("channel-ping", [version(1, "", blocks=section("Hello @channel!"))], None),
    ],
)
def test_it_looks_broken(check, entries, scripted):
    assert f"[{check}]" in looks_unbroken([]).find_fault([reply_of(entries, scripted)])


@pytest.mark.parametrize(
    ("entries", "scripted"),
    [
        ([version(1, LOG), version(2, SHORT)], None),
        ([version(1, LOG), version(2, SHORT, ts="3"), version(3, LOG, deleted=True)], None),
        ([version(1, prose(300)), version(2, SHORT)], SHORT),
        ([version(n, f"The deployment finished without any errors on node {n}", ts=str(n)) for n in (2, 3)], None),
        ([version(n, text, ts=str(n)) for n, text in enumerate(["Paris", "---", "Rome", "---", "Oslo"], 2)], None),
        ([version(1, f"Thinking...\n{SHORT}")], f"Thinking...\n{SHORT}"),
        ([version(1, "", blocks=section("Hello @channel!", verbatim=True))], None),
        ([version(1, "", blocks=section("Type `@here`, or write to me@here.example\n```\n@everyone\n```"))], None),
    ],
)
def test_it_does_not_look_broken(entries, scripted):
    assert looks_unbroken([]).find_fault([reply_of(entries, scripted)]) is None


def test_the_manual_has_the_row_of_each_check():
    for page, on_a_screen in (("slack", False), ("streaming", True)):
        listed = [each for each in CHECKS.values() if (each.applies_to is ScreenReply) == on_a_screen]
        rows = [f"| `{each.name}` | {each.finds} | {each.allows} |".replace("|  |", "| |") for each in listed]
        assert "\n".join(["|---|---|---|", *rows, "", ""]) in (REPO / f"docs/{page}.md").read_text()


def test_an_invisible_character_is_no_answer():
    assert not reply_of([version(1, "\u200b")]).answers


def many_versions(count):
    text = f"```\nretry()\n```\n{prose(1000)}"
    return [version(n, f"{text} Round {n}.") for n in range(count)]


def many_messages(count):
    return [version(n, f"```\nretry({n})\n```\n{prose(1000, first=n * 50)}", ts=str(n + 2)) for n in range(count)]


@pytest.mark.parametrize(("journal", "count"), [(many_versions, 10_000), (many_messages, 1_000)])
def test_judging_takes_linear_time(journal, count):
    def cost(entries):
        began = time.process_time()
        reply = reply_of(entries)
        assert looks_unbroken([]).matches([reply])
        assert streaming.keeps_fences_balanced().matches(reply)
        assert streaming.never_loses_text().matches(reply)
        return time.process_time() - began

    assert cost(journal(count)) < 30 * cost(journal(count // 10))
