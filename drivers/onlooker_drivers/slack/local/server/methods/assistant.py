"""assistant.threads.* and agents.sessions.*: both generations of status and title."""

import time
from typing import Literal

from onlooker_drivers.slack.local.server import messages
from onlooker_drivers.slack.local.server.calls import ApiCall, method
from onlooker_drivers.slack.local.server.encoding import WebApiError, invalid
from onlooker_drivers.slack.local.server.entities import SlackChannel
from onlooker_drivers.slack.local.server.rate_limits import SPECIAL_TIER, TIER_3, TIER_4
from onlooker_drivers.slack.local.server.schema import SchemaRule, array, record, string
from onlooker_drivers.slack.model.journal import Json, SuggestedPrompt, SuggestedPrompts, ThreadStatus, ThreadTitle

SessionStatus = Literal["active", "processing", "suspended", "closed"]

_SESSIONS: tuple[SessionStatus, ...] = ("active", "processing", "suspended", "closed")
_EITHER_SCOPE = ("chat:write", "assistant:write")
_PROMPTS = array(record("title message", title=string(), message=string()), 4, 0)


def session_status(name: str) -> SessionStatus:
    for session in _SESSIONS:
        if session == name:
            return session
    raise WebApiError("invalid_status", f"{name!r} is none of {', '.join(_SESSIONS)}")


@method("assistant.threads.setStatus", SPECIAL_TIER, *_EITHER_SCOPE, tokens=("bot",))
def set_thread_status(call: ApiCall) -> Json:
    channel, thread_ts = _thread(call)
    loading = call.fields.get("loading_messages") or []
    if isinstance(loading, str):
        loading = call.structure("loading_messages") if loading.startswith("[") else loading.split(",")
    _check(array(string(), 10, 0), loading, "loading_messages")
    text = call.optional("status") or ""
    messages.set_status(
        channel, ThreadStatus(time.time(), channel.id, thread_ts, text, call.method, None, tuple(loading))
    )
    return {}


@method("assistant.threads.setTitle", TIER_4, "assistant:write", tokens=("bot",))
def set_title(call: ApiCall) -> Json:
    _retitle(*_thread(call), call.required("title"))
    return {}


@method("assistant.threads.setSuggestedPrompts", TIER_4, "assistant:write", tokens=("bot",))
def set_suggested_prompts(call: ApiCall) -> Json:
    channel, thread_ts = _thread(call) if call.optional("thread_ts") else (call.channel("channel_id"), None)
    given = call.structure("prompts")
    _check(_PROMPTS, given, "prompts")
    prompts = tuple(SuggestedPrompt(each["title"], each["message"]) for each in given)
    title = call.optional("title") or ""
    channel.space.journal.add(SuggestedPrompts(time.time(), channel.id, thread_ts, prompts, title))
    return {}


@method("agents.sessions.setStatus", SPECIAL_TIER, *_EITHER_SCOPE, tokens=("bot",))
def set_session_status(call: ApiCall) -> Json:
    channel, thread_ts = _session(call)
    session = session_status(call.required("status"))
    thread = channel.thread(thread_ts)
    if title := call.optional("title"):
        _check(string(200), title, "title")
        if not thread.title:
            _retitle(channel, thread_ts, title)
    thread.has_session = True
    text = session if session == "processing" else ""
    messages.set_status(channel, ThreadStatus(time.time(), channel.id, thread_ts, text, call.method, session))
    return {"status": session, "agent_status": session, "title": thread.title}


@method("agents.sessions.rename", TIER_3, *_EITHER_SCOPE, tokens=("bot",))
def rename_session(call: ApiCall) -> Json:
    channel, thread_ts = _session(call)
    title = call.required("title")
    _check(string(200), title, "title")
    # An agent's DM threads are sessions from their first message.
    if not channel.dm_of and not channel.thread(thread_ts).has_session:
        raise WebApiError("session_not_found", "the thread has had neither a session status nor a stream")
    _retitle(channel, thread_ts, title)
    return {"title": title}


def _thread(call: ApiCall) -> tuple[SlackChannel, str]:
    channel = call.channel("channel_id")
    if thread_ts := channel.root_of(call.required("thread_ts")):
        return channel, thread_ts
    raise WebApiError("invalid_thread_ts", "there is no such thread")


def _session(call: ApiCall) -> tuple[SlackChannel, str]:
    if not call.optional("thread_ts"):
        raise WebApiError("thread_ts_required")
    return _thread(call)


def _retitle(channel: SlackChannel, thread_ts: str, title: str) -> None:
    channel.thread(thread_ts).title = title
    channel.space.journal.add(ThreadTitle(time.time(), channel.id, thread_ts, title))


def _check(rule: SchemaRule, value: object, name: str) -> None:
    if reasons := list(rule(value, f"/{name}")):
        raise invalid("invalid_arguments", reasons)
