"""Block Kit's interactive elements."""

from collections.abc import Iterator

from onlooker_drivers.reply.document import Control, Node, NodeKind, Option
from onlooker_drivers.slack.markup import rich_text
from onlooker_drivers.slack.markup.parsed import readable
from onlooker_drivers.slack.markup.payloads import Json, objects, part, words

_INITIAL = ("value", "initial_value", "initial_date", "initial_time", "initial_user", "initial_channel")


def controls(element: Json, block_id: str, label: str = "") -> Iterator[Node]:
    """`label` is that of the input block around it."""
    if element.get("type") == "feedback_buttons":
        for key in ("positive_button", "negative_button"):
            yield _control({**element, **part(element, key)}, block_id, "")
    else:
        yield _control(element, block_id, label)


def _control(element: Json, block_id: str, label: str) -> Node:
    groups = [element, *objects(element.get("option_groups"))]
    options = tuple(
        Option(_shown(option, "text"), words(option, "value"))
        for group in groups
        for option in objects(group.get("options"))
    )
    initial = (words(element, key) for key in _INITIAL)
    placeholder = _shown(element, "placeholder")
    control = Control(
        type=words(element, "type"),
        label=_shown(element, "text") or label or placeholder,
        block_id=block_id,
        action_id=words(element, "action_id"),
        value=next(filter(None, initial), words(part(element, "initial_option"), "value")),
        options=options,
        style=words(element, "style"),
        url=words(element, "url"),
        placeholder=placeholder,
        confirm=_shown(part(element, "confirm"), "confirm"),
    )
    if control.type in ("radio_buttons", "checkboxes"):
        shown = "\n".join(option.label for option in options)
    else:
        chosen = (option.label for option in options if option.value == control.value)
        shown = _shown(element, "text") or next(chosen, control.value) or placeholder
    return Node(NodeKind.CONTROL, shown, detail="multiline" if element.get("multiline") else "", control=control)


def _shown(parent: Json, key: str) -> str:
    return rich_text.parse_plain(readable(words(parent, key))).nodes[0].shown
