"""What counts as a secret, and how text, streams and files lose it."""

import json
import os
import time
from base64 import b64encode
from html import escape
from random import Random
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from onlooker_drivers.core import redaction
from onlooker_drivers.core.processes import Process
from onlooker_drivers.core.redacted_files import redact_file
from onlooker_drivers.core.redacting_pipe import RedactingPipe
from onlooker_drivers.core.redaction import keep_secret, redact
from onlooker_drivers.core.secret_variables import secrets_in
from onlooker_drivers.reply.evidence.replay import BrokenVersions
from onlooker_drivers.slack.render.replay import replay_of
from onlooker_drivers.slack.render.thread_page import ScreenshotTime, draw_pane
from support.leaks import leaks, made_up_secret
from support.pictures import START, reply_of, version

KEY = "wJal7XUtn/K7MDENG+bPxRfi4YEXAMPLE"
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def forget_secrets():
    redaction._secrets.clear()
    redaction._index.cache_clear()


@pytest.fixture(autouse=True)
def _no_secrets_of_other_tests():
    forget_secrets()
    yield
    forget_secrets()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, KEY) for name in ("AWS_SECRET_ACCESS_KEY", "STRIPE_SECRET_KEY", "OPENAI_KEY", "SECRET_KEY_BASE")),
        *((name, KEY) for name in ("GITHUB_PAT", "npm_config__authToken", "TOKEN_PROD", "clientSecret", "API_KEY_2")),
        ("AWS_SECRET_ACCESS_KEY", f"/{KEY}".replace("+", "")),
        *((name, "swordfish") for name in ("PGPASSWORD", "SMTP_PASS", "MYSQL_PWD", "SSH_PASSPHRASE")),
    ],
)
def test_these_values_are_secrets(name, value):
    assert value in secrets_in(name, value)


@pytest.mark.parametrize(
    ("name", "value", "secret"),
    [
        ("DATABASE_URL", "postgres://app:s3cr%40t-pw@db:5432/app?sslmode=require", "s3cr@t-pw"),
        ("CACHE", "redis://:p@ss/w0rd@cache:6379", "p@ss/w0rd"),
        ("MYSQL_DSN", "app:s3cret-pw@tcp(db:3306)/app", "s3cret-pw"),
        ("JDBC", "jdbc:postgresql://db/app?user=app&password=s3cret-pw", "s3cret-pw"),
        ("CONNECTION", "Server=db;User Id=app;Password='s3cret;pw';", "s3cret;pw"),
        ("STORAGE", f"AccountName=app;AccountKey={KEY}==;EndpointSuffix=example.test", f"{KEY}=="),
        ("SENTRY_DSN", "https://0a1b2c3d4e5f6a7b8c9d@sentry.example.test/4", "0a1b2c3d4e5f6a7b8c9d"),
        ("ALERT_WEBHOOK_URL", "https://hooks.example.test/services/T01/B01/x7Kq9mZp2LwR5tYv8", "x7Kq9mZp2LwR5tYv8"),
        ("ACCOUNT", json.dumps({"type": "service_account", "private_key": f"-----BEGIN KEY-----\n{KEY}\n"}), KEY),
        ("ANYTHING", "xoxb-1234-abcdefgh", "xoxb-1234-abcdefgh"),
    ],
)
def test_only_the_secret_part_of_an_address_or_a_document_is_one(name, value, secret):
    found = set(secrets_in(name, value))
    assert secret in found
    assert found <= {secret, quote(secret)}


@pytest.mark.parametrize(
    "variable",
    [
        "KEYBOARD_LAYOUT=us-international-2",
        "MAX_TOKENS=1000",
        "MAX_TOKEN=1000",
        "SORT_KEY=name",
        "ORDER_KEY=created_at",
        "CACHE_KEY=linux-node20-build-7",
        "STRIPE_PUBLISHABLE_KEY=pk_test_4eC39HqLyjW",
        "SSH_PRIVATE_KEY=/home/ada/.ssh/id_ed25519",
        "TLS_KEY=certs/server2.pem",
        "TOKEN_FILE=token-2024.dat",
        "TOKEN_URL=https://example.test/oauth2/token",
        "SSH_AUTH_SOCK=/tmp/ssh-x7Kq9/agent.12",
        "PWD=/home/ada/project",
        "USE_TOKEN=true",
        "BOT_TOKEN={slack_bot_token}",
        "DATABASE_URL=postgres://app:${DB_PASSWORD}@db/app",
        "TOKENIZER_MODEL=cl100k_base",
        "DATABASE_URL=postgres://app@db:5432/app",
    ],
)
def test_these_are_harmless(variable):
    assert not list(secrets_in(*variable.split("=", 1)))


