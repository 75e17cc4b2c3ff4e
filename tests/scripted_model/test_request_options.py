"""Formats, tool choices, limits, usage and histories, through all five APIs with the vendors' own SDKs."""

import json
from dataclasses import dataclass

import anthropic
import httpx2
import jsonschema
import ollama
import openai
import pytest
from google import genai

from onlooker_drivers.scripted_model.script import CallTool, CutOff, Refuse, Say, Think

ANSWER = 'Line "one" of 東京,\nand line two.'
SCHEMA = {
    "type": "object",
    "properties": {
        "title": {"type": "string"},
        "answer": {"type": "string"},
        "score": {"type": "integer", "minimum": 3, "maximum": 9},
        "mood": {"type": "string", "enum": ["glad", "sad"]},
        "tags": {"type": "array", "items": {"type": "string", "maxLength": 3}, "minItems": 2},
    },
    "required": ["title", "answer", "score", "mood", "tags"],
}


@dataclass
class Heard:
    text: str
    ending: str | None
    tokens: int | None
    calls: list


def user(text):
    return [{"role": "user", "content": text}]


def given(**options):
    return {name: value for name, value in options.items() if value}


def openai_client(url, **options):
    return openai.OpenAI(base_url=f"{url}/v1", api_key="none", max_retries=0, **options)


def anthropic_client(url):
    return anthropic.Anthropic(base_url=url, api_key="none", max_retries=0)


def gemini_client(url):
    return genai.Client(api_key="none", http_options={"base_url": url})


def chat(url, cue, streaming, schema=None, limit=None, choice=None):
    options = given(
        response_format=schema and {"type": "json_schema", "json_schema": {"name": "s", "schema": schema}},
        max_completion_tokens=limit,
        tool_choice={"type": "function", "function": {"name": choice}} if choice == "look" else choice,
        tools=[{"type": "function", "function": {"name": "look", "parameters": SCHEMA}}],
        stream_options=streaming and {"include_usage": True},
    )
    got = openai_client(url).chat.completions.create(model="m", messages=user(cue), stream=streaming, **options)
    chunks = list(got) if streaming else [got]
    choices = [each for chunk in chunks for each in chunk.choices]
    messages = [each.delta if streaming else each.message for each in choices]
    arguments = "".join(call.function.arguments for each in messages for call in each.tool_calls or ())
    text, usage = "".join(each.content or "" for each in messages), chunks[-1].usage
    return Heard(
        text, choices[-1].finish_reason, usage and usage.completion_tokens, [json.loads(arguments)] if arguments else []
    )


def responses(url, cue, streaming, schema=None, limit=None, choice=None):
    options = given(
        text=schema and {"format": {"type": "json_schema", "name": "s", "schema": schema}},
        max_output_tokens=limit,
        tool_choice={"type": "function", "name": choice} if choice == "look" else choice,
        tools=[{"type": "function", "name": "look", "parameters": SCHEMA}],
    )
    got = openai_client(url).responses.create(model="m", input=cue, stream=streaming, **options)
    events = list(got) if streaming else []
    if not (last := getattr(events[-1], "response", None) if streaming else got):
        return Heard("".join(getattr(each, "delta", "") for each in events), None, None, [])
    calls = [json.loads(each.arguments) for each in last.output if each.type == "function_call"]
    ending = last.incomplete_details.reason if last.incomplete_details else last.status
    return Heard(last.output_text, ending, last.usage.output_tokens, calls)


def messages(url, cue, streaming, schema=None, limit=None, choice=None):
    choices = {"look": {"type": "tool", "name": "look"}, "required": {"type": "any"}, "none": {"type": "none"}}
    options = given(
        model="m",
        messages=user(cue),
        output_config=schema and {"format": {"type": "json_schema", "schema": schema}},
        max_tokens=limit or 999,
        tool_choice=choices.get(choice),
        tools=[{"name": "look", "input_schema": SCHEMA}],
    )
    if streaming:
        with anthropic_client(url).messages.stream(**options) as stream:
            got = stream.get_final_message()
    else:
        got = anthropic_client(url).messages.create(**options)
    text = "".join(each.text for each in got.content if each.type == "text")
    return Heard(
        text, got.stop_reason, got.usage.output_tokens, [each.input for each in got.content if each.type == "tool_use"]
    )


def gemini(url, cue, streaming, schema=None, limit=None, choice=None):
    config = given(
        response_mime_type=schema and "application/json",
        response_schema=schema,
        max_output_tokens=limit,
        tool_config=choice and {"function_calling_config": {"mode": "NONE" if choice == "none" else "ANY"}},
        tools=[{"function_declarations": [{"name": "look", "parameters": SCHEMA}]}],
    )
    with gemini_client(url) as client:
        ask = client.models.generate_content_stream if streaming else client.models.generate_content
        got = ask(model="m", contents=cue, config=config)
        chunks = list(got) if streaming else [got]
    text = "".join(part.text or "" for chunk in chunks for part in chunk.parts)
    calls = [call.args for chunk in chunks for call in chunk.function_calls or ()]
    return Heard(text, chunks[-1].candidates[0].finish_reason, chunks[-1].usage_metadata.candidates_token_count, calls)


