import pytest

from onlooker_drivers.slack.model.journal import Reaction, RefusedCall
from support.slack_space import plain, refused, section


def test_every_version_is_recorded_in_order(space):
    root = space.ask()
    ts = space.post(text="one", thread_ts=root)
    space.update(ts, markdown_text="**two**")
    space.bot.chat_delete(channel=space.channel, ts=ts)
    first, second, last = space.versions()
    assert (first.cause, first.text, first.thread_ts) == ("chat.postMessage", "one", root)
    assert (second.text, second.blocks) == ("", ({"type": "markdown", "text": "**two**"},))
    assert (last.deleted, last.blocks) == (True, second.blocks)
    assert first.at <= second.at <= last.at
    with refused("message_not_found"):
        space.update(ts, text="again")


def test_new_text_drops_blocks_and_only_then_is_labelled_edited(space):
    ts = space.post(blocks=[section("a")])
    space.update(ts, attachments=[{"text": "note"}])
    space.update(ts, text="b")
    _, kept, dropped = space.versions()
    assert (kept.blocks, kept.edited) == ((section("a"),), False)
    assert (dropped.blocks, dropped.edited, dropped.attachments) == ((), True, ({"text": "note"},))


def test_an_edit_is_limited_in_bytes_and_the_refusal_keeps_its_content(space):
    root = space.ask()
    ts = space.post(thread_ts=root)
    space.update(ts, text="é" * 2000)
    with refused("msg_too_long"):
        space.update(ts, text="é" * 2001)
    (refusal,) = space.entries(RefusedCall)
    assert (refusal.ts, refusal.thread_ts, refusal.text, refusal.injected) == (ts, root, "é" * 2001, False)
    assert "4,002 bytes" in refusal.detail


def test_a_long_post_is_split_and_a_very_long_one_cut(space):
    space.post(text="a" * 4045)
    assert len(space.versions()) == 1
    text = "\n".join(f"line {number}" for number in range(6000))
    answer = space.bot.chat_postMessage(channel=space.channel, text=text)
    parts = [version.text for version in space.versions()[1:]]
    assert answer["warning"] == "message_truncated"
    assert "\n".join(parts) == text[:40_000]
    assert max(map(len, parts)) <= 4000


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"text": ""}, "no_text"),
        ({"channel": "C404"}, "channel_not_found"),
        ({"markdown_text": "both"}, "markdown_text_conflict"),
        ({"text": None, "markdown_text": "a" * 12_001}, "msg_too_long"),
        ({"blocks": "not json"}, "invalid_blocks_format"),
        ({"blocks": [section("a" * 3000)] * 5}, "msg_blocks_too_long"),
        ({"attachments": [{"text": "a"}] * 101}, "too_many_attachments"),
        ({"attachments": [{"blocks": [section("")]}]}, "invalid_attachments"),
    ],
)
def test_a_bad_post_is_refused_and_shows_nothing(space, fields, error):
    with refused(error):
        space.bot.api_call("chat.postMessage", json={"channel": space.channel, "text": "hello", **fields})
    assert space.versions() == []


def test_a_long_section_gives_slacks_two_reasons(space):
    with refused("invalid_blocks") as answers:
        space.post(blocks=[section("a" * 3001)])
    reasons = [
        "failed to match all allowed schemas [json-pointer:/blocks/0/text]",
        "must be less than 3001 characters [json-pointer:/blocks/0/text/text]",
    ]
    assert answers[0]["errors"] == reasons
    assert answers[0]["response_metadata"]["messages"] == [f"[ERROR] {reason}" for reason in reasons]


def actions(*elements):
    return [{"type": "actions", "elements": list(elements)}]


def button(text="Go", **fields):
    return {"type": "button", "text": plain(text), **fields}


def table(rows, columns=1):
    return {"type": "table", "rows": [[{"type": "raw_text", "text": "a"}] * columns] * rows}


def options(count, value="v"):
    return [{"text": plain("a"), "value": value}] * count


