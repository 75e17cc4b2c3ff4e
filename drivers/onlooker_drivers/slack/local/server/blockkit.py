"""Block Kit's shapes and limits."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from onlooker_drivers.slack.local.server.encoding import invalid
from onlooker_drivers.slack.local.server.schema import (
    SchemaRule,
    any_schema,
    array,
    by_type,
    integer,
    one_of,
    reason,
    record,
    string,
)

MAX_BLOCKS = 50
_MAX_REASONS = 20


def _plain(longest: int = 3000) -> SchemaRule:
    return record("type text", type=one_of("plain_text"), text=string(longest))


def _text(longest: int = 3000) -> SchemaRule:
    return any_schema(record("type text", type=one_of("plain_text", "mrkdwn"), text=string(longest)))


def _block(value: Any, pointer: str) -> Iterator[str]:
    return _ANY_BLOCK(value, pointer)


def _table(most_characters: int, rows: SchemaRule) -> SchemaRule:
    shape = record("rows", rows=rows, column_settings=array(lambda *_: iter(()), 20, 0), page_size=integer(1, 100))

    def rule(value: Any, pointer: str) -> Iterator[str]:
        yield from shape(value, pointer)
        if text_length(value) > most_characters:
            yield reason(f"must be less than {most_characters + 1} characters", f"{pointer}/rows")

    return rule


_ANY = record()
_OPTION = record("text value", text=_text(75), value=string(150), description=_text(75), url=string(3000))
_CONFIRM = record("title text", title=_plain(100), text=_text(300), confirm=_plain(30), deny=_plain(30))
_CONTROL = record("type", action_id=string(255, empty=True), confirm=_CONFIRM, placeholder=_plain(150))
_IMAGE = record("image_url|slack_file alt_text", image_url=string(3000), alt_text=string(2000, empty=True))
_SELECT = record(
    "options|option_groups",
    options=array(_OPTION, 100),
    option_groups=array(record("label options", label=_plain(75), options=array(_OPTION, 100)), 100),
    initial_option=_OPTION,
    initial_options=array(_OPTION, least=0),
)
_CHOICES = record("options", options=array(_OPTION, 10), initial_option=_OPTION, initial_options=array(_OPTION, 10))
_FEEDBACK = record("text value", text=_plain(75), value=string(2000))
_SOURCES = ("external", "users", "conversations", "channels")
_CONTROLS: dict[str, SchemaRule] = {
    "button": record(
        "text",
        text=_plain(75),
        value=string(2000),
        url=string(3000),
        style=one_of("primary", "danger"),
        accessibility_label=string(75),
    ),
    "workflow_button": record("text workflow", text=_plain(75)),
    "static_select": _SELECT,
    "multi_static_select": _SELECT,
    "overflow": record("options", options=array(_OPTION, 5)),
    "checkboxes": _CHOICES,
    "radio_buttons": _CHOICES,
    **{f"{multi}{source}_select": _ANY for multi in ("", "multi_") for source in _SOURCES},
    **dict.fromkeys(("datepicker", "timepicker", "datetimepicker", "rich_text_input"), _ANY),
}
_INPUTS = {
    "plain_text_input": record(min_length=integer(0, 3000), max_length=integer(1, 3000)),
    "file_input": record(max_files=integer(1, 10)),
    **dict.fromkeys(("email_text_input", "url_text_input", "number_input"), _ANY),
}
_CONTEXT_CONTROLS = {
    "feedback_buttons": record("positive_button negative_button", positive_button=_FEEDBACK, negative_button=_FEEDBACK),
    "icon_button": record("icon text", text=_plain(), value=string(2000), visible_to_user_ids=array(string(), 10, 0)),
}
_RUNS = record("elements", elements=array(record("type", type=string(), text=string()), least=0))
_RICH_TEXT = {
    "rich_text_list": record("style elements", style=one_of("bullet", "ordered"), elements=array(_RUNS, least=0)),
    **dict.fromkeys(("rich_text_section", "rich_text_quote", "rich_text_preformatted"), _RUNS),
}
_TASK_STATUS = one_of("pending", "in_progress", "complete", "error")
_CARD = record(
    title=_text(150),
    subtitle=_text(150),
    body=_text(200),
    subtext=_text(200),
    actions=array(by_type(_CONTROLS, _CONTROL), 3, 0),
)
_BLOCKS = {
    "section": record(
        "text|fields",
        text=_text(),
        fields=array(_text(2000), 10, 0),
        accessory=by_type({**_CONTROLS, "image": _IMAGE}, _CONTROL),
    ),
    "header": record("text", text=_plain(150)),
    "context": record(
        "elements", elements=array(by_type({"image": _IMAGE, "mrkdwn": _text(), "plain_text": _text()}, _ANY), 10)
    ),
    "actions": record("elements", elements=array(by_type(_CONTROLS, _CONTROL), 25, unique="action_id")),
    "context_actions": record("elements", elements=array(by_type(_CONTEXT_CONTROLS, _CONTROL), 5, unique="action_id")),
    "image": by_type({"image": _IMAGE}, record(title=_plain(2000))),
    "input": record(
        "label element", label=_plain(2000), hint=_plain(2000), element=by_type(_CONTROLS | _INPUTS, _CONTROL)
    ),
    "markdown": record("text", text=string(12_000)),
    "rich_text": record("elements", elements=array(by_type(_RICH_TEXT, _ANY), least=0)),
    "table": _table(10_000, array(array(record("type"), 20), 100)),
    "data_table": _table(20_000, array(array(record("type"), 20), 201, 2)),
    "task_card": record("task_id title status", task_id=string(), title=string(), status=_TASK_STATUS),
    "plan": record("title", tasks=array(_ANY, least=0)),
    "video": record(
        "alt_text title thumbnail_url video_url",
        title=_plain(200),
        description=_plain(200),
        author_name=string(50),
        provider_name=string(50),
    ),
    "alert": record("text", text=_text(200)),
    "card": _CARD,
    "carousel": record("elements", elements=array(_CARD, 10)),
    "container": record(title=_text(150), subtitle=_text(150), child_blocks=array(_block, 10)),
    **dict.fromkeys(("divider", "file", "call", "layout", "data_visualization"), _ANY),
}
_ANY_BLOCK = by_type(_BLOCKS, record("type", block_id=string(255, empty=True)))
_MESSAGE = array(_block, MAX_BLOCKS, 0, unique="block_id")
_VIEW_FIELDS = record(
    "type blocks",
    blocks=array(_block, 100, 0, unique="block_id"),
    private_metadata=string(3000, empty=True),
    callback_id=string(255, empty=True),
    external_id=string(255, empty=True),
)
_MODAL = record("title", title=_plain(24), submit=_plain(24), close=_plain(24))
_CHUNKS = {
    "markdown_text": record("text", text=string(empty=True)),
    "task_update": record(
        "id title status",
        id=string(),
        title=string(),
        status=_TASK_STATUS,
        details=string(empty=True),
        output=string(empty=True),
    ),
    "plan_update": record("title", title=string()),
    "blocks": record("blocks", blocks=_MESSAGE),
}


def check_blocks(blocks: Any, pointer: str = "/blocks", error: str = "invalid_blocks") -> None:
    _refuse(error, _MESSAGE(blocks, pointer))
    if sum(block["type"] == "table" for block in blocks) > 1:
        _refuse(error, [reason("only_one_table_allowed", pointer)])


def check_chunks(chunks: Any) -> None:
    _refuse("invalid_chunks", array(by_type(_CHUNKS, _ANY), least=0)(chunks, "/chunks"))


def check_view(view: Any, kind: str) -> None:
    _refuse("invalid_arguments", by_type({kind: _MODAL if kind == "modal" else _ANY}, _VIEW_FIELDS)(view, "/view"))
    if kind == "modal" and not view.get("submit") and any(block["type"] == "input" for block in view["blocks"]):
        _refuse("invalid_arguments", [reason("must define `submit` to use an input block in modals", "/view")])


def text_length(value: Any) -> int:
    """The characters in all `text` fields, at any depth."""
    if isinstance(value, list):
        return sum(map(text_length, value))
    if not isinstance(value, dict):
        return 0
    return sum(
        len(item) if key == "text" and isinstance(item, str) else text_length(item) for key, item in value.items()
    )


def _refuse(error: str, reasons: Iterable[str]) -> None:
    if first := list(islice(reasons, _MAX_REASONS)):
        raise invalid(error, first)
