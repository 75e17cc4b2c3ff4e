"""Which text is the answer, and whether it was passed on unspoilt, on journals written by hand."""

import time

import pytest

from onlooker_drivers.reply.breakage import faults_in
from onlooker_drivers.reply.timeline import Role
from onlooker_drivers.scripted_model.arrangements import Question
from onlooker_drivers.scripted_model.deltas import deltas
from onlooker_drivers.scripted_model.long_answers import prose
from onlooker_drivers.scripted_model.record import ModelCall, ModelRecord
from onlooker_drivers.scripted_model.script import Die, Say, Script
from onlooker_drivers.slack import checks  # noqa: F401
from onlooker_drivers.slack.conversation.exchange import Exchange, ExchangeStart
from onlooker_drivers.slack.model.journal import MessageVersion, ViewVersion
from onlooker_drivers.slack.model.timeline import Prompt
from onlooker_steps.matchers.reply import streaming

QUESTION = "What is the capital of France?"
ANSWER = "The capital of France is undoubtedly Paris, which lies on the river Seine."
JAPANESE = "日本の首都は東京です。\n\nコンピューターで地図を調べてください。"
LIST = "# Steps\n\nDo **all** of this:\n\n1. Save the file\n2. Run `make`\n\n```sh\ncd app\nmake all\n```"
TABLE = "Two cities:\n\n| City | Country |\n|---|---|\n| Paris | France |\n| Rome | Italy |\n\nBoth are capitals."
TRACEBACK = 'Traceback (most recent call last):\n  File "bot.py", line 3, in ask\n    x["a"]\nKeyError: \'a\''


def section(text, button=None):
    block = {"type": "section", "text": {"type": "mrkdwn", "text": text}}
    accessory = {"type": "button", "action_id": "a", "text": {"type": "plain_text", "text": button}}
    return ({**block, "accessory": accessory} if button else block,)


def reply_of(messages, scripted=None, *, edits=False, failure=None, placeholders=(), form=None):
    script = scripted and Script((Say(scripted),))
    exchange = Exchange(
        ExchangeStart(Prompt(0, "mention", QUESTION, "ME", "C", "1"), Question("", script=script)), placeholders
    )
    for at, message in enumerate(messages, 2):
        content = {"text": message} if isinstance(message, str) else {"blocks": message}
        exchange.add_version(MessageVersion(at, "C", "2" if edits else str(at), "BOT", "1", **content))
    if form:
        exchange.entries.append(ViewVersion(1, "V", "ME", "modal", "views.open", "Details", section(form)))
    if scripted:
        outcome = "failed" if failure else "answered"
        call = ModelCall("any", (), (), True, 0, 1, outcome, sent="" if failure else scripted, failure=failure)
        exchange.set_model(ModelRecord((call,)))
    exchange.wait.settled_frames = len(messages)
    return exchange.freeze()


def faults(*args, **kwargs):
    return "\n".join(f"[{name}] {fault}" for name, fault in faults_in(reply_of(*args, **kwargs), ()))


@pytest.mark.parametrize(
    "note",
    [
        "Ich sehe in den Unterlagen nach und melde mich gleich mit einer Antwort zurück.",
        "資料を確認しています。少々お待ちください。",
        f"You asked: {QUESTION}",
        "Looking up the capital of France",
        section("Je cherche.", button="Arrêter"),
    ],
)
def test_a_note_is_not_the_scripted_answer_and_may_give_way(note):
    assert not reply_of([note], ANSWER).answers
    reply = reply_of([note, "The", "The capital of…", ANSWER], ANSWER, edits=True)
    assert [frame.role is Role.ANSWER for frame in reply.frames] == [False, True, True, True]
    assert streaming.never_loses_text().matches(reply)


@pytest.mark.parametrize(
    ("scripted", "shown"),
    [
        ("Paris", "My answer: Paris"),
        ("Thinking…", "Thinking…"),
        ("👍", "👍"),
        ("It is Paris, on the Seine, in the north.", "It is Paris [1], on the Seine [2], in the north [3]."),
        ('{"intent": "greet"}', "Hello to you."),
    ],
)
def test_a_short_or_unusual_script_is_answered(scripted, shown):
    assert reply_of([shown], scripted).answers
    assert not faults([shown], scripted)