def ollama_chat(url, cue, streaming, schema=None, limit=None):
    tools = [{"type": "function", "function": {"name": "look"}}]
    got = ollama.Client(url).chat(
        "m", user(cue), stream=streaming, format=schema, tools=tools, options=given(num_predict=limit)
    )
    chunks = list(got) if streaming else [got]
    calls = [call.function.arguments for chunk in chunks for call in chunk.message.tool_calls or ()]
    return Heard(
        "".join(chunk.message.content for chunk in chunks), chunks[-1].done_reason, chunks[-1].eval_count, calls
    )


WITH_TOOL_CHOICE = [chat, responses, messages, gemini]
AT_THE_LIMIT = ("length", "max_output_tokens", "max_tokens", "MAX_TOKENS")


@pytest.fixture(params=[*WITH_TOOL_CHOICE, ollama_chat])
def ask(request, model, streaming):
    return lambda cue, **options: request.param(model.url(), cue, streaming, **options)


def test_an_answer_comes_without_its_reasoning_and_with_its_usage(ask, scripted):
    heard = ask(scripted(Think("Hm, well."), Say(ANSWER)))
    assert (heard.text, heard.tokens) == (ANSWER, 10)
    assert heard.ending in ("stop", "completed", "end_turn", "STOP")


def test_a_scripted_tool_is_called(ask, scripted):
    assert ask(scripted(CallTool("look", {"city": "Rome"}), Say("Sunny."))).calls == [{"city": "Rome"}]


def test_an_answer_stops_at_the_limit(ask, scripted, model):
    heard = ask(cue := scripted(Say("word " * 50)), limit=20)
    assert (heard.text, heard.tokens) == ("word " * 16, 20)
    assert heard.ending in AT_THE_LIMIT
    assert "limit of 20 tokens" in model.record(cue).calls[0].remark


def test_json_fits_the_schema_and_carries_the_answer(ask, scripted, model):
    got = json.loads(ask(cue := scripted(Say(ANSWER[:9]), Say(ANSWER[9:])), schema=SCHEMA).text)
    jsonschema.validate(got, SCHEMA)
    assert got["answer"] == model.record(cue).calls[0].sent == ANSWER
    assert ask(scripted(Say('{"own": 1}')), schema=SCHEMA).text == '{"own": 1}'


def test_an_answer_that_is_cut_off_raises_nothing(ask, streaming, scripted):
    heard = ask(scripted(Say("So far"), CutOff(), Say(" and no further")))
    assert heard.text == "So far"
    assert heard.ending in ((None,) if streaming else AT_THE_LIMIT)


def test_a_model_that_is_down_is_an_error_to_the_sdk(ask, scripted):
    errors = (openai.InternalServerError, anthropic.APIStatusError, genai.errors.ServerError, ollama.ResponseError)
    with pytest.raises(errors, match="told to fail"):
        ask(scripted(Refuse(503), Say("never")))


@pytest.mark.parametrize("api", WITH_TOOL_CHOICE)
def test_the_choice_of_tool_is_honoured(api, streaming, scripted, model):
    heard = api(model.url(), scripted(CallTool("look"), Say("Sunny.")), streaming, choice="none")
    assert (heard.text, heard.calls) == ("Sunny.", [])
    for choice in ("required", "look"):
        [arguments] = api(model.url(), scripted(Say(ANSWER)), streaming, choice=choice).calls
        jsonschema.validate(arguments, SCHEMA)
        assert arguments["answer"] == ANSWER


def test_a_recursive_schema_ends(scripted, model):
    node = {
        "type": "object",
        "required": ["next"],
        "properties": {"next": {"anyOf": [{"$ref": "#/$defs/n"}, {"type": "null"}]}},
    }
    schema = {"$defs": {"n": node}, "$ref": "#/$defs/n"}
    jsonschema.validate(json.loads(chat(model.url(), scripted(Say("x")), False, schema).text), schema)


def test_json_mode_needs_the_word(scripted, model):
    cue, create = scripted(Say("Yes.")), openai_client(model.url()).chat.completions.create
    options = {"model": "m", "response_format": {"type": "json_object"}}
    assert create(messages=user(f"{cue} in JSON"), **options).choices[0].message.content == '{"answer": "Yes."}'
    with pytest.raises(openai.BadRequestError, match="word 'json'"):
        create(messages=user(cue), **options)


