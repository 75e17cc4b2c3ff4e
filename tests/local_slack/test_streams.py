import pytest

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.slack.local.server import messages
from onlooker_drivers.slack.local.server.methods import streams
from onlooker_drivers.slack.model import actions
from onlooker_drivers.slack.model.journal import (
    MessageVersion,
    SuggestedPrompt,
    SuggestedPrompts,
    ThreadStatus,
    ThreadTitle,
)
from support.slack_space import refused, section


def text(words):
    return {"type": "markdown_text", "text": words}


def task(status):
    return {"type": "task_update", "id": "search", "title": "Searching", "status": status}


def test_the_sdks_streamer_is_recorded_append_by_append(space):
    recipient = {"recipient_user_id": space.person.id, "recipient_team_id": space.credentials.team_id}
    stream = space.bot.chat_stream(channel=space.channel, thread_ts=space.ask(), buffer_size=3, **recipient)
    for words in ("one ", "two ", "3"):
        stream.append(markdown_text=words)
    stream.stop(blocks=[section("Rate this")])
    versions = space.versions()
    assert [(each.stream, each.blocks[0]["text"]) for each in versions] == [
        ("open", "one "),
        ("open", "one two "),
        ("stopped", "one two 3"),
    ]
    assert versions[-1].blocks[1]["text"]["text"] == "Rate this"


def test_a_task_card_changes_in_its_place(space):
    ts = space.start_stream(chunks=[text("Before"), task("in_progress")])
    space.stop(ts, chunks=[text("After"), task("complete")])
    first, last = ([block.get("status") or block["text"] for block in each.blocks] for each in space.versions())
    assert (first, last) == (["Before", "in_progress"], ["Before", "complete", "After"])
    assert space.read_back(ts)["text"] == "Before\n\nSearching\n\nAfter"


def test_in_plan_mode_tasks_gather_in_one_block(space):
    ts = space.start_stream(task_display_mode="plan", chunks=[task("pending")])
    space.append(ts, chunks=[{"type": "plan_update", "title": "Research"}, task("complete")])
    (plan,) = space.versions()[-1].blocks
    assert (plan["title"], [card["status"] for card in plan["tasks"]]) == ("Research", ["complete"])
    assert space.versions()[0].blocks[0]["tasks"][0]["status"] == "pending"


def test_a_recipient_is_needed_outside_a_dm(space):
    for name in ("recipient_team_id", "recipient_user_id"):
        with refused(f"missing_{name}"):
            space.start_stream(**{name: None})
    root = space.perform(actions.PostMessage("hi", kind="dm")).ts
    assert space.bot.chat_startStream(channel=space.person.dm, thread_ts=root)["ts"]


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"markdown_text": "a" * 11_999}, "msg_too_long"),
        ({"chunks": [text("b")]}, "streaming_mode_mismatch"),
        ({"markdown_text": "a", "chunks": [text("b")]}, "cannot_provide_both_markdown_text_and_chunks"),
        ({}, "invalid_arguments"),
    ],
)
def test_a_refused_append_changes_nothing(space, fields, error):
    ts = space.start_stream(markdown_text="ab")
    with refused(error):
        space.append(ts, **fields)
    space.stop(ts, markdown_text="c" * 11_998)
    assert space.versions()[-1].blocks[0]["text"] == "ab" + "c" * 11_998


def test_chunks_are_checked(space):
    with refused("invalid_chunks"):
        space.start_stream(chunks=[task("nearly")])
    with refused("msg_blocks_too_many"):
        space.start_stream(chunks=[{**task("pending"), "id": str(number)} for number in range(51)])


def test_an_open_stream_only_appends_and_a_stopped_one_only_edits(space):
    ts = space.start_stream(markdown_text="a")
    with refused("streaming_state_conflict"):
        space.update(ts, text="b")
    with refused("cant_delete_message"):
        space.bot.chat_delete(channel=space.channel, ts=ts)
    space.stop(ts, chunks=[])
    for call in (space.append, space.stop):
        with refused("message_not_in_streaming_state"):
            call(ts, markdown_text="c")
    assert space.update(ts, text="b")["text"] == "b"


