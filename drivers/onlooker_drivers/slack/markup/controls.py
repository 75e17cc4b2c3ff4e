"""Block Kit's interactive elements."""

from collections.abc import Iterator

from onlooker_drivers.reply.document import Control, Node, NodeKind, Option
from onlooker_drivers.reply.markup.parsed import readable
from onlooker_drivers.slack.markup import rich_text
from onlooker_drivers.slack.markup.payloads import Json, object_at, objects, text_at

_INITIAL = ("value", "initial_value", "initial_date", "initial_time", "initial_user", "initial_channel")


def controls(element: Json, block_id: str, label: str = "") -> Iterator[Node]:
    """The nodes of one interactive element. `label` is that of the input block around it."""
    if element.get("type") == "feedback_buttons":
        for key in ("positive_button", "negative_button"):
            yield _control({**element, **object_at(element, key)}, block_id, "")
    else:
        yield _control(element, block_id, label)


def _control(element: Json, block_id: str, label: str) -> Node:
    groups = [element, *objects(element.get("option_groups"))]
    options = tuple(
        Option(_shown(option, "text"), text_at(option, "value"))
        for group in groups
        for option in objects(group.get("options"))
    )
    initial = (text_at(element, key) for key in _INITIAL)
    placeholder = _shown(element, "placeholder")
    control = Control(
        type=text_at(element, "type"),
        label=_shown(element, "text") or label or placeholder,
        block_id=block_id,
        action_id=text_at(element, "action_id"),
        value=next(filter(None, initial), text_at(object_at(element, "initial_option"), "value")),
        options=options,
        style=text_at(element, "style"),
        url=text_at(element, "url"),
        placeholder=placeholder,
        confirm=_shown(object_at(element, "confirm"), "confirm"),
    )
    if control.type in ("radio_buttons", "checkboxes"):
        shown = "\n".join(option.label for option in options)
    else:
        chosen = (option.label for option in options if option.value == control.value)
        shown = _shown(element, "text") or next(chosen, control.value) or placeholder
    return Node(NodeKind.CONTROL, shown, detail="multiline" if element.get("multiline") else "", control=control)


def _shown(parent: Json, key: str) -> str:
    return rich_text.parse_plain(readable(text_at(parent, key))).nodes[0].shown