@pytest.mark.parametrize(
    ("text", "button", "answers"),
    [("Searching the docs…", "Stop", False), ("Suche läuft", "Stop", False), ("Delete 3 branches?", "Yes", True)],
)
def test_a_button_does_not_make_a_note_an_answer(text, button, answers):
    assert bool(reply_of([section(text, button)]).answers) == answers


@pytest.mark.parametrize("sent", [":hourglass: _Bitte warten Sie_", "⌛ _Bitte warten Sie_"])
@pytest.mark.parametrize("setting", [":hourglass:", "⌛ Bitte", ":hourglass: _Bitte warten Sie_", "Bitte warten"])
def test_placeholders_match_as_sent_and_as_drawn(sent, setting):
    assert reply_of([sent], placeholders=[setting]).frames[0].role is Role.PLACEHOLDER


@pytest.mark.parametrize(
    ("scripted", "messages", "fault"),
    [
        (ANSWER, ["".join(map(str.strip, deltas(ANSWER)))], "words run together"),
        (ANSWER, [ANSWER.replace(", ", ",")], "words run together"),
        (ANSWER, [" ".join(deltas(ANSWER))], "a word is broken in two"),
        (ANSWER, [ANSWER[:30], ANSWER[30:]], "torn across"),
        (ANSWER, [ANSWER[:30] + "\n(1/2)", ANSWER[30:]], "torn across"),
        (ANSWER, [ANSWER.replace("The ", "")], 'lacks 1 word of the answer, first "The"'),
        (ANSWER, [ANSWER.replace(" the river", " river")], "lacks 1 word"),
        (ANSWER, [ANSWER.removesuffix(" Seine.")], 'first "Seine"'),
        (ANSWER, [ANSWER.replace("Paris", "Paris Paris")], "shows twice"),
        (f"{ANSWER} It is big.", [ANSWER.replace("the river", "river the") + " It is big."], "out of order"),
        ("It is done.\n\nNow rest.", ["".join(filter(str.strip, deltas("It is done.\n\nNow rest.")))], "fused"),
        (f"{ANSWER}\n\n{prose(100)}", [prose(100), ANSWER], "out of order"),
        ("I have read it.\n\nTomorrow is dry.", ["I have read it. Tomorrow is dry."], "fused"),
        ("Roses are red,\nviolets are blue.", ["Roses are red,violets are blue."], "words run together"),
        (LIST, ["*Steps*\nDo *all* of this: 1. Save the file 2. Run `make`\n```\ncd app\nmake all\n```"], "fused"),
        (LIST, ["*Steps*\nDo *all* of this:\n• Save the file\n• Run `make`\n```\ncd app make all\n```"], "fused"),
        (TABLE, ["Two cities:\nBoth are capitals."], "lacks 6 words"),
        ("Столица Франции находится на Сене.", ["Столица Франциинаходится на Сене."], "words run together"),
        (JAPANESE, [JAPANESE.replace("\n", "")], "fused"),
        (JAPANESE, [JAPANESE.replace("東京", "")], "lacks 2 words"),
        (JAPANESE, [" ".join(deltas(JAPANESE))], "spaces are strewn"),
        (JAPANESE, [JAPANESE[:16], JAPANESE[16:]], "torn across"),
    ],
)
def test_a_garbled_answer_looks_broken(scripted, messages, fault):
    found = faults(messages, scripted)
    assert "[garbled]" in found
    assert fault in found


@pytest.mark.parametrize(
    ("scripted", "messages"),
    [
        (ANSWER, [f"> {QUESTION}\n{ANSWER}\n_The atlas, page 3_"]),
        (ANSWER, [ANSWER.replace("is ", "is\n")]),
        (ANSWER, ["(1/2) The capital of France is undoubtedly", "(2/2) Paris, which lies on the river Seine."]),
        ("It is done.\n\nThen we rest a while.", ["It is done. (Tbc)\nThen we rest a while."]),
        ("Roses are red,\nviolets are blue.", ["Roses are red, violets are blue."]),
        (LIST, ["*Steps:* Do *all* of this:\n• Save the file\n• Run `make`\n```cd app\nmake all```"]),
        (TABLE, ["Two cities:\n• City: Paris, Country: France\n• City: Rome, Country: Italy\nBoth are capitals."]),
        ("See [the guide](https://example.com/a) for more.", ["See the guide (https://example.com/a) for more."]),
        ("<think>They want a city.</think>It is Paris [1], I am sure.", ["It is Paris, I am sure."]),
        ("It is **un**believable, they say.", ["It is *un* believable, they say."]),
        ("日本の首都は**東京**です。", ["日本の首都は *東京* です。"]),
        (JAPANESE, [JAPANESE[:6], JAPANESE[6:]]),
        (f"Python then prints:\n```\n{TRACEBACK}\n```", [f"Python then prints:\n```\n{TRACEBACK}\n```"]),
    ],
)
def test_an_answer_in_another_shape_is_sound(scripted, messages):
    assert not faults(messages, scripted)


