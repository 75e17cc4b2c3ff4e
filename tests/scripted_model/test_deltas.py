"""What the scripted model puts on the wire."""

import json
from http.client import HTTPConnection

import pytest

from onlooker_drivers.scripted_model.deltas import deltas
from onlooker_drivers.scripted_model.long_answers import long_answer, prose
from onlooker_drivers.scripted_model.model import scripted_model
from onlooker_drivers.scripted_model.script import Say, Script


def test_deltas_are_tokens_with_leading_spaces():
    assert deltas("It is undoubtedly **Paris**.\n\n東京都 2024") == [
        *("It", " is", " undo", "ubtedly", " **", "Paris", "**", ".", "\n\n", "東京", "都", " 202", "4")
    ]


@pytest.mark.parametrize("text", ["", " ", "a\r\n\t  b   \n\n\n👩‍👩‍👧 é_ नमस्ते", long_answer(), prose(400_000)], ids=len)
def test_deltas_add_up_to_the_text_and_stay_few(text):
    assert "".join(deltas(text)) == "".join(deltas(text, 7)) == text
    assert len(deltas(text)) <= 2000


@pytest.mark.parametrize("endpoint", ["chat/completions", "responses", "messages"])
def test_a_character_is_split_across_writes(endpoint):
    with scripted_model() as model:
        model.script("Where?", Script((Say("It is in 東京 now"),)))
        asked = [{"role": "user", "content": "Where?"}]
        connection = HTTPConnection(model.url().removeprefix("http://"))
        connection.request(
            "POST", f"/v1/{endpoint}", json.dumps({"stream": True, "max_tokens": 99, "messages": asked, "input": asked})
        )
        reads = list(iter(connection.getresponse().read1, b""))
        connection.close()
    assert '" 東京"' in b"".join(reads).decode()
    assert any("\ufffd" in each.decode(errors="replace") for each in reads)