def test_a_stream_expires(space, monkeypatch):
    monkeypatch.setattr(streams, "STREAM_SECONDS", 0)
    ts = space.start_stream(markdown_text="a")
    space.wait_for(MessageVersion, lambda version: version.stream == "expired")
    with refused("message_not_in_streaming_state"):
        space.append(ts, markdown_text="b")


@pytest.mark.parametrize(("readable", "midway"), [(True, "ab"), (False, "a")])
def test_reads_may_hide_appended_text_until_the_stop(space, readable, midway):
    space.slack.set_behaviour(streams_readable=readable)
    ts = space.start_stream(markdown_text="a")
    space.append(ts, markdown_text="b")
    during = space.read_back(ts)
    space.stop(ts)
    after = space.read_back(ts)
    assert (during["text"], during["streaming_state"]) == (midway, "in_progress")
    assert (after["text"], after["streaming_state"]) == ("ab", "completed")


def test_the_stop_button_ends_the_stream_and_tells_the_bot(space, socket_bot):
    root = space.ask()
    space.bot.assistant_threads_setStatus(channel_id=space.channel, thread_ts=root, status="is thinking…")
    with pytest.raises(ProductFault, match="no stop button"):
        space.perform(actions.PressStop(thread_ts=root))
    ts = space.start_stream(thread_ts=root, markdown_text="a")
    space.perform(actions.PressStop(thread_ts=root))
    assert socket_bot.event(type="agent_session_stopped")["streaming_message_ts"] == [ts]
    assert space.versions()[-1].stream == "stopped_by_user"
    with refused("stopped_by_user"):
        space.append(ts, markdown_text="b")


def statuses(space):
    return [(status.text, status.cause) for status in space.entries(ThreadStatus)]


def test_a_reply_in_its_thread_clears_a_status(space):
    root = space.ask()
    space.bot.assistant_threads_setStatus(channel_id=space.channel, thread_ts=root, status="is thinking…")
    space.post(text="elsewhere")
    space.ask("not the bot", root)
    assert statuses(space) == [("is thinking…", "assistant.threads.setStatus")]
    space.post(thread_ts=root)
    assert statuses(space)[1:] == [("", "chat.postMessage")]


def test_a_status_lapses(space, monkeypatch):
    monkeypatch.setattr(messages, "STATUS_SECONDS", 0)
    space.bot.assistant_threads_setStatus(channel_id=space.channel, thread_ts=space.ask(), status="is thinking…")
    assert space.wait_for(ThreadStatus, lambda status: not status.text)[0].cause == "expiry"


def test_a_session_outlasts_a_post_but_not_a_stream(space):
    root = space.ask()
    thread = {"channel_id": space.channel, "thread_ts": root}
    with refused("invalid_status"):
        space.bot.agents_sessions_setStatus(**thread, status="is thinking…")
    space.bot.agents_sessions_setStatus(**thread, status="processing")
    space.post(thread_ts=root)
    assert statuses(space) == [("processing", "agents.sessions.setStatus")]
    space.stop(space.start_stream(thread_ts=root))
    assert statuses(space)[1:] == [("", "chat.stopStream")]


def test_an_assistant_thread_gets_titles_and_prompts(space, socket_bot):
    root = space.perform(actions.OpenAssistantThread()).ts
    assert socket_bot.event(type="assistant_thread_started")["assistant_thread"]["thread_ts"] == root
    thread = {"channel_id": space.person.dm, "thread_ts": root}
    space.bot.assistant_threads_setTitle(**thread, title="Old way")
    space.bot.agents_sessions_rename(**thread, title="New way")
    space.bot.assistant_threads_setSuggestedPrompts(**thread, prompts=[{"title": "Hi", "message": "Say hi"}])
    assert [title.text for title in space.entries(ThreadTitle)] == ["Old way", "New way"]
    assert space.entries(SuggestedPrompts)[0].prompts == (SuggestedPrompt("Hi", "Say hi"),)
    first = space.bot.conversations_replies(channel=space.person.dm, ts=root)["messages"][0]
    assert first["subtype"] == "assistant_app_thread"
    assert space.versions() == []
    with refused("invalid_thread_ts"):
        space.bot.assistant_threads_setTitle(**{**thread, "thread_ts": "1.2"}, title="Nowhere")