@pytest.mark.parametrize(
    "text",
    [
        TRACEBACK,
        f"Fehler:\n```\n{TRACEBACK}\n```\nBitte noch einmal versuchen.",
        "Could not start: ConnectionError(MaxRetryError(\"Pool(host='files.example.test', port=443)\"))",
        ":warning: Failed: `TypeError: x is not a function`",
        "Error: boom\n    at ask (/app/bot.js:10:5)\n    at async run (/app/bot.js:20:3)",
        "java.lang.NullPointerException\n\tat com.example.Bot.ask(Bot.java:42)",
        "Error code: 429 - {'error': {'message': 'Slow down', 'type': 'rate_limit'}}",
        '{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}',
        "Sorry, I hit an error: 'NoneType' object has no attribute 'text'",
        "Error: connect ECONNREFUSED 127.0.0.1:5432",
        "[object Object]",
    ],
)
def test_an_exception_looks_broken_in_a_message_or_a_form(text):
    assert "[exception]" in faults([text])
    assert '[exception] it showed a raw error in the form "Details"' in faults([], form=text)
    assert "[exception]" in faults([f"{ANSWER}\n{text}"], ANSWER)


@pytest.mark.parametrize(
    "text",
    [
        "A KeyError means that the key is missing.",
        "`TypeError: x is not a function` tells you that x holds something else.",
        f"A traceback looks like this:\n```\n{TRACEBACK}\n```",
        "Use this:\n```\nif not name:\n    raise ValueError('no name')\n```",
        f"```\n{TRACEBACK}\n```\nThe dictionary has no such key, so see how it is filled before line 3 reads it.",
        "Sorry, something went wrong. Please try again.",
    ],
)
def test_talk_of_an_exception_is_sound(text):
    assert not faults([text])


def test_a_sign_of_writing_left_after_the_whole_answer_looks_broken():
    assert "[placeholder]" in faults([f"{ANSWER} ... :writing_hand:"], ANSWER)
    assert not faults([f"{ANSWER} ... :writing_hand:", ANSWER], ANSWER, edits=True)
    assert not faults(["Time will tell… ⏳"], "Time will tell… ⏳")


def test_a_missing_delta_printed_as_a_word_looks_broken():
    assert "[exception]" in faults(["undefined"])
    assert "[exception]" in faults([f"undefined{ANSWER}"], ANSWER)
    assert "[exception]" in faults([f"{ANSWER}None"], ANSWER)
    assert not faults(["None"])
    assert not faults(["It returns undefined"])


def test_after_an_arranged_failure_only_a_raw_dump_looks_broken():
    assert not faults(["Sorry, that failed: APIConnectionError: Connection error."], ANSWER, failure=Die())
    assert "[exception]" in faults([TRACEBACK], ANSWER, failure=Die())


def test_a_form_is_judged_as_a_message_is():
    assert "[open-markup]" in faults([], form="Total:\n```\n40")
    assert "[garbled]" in faults([], ANSWER, form=ANSWER.replace(" is ", "is"))
    assert not faults([], ANSWER, form=f"*Answer*\n{ANSWER}")


@pytest.mark.parametrize("spoil", [str, lambda text: text.replace("its ", ""), lambda text: text[:99] + text[::-1]])
def test_judging_a_relay_takes_linear_time(spoil):
    def cost(length):
        text, began = prose(length), time.process_time()
        faults(spoil(text).split("\n\n"), text)
        return time.process_time() - began

    assert cost(100_000) < 30 * cost(10_000)