@pytest.mark.parametrize(
    ("build", "limit", "pointer"),
    [
        (lambda n: [{"type": "divider"}] * n, 50, "/blocks"),
        (lambda n: [{"type": "header", "text": plain("a" * n)}], 150, "/blocks/0/text/text"),
        (lambda n: [section("a", block_id="b" * n)], 255, "/blocks/0/block_id"),
        (lambda n: [section("a", block_id="same")] * n, 1, "/blocks/1/block_id"),
        (lambda n: [section("a", fields=[plain("f")] * n)], 10, "/blocks/0/fields"),
        (lambda n: [{"type": "context", "elements": [plain("a")] * n}], 10, "/blocks/0/elements"),
        (lambda n: [{"type": "markdown", "text": "a" * n}], 12_000, "/blocks/0/text"),
        (lambda n: actions(*[button()] * n), 25, "/blocks/0/elements"),
        (lambda n: actions(*[button(action_id="same")] * n), 1, "/blocks/0/elements/1/action_id"),
        (lambda n: actions(button("a" * n)), 75, "/blocks/0/elements/0/text/text"),
        (lambda n: actions(button(value="a" * n)), 2000, "/blocks/0/elements/0/value"),
        (lambda n: actions({"type": "static_select", "options": options(n)}), 100, "/blocks/0/elements/0/options"),
        (lambda n: actions({"type": "overflow", "options": options(1, "v" * n)}), 150, "/options/0/value"),
        (lambda n: [table(n)], 100, "/blocks/0/rows"),
        (lambda n: [table(1, n)], 20, "/blocks/0/rows/0"),
        (lambda n: [table(1)] * n, 1, "/blocks"),
    ],
)
def test_block_kit_takes_its_limit_and_refuses_one_more(space, build, limit, pointer):
    space.post(blocks=build(limit))
    with refused("invalid_blocks") as answers:
        space.post(blocks=build(limit + 1))
    assert answers[0]["errors"][-1].endswith(f"{pointer}]")


@pytest.mark.parametrize(
    "block",
    [section(""), {"type": "section"}, {"type": "marquee"}, {"type": "header", "text": section("a")["text"]}, {}],
)
def test_a_misshapen_block_is_refused(space, block):
    with refused("invalid_blocks"):
        space.bot.api_call("chat.postMessage", json={"channel": space.channel, "blocks": [block]})


def test_only_the_author_edits_or_deletes(space):
    theirs = space.ask()
    with refused("cant_update_message"):
        space.update(theirs, text="mine now")
    with refused("cant_delete_message"):
        space.bot.chat_delete(channel=space.channel, ts=theirs)


def test_a_reply_lands_under_the_root_or_else_at_the_top(space):
    root = space.ask()
    space.post(thread_ts=space.ask("a reply", root))
    space.post(thread_ts="1111111111.000001")
    assert [version.thread_ts for version in space.versions()] == [root, None]


def test_a_channel_is_found_by_name_and_a_dm_by_user(space):
    space.post(channel=f"#{space.slack.space_info(space.key).channel_name}")
    space.post(channel=space.person.id)
    assert [version.channel for version in space.versions()] == [space.channel, space.person.dm]


def test_an_ephemeral_is_in_the_journal_alone(space):
    ts = space.bot.chat_postEphemeral(channel=space.channel, user=space.person.id, text="psst")["message_ts"]
    assert space.versions()[0].ephemeral_to == space.person.id
    assert space.bot.conversations_history(channel=space.channel)["messages"] == []
    with refused("message_not_found"):
        space.update(ts, text="louder")
    with refused("user_not_in_channel"):
        space.bot.chat_postEphemeral(channel=space.channel, user="U404", text="psst")


def test_reactions_come_and_go(space):
    ts = space.post()
    item = {"channel": space.channel, "timestamp": ts}
    space.bot.reactions_add(**item, name="eyes")
    assert space.bot.reactions_get(**item)["message"]["reactions"][0]["count"] == 1
    for name, error in (("eyes", "already_reacted"), (":eyes:", "invalid_name")):
        with refused(error):
            space.bot.reactions_add(**item, name=name)
    space.bot.reactions_remove(**item, name="eyes")
    with refused("no_reaction"):
        space.bot.reactions_remove(**item, name="eyes")
    eyes = Reaction("eyes", (space.credentials.bot_user_id,))
    assert [version.reactions for version in space.versions()] == [(), (eyes,), ()]


def test_an_upload_becomes_a_message_with_a_file(space):
    root = space.ask()
    space.bot.files_upload_v2(
        channel=space.channel, thread_ts=root, content="print(1)", filename="a.py", title="A", initial_comment="Here"
    )
    (version,) = space.versions()
    (file,) = version.files
    assert (version.text, version.thread_ts) == ("Here", root)
    assert (file.name, file.title, file.size, file.text) == ("a.py", "A", 8, "print(1)")
    never_sent = space.bot.files_getUploadURLExternal(filename="b", length=1)["file_id"]
    with refused("file_not_found"):
        space.bot.files_completeUploadExternal(files=[{"id": never_sent}], channel_id=space.channel)


def test_link_names_makes_a_ping_of_plain_text(space):
    space.post(text="@here, type `@channel`")
    space.post(text="@here, type `@channel`", link_names=True)
    assert [each.text for each in space.versions()] == ["@here, type `@channel`", "<!here>, type `@channel`"]
