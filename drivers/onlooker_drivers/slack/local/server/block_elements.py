"""Finds buttons, menus and inputs in blocks, and gives the values that Slack reports for them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.core.text import fold
from onlooker_drivers.slack.local.server.entities import SlackUser
from onlooker_drivers.slack.model.journal import Json

_VALUE_FIELDS = {
    "static_select": "selected_option",
    "external_select": "selected_option",
    "radio_buttons": "selected_option",
    "overflow": "selected_option",
    "multi_static_select": "selected_options",
    "multi_external_select": "selected_options",
    "checkboxes": "selected_options",
    "datepicker": "selected_date",
    "timepicker": "selected_time",
    "datetimepicker": "selected_date_time",
    **{f"{kind}s_select": f"selected_{kind}" for kind in ("user", "channel", "conversation")},
    **{f"multi_{kind}s_select": f"selected_{kind}s" for kind in ("user", "channel", "conversation")},
}
_BUTTONS = ("button", "icon_button", "feedback_buttons")


def _words(text_object: Any) -> str:
    return str(text_object.get("text", "")) if isinstance(text_object, dict) else ""


def same_label(label: str, wanted: str) -> bool:
    return fold(label).casefold() == fold(wanted).casefold()


@dataclass(frozen=True, slots=True)
class BlockElement:
    block: Json
    element: Json

    @property
    def kind(self) -> str:
        return str(self.element["type"])

    @property
    def is_input(self) -> bool:
        return bool(self.block.get("type") == "input")

    @property
    def ids(self) -> Json:
        return {"block_id": self.block.get("block_id", ""), "action_id": self.element.get("action_id", "")}

    @property
    def names(self) -> list[str]:
        """What a scenario may call a menu or an input."""
        labels = self.block.get("label"), self.element.get("placeholder"), self.block.get("text")
        return [name for name in (*map(_words, labels), self.ids["action_id"]) if name]

    def buttons(self) -> Iterator[tuple[str, Json]]:
        """Each label that can be clicked, with the action that it reports."""
        if self.kind not in _BUTTONS:
            return
        sides = ("positive_button", "negative_button")
        for face in [self.element[side] for side in sides] if self.kind == "feedback_buttons" else [self.element]:
            reported = {name: face[name] for name in ("text", "value", "style", "url") if name in face}
            yield _words(face.get("text")), {"type": self.kind, **reported}

    def options(self) -> Iterator[tuple[str, Json]]:
        for group in self.element.get("option_groups") or [self.element]:
            for option in group.get("options", ()):
                yield _words(option.get("text")), option

    def state(self, typed: str | None, people: Sequence[SlackUser]) -> Json:
        """As in `state.values`: with what a person entered, or else with what it starts with."""
        name = _VALUE_FIELDS.get(self.kind, "value")
        several = name.endswith("s")
        if typed is None:
            initial = self.element.get(f"initial_{name.removeprefix('selected_')}")
            return {"type": self.kind, name: initial or ([] if several else None)}
        whole = not several or any(same_label(label, typed) for label, _ in self.options())
        values = [self._value(name, part, people) for part in ([typed] if whole else typed.split(",")) if part]
        return {"type": self.kind, name: values if several else next(iter(values), None)}

    def _value(self, field: str, typed: str, people: Sequence[SlackUser]) -> object:
        if "user" in field:
            return next((person.id for person in people if same_label(person.name, typed)), typed.strip())
        if "option" not in field:
            return typed
        for label, option in self.options():
            if same_label(label, typed):
                return option
        raise missing_control(f'option "{typed}"', [label for label, _ in self.options()])


def controls_in(value: Any, block: Json | None = None) -> Iterator[BlockElement]:
    """In reading order, also inside cards, containers and attachments."""
    if isinstance(value, (list, tuple)):
        for item in value:
            yield from controls_in(item, block)
    elif isinstance(value, dict):
        kind = str(value.get("type"))
        if block and (kind in _BUTTONS or kind in _VALUE_FIELDS or kind.endswith("_input")):
            yield BlockElement(block, value)
        else:
            yield from controls_in(list(value.values()), value if "block_id" in value else block)


def state_of(
    controls: Sequence[BlockElement], typed: Mapping[str, str], chosen: Json, people: Sequence[SlackUser]
) -> Json:
    """A view's `state.values`. `typed` is by label; `chosen` is what was picked earlier, by ids."""
    stateful = [control for control in controls if control.kind not in (*_BUTTONS, "overflow")]
    entered: dict[int, str] = {}
    for label, text in typed.items():
        named = (index for index, each in enumerate(stateful) if any(same_label(name, label) for name in each.names))
        if (index := next(named, None)) is None:
            raise missing_control(f'field "{label}"', [control.names[0] for control in stateful if control.names])
        entered[index] = text
    values: Json = {}
    for index, control in enumerate(stateful):
        block_id, action_id = control.ids.values()
        earlier = None if index in entered else chosen.get(block_id, {}).get(action_id)
        values.setdefault(block_id, {})[action_id] = earlier or control.state(entered.get(index), people)
    return values


def missing_control(what: str, present: Sequence[str]) -> ProductFault:
    listed = ", ".join(f'"{label}"' for label in list(dict.fromkeys(present))[:20])
    return ProductFault(f"There is no {what}. " + (f"There is: {listed}." if listed else "There is none at all."))
