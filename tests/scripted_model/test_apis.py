"""Every behaviour, through each API, with the vendor's own SDK."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import anthropic
import httpx2
import openai
import pytest

from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.scripted_model.cues import normalize_cue
from onlooker_drivers.scripted_model.script import (
    DEFAULT_SCRIPT,
    CallTool,
    Die,
    Hold,
    Pause,
    Refuse,
    Say,
    Stall,
    Think,
)

TEXT = 'Café 👩‍👩‍👧 "quoted"\n\n```python\nprint(1)\n```\n' * 3
ERRORS = (openai.APIError, anthropic.APIError, httpx2.TransportError)
STRICT = {"api_key": "none", "max_retries": 0, "_strict_response_validation": True}
SCHEMA = {"type": "object"}


@dataclass
class Heard:
    text: str
    reasoning: str
    calls: list
    """Each has an id, a name and arguments."""
    history: list = field(repr=False)


class Chat:
    def __init__(self, url):
        self.api = openai.OpenAI(base_url=f"{url}/v1", **STRICT).chat.completions

    def ask(self, messages, streaming, tools=()):
        tools = [{"type": "function", "function": {"name": name, "parameters": SCHEMA}} for name in tools]
        request = {"model": "m", "messages": messages, "tools": tools}
        if streaming:
            with self.api.stream(**request, stream_options={"include_usage": True}) as stream:
                completion = stream.until_done().current_completion_snapshot
        else:
            completion = self.api.create(**request)
        assert completion.usage.total_tokens
        message = completion.choices[0].message
        calls = [(c.id, c.function.name, json.loads(c.function.arguments)) for c in message.tool_calls or ()]
        return Heard(message.content or "", getattr(message, "reasoning_content", ""), calls, [message.to_dict()])

    def open(self, messages):
        return self.api.create(model="m", messages=messages, stream=True)

    def result(self, call_id, text):
        return {"role": "tool", "tool_call_id": call_id, "content": text}


class Responses:
    def __init__(self, url):
        self.api = openai.OpenAI(base_url=f"{url}/v1", **STRICT).responses

    def ask(self, messages, streaming, tools=()):
        tools = [{"type": "function", "name": name, "parameters": SCHEMA, "strict": False} for name in tools]
        request = {"model": "m", "input": messages, "tools": tools}
        if streaming:
            with self.api.stream(**request) as stream:
                events = list(stream)
            response = events[-1].response
            assert "".join(e.delta for e in events if e.type == "response.output_text.delta") == response.output_text
        else:
            response = self.api.create(**request)
        reasoning = "".join(item.summary[0].text for item in response.output if item.type == "reasoning")
        calls = [(c.call_id, c.name, json.loads(c.arguments)) for c in response.output if c.type == "function_call"]
        return Heard(response.output_text, reasoning, calls, [item.to_dict() for item in response.output])

    def open(self, messages):
        return self.api.create(model="m", input=messages, stream=True)

    def result(self, call_id, text):
        return {"type": "function_call_output", "call_id": call_id, "output": text}


class Messages:
    def __init__(self, url):
        self.api = anthropic.Anthropic(base_url=url, **STRICT).messages

    def ask(self, messages, streaming, tools=()):
        tools = [{"name": name, "input_schema": SCHEMA} for name in tools]
        request = {"model": "m", "max_tokens": 9999, "messages": messages, "tools": tools}
        if streaming:
            with self.api.stream(**request) as stream:
                content = stream.get_final_message().content
        else:
            content = self.api.create(**request).content
        text = "".join(block.text for block in content if block.type == "text")
        reasoning = "".join(block.thinking for block in content if block.type == "thinking")
        calls = [(block.id, block.name, block.input) for block in content if block.type == "tool_use"]
        return Heard(text, reasoning, calls, [{"role": "assistant", "content": [b.to_dict() for b in content]}])

    def open(self, messages):
        return self.api.create(model="m", max_tokens=9999, messages=messages, stream=True)

    def result(self, call_id, text):
        return {"role": "user", "content": [{"type": "tool_result", "tool_use_id": call_id, "content": text}]}


def wait_until_held(model, cue, timeout):
    return eventually(lambda: any(call.held for call in model.record(cue).calls), timeout=timeout)


@pytest.fixture(scope="module", params=[Chat, Responses, Messages])
def api(request, model):
    return request.param(model.url())


def user(text):
    return [{"role": "user", "content": text}]


def test_text_and_reasoning_arrive_apart_as_often_as_asked(api, streaming, scripted, model):
    cue = scripted(Think("Let me see."), Say(TEXT), Say("The end."))
    for _ in range(2):
        heard = api.ask(user(f"<@U1> {cue}?"), streaming)
        assert (heard.text, heard.reasoning) == (TEXT + "The end.", "Let me see.")
    first, _ = model.wait_until_idle(cue, 30).calls
    assert (first.outcome, first.sent, first.streaming) == ("answered", heard.text, streaming)
    assert first.progress[-1][1] == len(heard.text)
    assert [(message.role, message.text) for message in first.messages] == [("user", f"<@U1> {cue}?")]


def test_a_tools_result_gets_the_rest(api, streaming, scripted, model):
    cue = scripted(Say("Looking."), CallTool("look", {"city": "東京"}), CallTool("count"), Say("Sunny."))
    first = api.ask(user(cue), streaming, ["look", "count"])
    assert (first.text, [call[1:] for call in first.calls]) == ("Looking.", [("look", {"city": "東京"}), ("count", {})])
    results = [api.result(call[0], f"result of {call[1]}") for call in first.calls]
    assert api.ask([*user(cue), *first.history, *results], streaming, ["look", "count"]).text == "Sunny."
    with pytest.raises((openai.BadRequestError, anthropic.BadRequestError)):
        api.ask([*user(cue), results[-1]], streaming, ["look", "count"])
    calls = model.wait_until_idle(cue, 30).calls
    assert (calls[0].outcome, calls[0].tools) == ("called a tool", ("look", "count"))
    assert calls[1].tool_results == ("result of look", "result of count")


def test_a_tool_that_is_not_on_offer_is_passed_over(api, scripted, model):
    cue = scripted(CallTool("look"), Say("Sunny."))
    assert api.ask(user(cue), True).text == "Sunny."
    assert model.record(cue).calls[0].tools_lacking == ("look",)


def test_pauses_and_pace_take_their_time(api, scripted, model):
    cue = scripted(Say("a" * 21), Pause(0.1), Say("b"), pace=140)
    api.ask(user(cue), True)
    [call] = model.record(cue).calls
    assert call.progress[-1][0] - call.started >= 0.19


def test_a_refusal_can_pass(api, streaming, scripted):
    cue = scripted(Refuse(429, times=1), Say("Now then."))
    with pytest.raises((openai.RateLimitError, anthropic.RateLimitError)):
        api.ask(user(cue), streaming)
    assert api.ask(user(cue), streaming).text == "Now then."


@pytest.mark.parametrize("failure", [Refuse(529), Die()])
def test_failing_mid_answer_is_an_error_to_the_sdk(api, streaming, scripted, model, failure):
    cue = scripted(Say("So far"), failure, Say("never"))
    with pytest.raises(ERRORS):
        api.ask(user(cue), streaming)
    [call] = model.wait_until_idle(cue, 30).calls
    assert (call.outcome, call.failure, call.sent) == ("failed", failure, "So far" if streaming else "")


def test_a_hold_lasts_until_released(api, streaming, scripted, model):
    cue = scripted(Say("One "), Hold(), Say("two"))
    with ThreadPoolExecutor() as pool:
        heard = pool.submit(api.ask, user(cue), streaming)
        assert wait_until_held(model, cue, 30)
        assert model.record(cue).in_flight and not heard.done()
        model.release(cue)
        assert heard.result().text == "One two"


@pytest.mark.parametrize("wait", [Stall(), Hold(), Pause(600), Say("endless " * 9999)], ids=lambda p: type(p).__name__)
def test_hanging_up_is_noticed(api, scripted, model, wait):
    cue = scripted(Say("One "), wait, Say("two"), pace=500)
    with api.open(user(cue)) as stream:
        next(stream)
    record = model.wait_until_idle(cue, 30)
    assert record.hung_up and "two" not in record.calls[0].sent


def test_the_latest_cue_wins(api, scripted):
    early, late = scripted(Say("early")), scripted(Say("late"))
    longer = scripted(Say("longer"), cue=f"R&D “{late}”")
    assert api.ask([*user(early), {"role": "assistant", "content": "x"}, *user(late)], False).text == "late"
    assert api.ask([*user(late), {"role": "assistant", "content": early}], False).text == "late"
    assert api.ask(user(f"Thread:\n{late}\n{early}\n{late}!"), False).text == "late"
    assert api.ask(user(longer.replace("&", "&amp;")), False).text == "longer"


def test_history_that_follows_the_question_is_not_taken_for_it(scripted, model):
    api = Chat(model.url())
    mine, theirs, older = scripted(Say("mine")), scripted(Say("theirs")), scripted(Say("older"))
    assert api.ask(user(f"Prompt: {mine}\nContext: U1: {theirs}\nU2: {mine}\nU3: {older}"), False).text == "mine"
    assert api.ask(user(f"Context: {older}\nGiven that context, answer: {theirs}"), False).text == "theirs"
    follow_up = scripted(Say("follow-up"))
    assert api.ask(user(f"Frage: {follow_up}\nVerlauf: {theirs}"), False).text == "follow-up"


def test_a_cue_is_found_however_the_bot_wraps_it_but_not_inside_a_word(scripted, model):
    api, cue = Chat(model.url()), scripted(Say("found"), cue='Is *this*\n"so"?')
    scripted(Say("greeted"), cue="hi")
    assert api.ask(user(json.dumps({"text": cue}) + " Answer this."), False).text == "found"
    assert api.ask(user('Is this "so"?'), False).text == "found"
    assert api.ask(user("hi, is this on?"), False).text == "greeted"


def test_a_forgotten_cue_frees_its_call_and_gets_the_default(api, scripted, model):
    cue = scripted(Say("One"), Stall(), Say("two"))
    with ThreadPoolExecutor() as pool:
        heard = pool.submit(api.ask, user(cue), True)
        assert wait_until_held(model, cue, 30)
        model.forget(cue)
        assert heard.result().text == "One"
    assert api.ask(user(cue), False).text == DEFAULT_SCRIPT.text
    assert not model.record(cue).calls


def test_a_response_can_refer_to_the_previous_one(scripted, model):
    cue = scripted(CallTool("look"), Say("Sunny."))
    api = Responses(model.url())
    tools = [{"type": "function", "name": "look", "parameters": SCHEMA, "strict": False}]
    first = api.api.create(model="m", input=cue, tools=tools)
    result = api.result(first.output[0].call_id, "sun")
    assert api.api.create(model="m", input=[result], previous_response_id=first.id).output_text == "Sunny."
    with pytest.raises(openai.BadRequestError, match="not found"):
        api.api.create(model="m", input="x", previous_response_id="resp_unknown")


def test_many_calls_are_served_at_once(scripted, model):
    api, cues = Chat(model.url()), [scripted(Hold(), Say(f"answer {n}")) for n in range(48)]
    with ThreadPoolExecutor(48) as pool:
        answers = pool.map(lambda cue: api.ask(user(cue), True).text, cues)
        assert all(wait_until_held(model, cue, 60) for cue in cues)
        released = time.time()
        for cue in cues:
            model.release(cue)
        assert list(answers) == [f"answer {n}" for n in range(48)]
    assert all(model.record(cue).calls[0].progress[0][0] >= released for cue in cues)


def test_side_endpoints_and_bad_requests(model):
    client = openai.OpenAI(base_url=model.url(), **STRICT)
    assert [each.id for each in client.models.list()] == ["scripted"]
    assert Messages(model.url()).api.count_tokens(model="m", messages=user("x" * 40)).input_tokens == 10
    with pytest.raises(openai.NotFoundError, match="has no /images"):
        client.images.generate(prompt="x")
    for body in (b"{", b"[]", b'{"messages": [1]}', b'{"messages": [{"role": "user", "content": [{"text": 1}]}]}'):
        assert httpx2.post(f"{model.url()}/v1/chat/completions", content=body).status_code == 400


@pytest.mark.parametrize(
    ("typed", "passed_on"),
    [
        ("Which City?", "which city?"),
        ("Où est le café?", '{"question": "O\\u00f9 est le caf\\u00e9?"}'),
        ("Read https://a.example/?b=1&c=2 please 🎉", "Read <https://a.example/?b=1&amp;c=2> please :party_popper:"),
        ("What did <@U12> say?", "What did  say?"),
    ],
)
def test_a_prompt_is_known_after_slack_and_the_bot_have_changed_it(typed, passed_on):
    assert normalize_cue(typed) in normalize_cue(passed_on)