def test_ordinary_words_stay_though_a_secret_holds_them():
    keep_secret("test", "DB_PASSWORD")
    keep_secret("my-postgres-password-1")
    keep_secret("AAAAAAAAAAAAx7Kq9-00000000")
    text = "The test asked postgres for a password at 1700000000.000100: AAAAAAAAAAAA. See http://db:80/a@b"
    assert redact(text) == text
    assert redact("{'DB_PASSWORD': 'test'} x://app:test@db") == "{'DB_PASSWORD': '[redacted]'} x://app:[redacted]@db"


def test_a_command_in_a_message_keeps_a_weak_secret_and_no_other():
    keep_secret("checkout")
    keep_secret(KEY)
    command = "onlooker run --approve features/checkout.feature:3"
    assert redact(f"It said checkout. Run: {command}") == f"It said [redacted]. Run: {command}"
    assert redact(f"onlooker run {KEY}.feature:3") == "onlooker run [redacted].feature:3"


SPELLINGS = [
    str,
    json.dumps,
    lambda text: json.dumps(json.dumps(text, ensure_ascii=False)),
    repr,
    escape,
    lambda text: json.dumps(escape(text, quote=False)),
    quote,
    lambda text: quote_plus(quote(text, safe="")),
    lambda text: f"\x1b[32m{text[:9]}\x1b[1m{text[9:]}\x1b[0m",
    *(lambda text, user=user: b64encode(f"{user}:{text}".encode()).decode() for user in ("a", "ab", "abc")),
]


@seeded
@given(st.randoms(use_true_random=True), st.sampled_from(SPELLINGS), st.text(), st.integers(0, 200))
def test_a_secret_is_hidden_however_it_is_spelt_and_wherever_it_is_cut(random, spell, around, cut):
    forget_secrets()
    secret = made_up_secret(random, "\"'&<>/+=%é@")
    keep_secret(secret)
    text = around + spell(secret) + around
    assert leaks([secret], {"as it was": text.encode()})
    assert not leaks(
        [secret], {str(at): redact(part).encode() for at, part in enumerate([text, text[:cut], text[cut:]])}
    )
    assert redact(around) == around


@seeded
@given(st.integers(1, 50), st.sampled_from([0, 64_400, 64_500, 65_500]), st.integers(0, 120))
def test_a_stream_loses_a_secret_that_comes_in_chunks_or_in_an_endless_line(size, filler, shift):
    keep_secret(KEY)
    written = []
    pipe = RedactingPipe(written.append)
    start = "." * (filler + shift)
    os.write(pipe.descriptor, start.encode())
    text = f"{KEY} é x://a:hunter2@db".encode()
    for at in range(0, len(text), size):
        os.write(pipe.descriptor, text[at : at + size])
        pipe.catch_up()
    os.write(pipe.descriptor, b"." * 1100)
    pipe.catch_up(close=True)
    assert b"".join(written).decode() == f"{start}[redacted] é x://a:[redacted]@db{'.' * 1100}"


def test_a_log_is_redacted_while_a_verdict_sees_what_was_printed(tmp_path):
    keep_secret(KEY)
    script = f"import time; print('{KEY}', 'then', sep='\\n', end=' {KEY}', flush=True); time.sleep(600)"
    command = ["{python}", "-c", script]
    with Process("It", command, cwd=tmp_path, env=os.environ, log=tmp_path / "log") as process:
        process.wait_until(lambda: process.output() == "[redacted]\nthen [redacted]", doing="printing", timeout=60)
        assert "".join(process.unredacted_lines()) == f"{KEY}\nthen {KEY}"
        assert [file.read_text() for file in tmp_path.iterdir()] == ["[redacted]\n"]


def test_json_stays_json():
    keep_secret("n4Kq9mZp2LwR")
    keep_secret("123456789012")
    lines = [{"n4Kq9mZp2LwR": "\n4Kq9mZp2LwR"}, {"at": 123456789012}]
    redacted = redact_file("".join(json.dumps(line) + "\n" for line in lines).encode())
    assert list(map(json.loads, redacted.splitlines())) == [{"[redacted]": "\n[redacted]"}, {"at": 123456789012}]


def test_pictures_and_replays_have_no_secret_even_one_that_reads_as_markup():
    keep_secret(secret := "aB3-*cD4*-_eF5_-`gH6`")
    reply = reply_of(version(1, f"It is {secret}."))
    assert "It is [redacted]." in draw_pane(reply, ScreenshotTime(START + 2, "the end"))
    replay = replay_of(reply, BrokenVersions(reply, (), failed=False, blamed_frame=None))
    assert any("It is [redacted]." in html for moment in replay.moments for html in moment.parts.values())


@pytest.mark.parametrize("unit", ["INFO GET /notes?id=17 200 in 4 ms\n", "://a:", "xoxb", KEY, KEY[:7]])
def test_time_grows_with_the_text_alone(unit):
    for seed in range(50):
        keep_secret(made_up_secret(Random(seed), "&/"))
    keep_secret(KEY)
    text = unit * (1_000_000 // len(unit))
    started = time.process_time()
    redact(text)
    assert time.process_time() - started < 5