CALLS = {
    "role": "assistant",
    "tool_calls": [{"id": each, "type": "function", "function": {"name": "f", "arguments": "{}"}} for each in "ab"],
}
A, B = ({"role": "tool", "tool_call_id": each, "content": ""} for each in "ab")
USE = {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "f", "input": {}}]}
RESULT = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a"}]}
SILENT = {"role": "assistant", "content": ""}
[HI] = user("hi")
ITEM, OUTPUT = {"type": "function_call", "call_id": "a"}, {"type": "function_call_output", "call_id": "a", "output": ""}
HELLO = {"parts": [{"text": "hi"}]}
CALL, RESPONSE = (
    {"role": "model", "parts": [{"functionCall": {"name": "f"}}]},
    {"parts": [{"function_response": {"name": "f"}}]},
)
HISTORIES = {
    ("chat/completions", "messages"): (
        [[HI, HI], [SILENT, HI], [HI, CALLS, B, A], [HI, CALLS, A, B, HI]],
        [[], [HI, A], [HI, CALLS, A], [HI, CALLS, HI, A, B], [{"role": "bot", "content": "x"}], [{"role": "user"}]],
    ),
    ("responses", "input"): (
        [[HI, ITEM, OUTPUT], [{"type": "item_reference", "id": "x"}, OUTPUT]],
        [[HI, ITEM], [HI, OUTPUT]],
    ),
    ("messages", "messages"): (
        [[HI, HI], [HI, SILENT], [HI, USE, RESULT, HI]],
        [[], [HI, SILENT, HI], [HI, USE, HI], [HI, RESULT], [{"role": "system", "content": "x"}, HI]],
    ),
    ("models/m:generateContent", "contents"): (
        [[HELLO, HELLO], HELLO, [HELLO, CALL, RESPONSE]],
        [[], [HELLO, RESPONSE], [HELLO, CALL, CALL, RESPONSE], [{**HELLO, "role": "assistant"}]],
    ),
}


@pytest.mark.parametrize(("path", "field"), HISTORIES)
def test_a_history_is_refused_as_its_vendor_would(model, path, field):
    def status(history, **headers):
        return httpx2.post(
            f"{model.url()}/v1/{path}", json={field: history, "max_tokens": 9}, headers=headers
        ).status_code

    sound, faulty = HISTORIES[path, field]
    assert [status(each) for each in sound] == [200] * len(sound)
    assert [status(each) for each in faulty] == [400] * len(faulty)
    assert status(faulty[1], Host="localhost:11434") == 200, "a server that imitates the API may be laxer"


def test_what_apps_ask_of_ollama_when_they_start(model, scripted):
    client = ollama.Client(model.url())
    assert httpx2.get(model.url()).text == "Ollama is running"
    assert httpx2.get(f"{model.url()}/api/version").json()["version"]
    assert [each.status for each in client.pull("rare:1b", stream=True)][-1] == "success"
    assert {"rare:1b", "llama3.2:latest"} <= {each.model for each in client.list().models}
    assert "tools" in client.show("rare:1b").capabilities
    assert client.chat("m").done_reason == client.generate("m").done_reason == "load"
    first = client.generate("m", earlier := scripted(Say("Rome.")))
    later = scripted(Say("On the Tiber."))
    assert (
        "".join(each.response for each in client.generate("m", later, context=first.context, stream=True))
        == "On the Tiber."
    )
    assert [each.text for each in model.record(later).calls[0].messages] == [earlier, "Rome.", later]


def test_geminis_tools_listing_and_plain_stream(model, scripted):
    def look(city: str) -> str:
        return f"Sun over {city}"

    cue = scripted(CallTool("look", {"city": "Rome"}), Say("Sunny."))
    with gemini_client(model.url()) as client:
        assert client.chats.create(model="m", config={"tools": [look]}).send_message(cue).text == "Sunny."
        assert [each.name for each in client.models.list()] == ["models/gemini-scripted"]
        assert client.models.count_tokens(model="m", contents="x" * 40).total_tokens == 10
    assert "Sun over Rome" in model.record(cue).calls[1].tool_results[0]
    chunks = httpx2.post(f"{model.url()}/v1beta/models/m:streamGenerateContent", json={"contents": HELLO}).json()
    assert chunks[-1]["candidates"][0]["finishReason"] == "STOP"


def embed_with_gemini(url, texts):
    with gemini_client(url) as client:
        return [
            each.values for each in client.models.embed_content(model="text-embedding-004", contents=texts).embeddings
        ]


@pytest.mark.parametrize(
    ("embed", "size"),
    [
        (
            lambda url, texts: [
                each.embedding for each in openai_client(url).embeddings.create(model="m", input=texts).data
            ],
            1536,
        ),
        (lambda url, texts: ollama.Client(url).embed("m", texts, dimensions=256).embeddings, 256),
        (lambda url, texts: [ollama.Client(url).embeddings("all-minilm", each).embedding for each in texts], 384),
        (embed_with_gemini, 768),
    ],
)
def test_embeddings_find_the_text_that_shares_words(model, embed, size):
    documents = [
        "What is the way to the station?",
        "The shop opens at nine; closing hour: five.",
        "東京の天気は晴れです",
    ]
    *stored, hours, weather = embed(model.url(), [*documents, "What is the opening hour?", "東京の天気"])
    for question, wanted in ((hours, 1), (weather, 2)):
        scores = [sum(a * b for a, b in zip(question, each, strict=True)) for each in stored]
        assert scores.pop(wanted) > 0.4 > 2 * max(scores)
    assert len(hours) == size
