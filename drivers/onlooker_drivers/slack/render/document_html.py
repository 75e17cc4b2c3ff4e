"""Draws what a reader sees as HTML, with the class names of Slack's own client. All of a bot's text is escaped."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape

from onlooker_drivers.reply.document import Control, FlawKind, Node, NodeKind
from onlooker_drivers.reply.evidence.html import tag

_SAFE_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_COLOUR = re.compile(r"#?([0-9a-fA-F]{6}|[0-9a-fA-F]{3})")
_NAMED_COLOURS = {"good": "2eb67d", "warning": "daa038", "danger": "a30200"}
_TASK_SIGNS = {"in_progress": "◐", "complete": "✓", "error": "✕"}
_BUTTON_SIGNS = {"overflow": "⋯", "icon_button": "🗑"}
_TAGS = {
    NodeKind.BOLD: ("b", ""),
    NodeKind.ITALIC: ("i", ""),
    NodeKind.STRIKE: ("s", ""),
    NodeKind.CODE: ("code", "c-mrkdwn__code"),
    NodeKind.QUOTE: ("blockquote", "c-mrkdwn__quote"),
    NodeKind.HEADING: ("h3", "p-header_block"),
    NodeKind.TABLE: ("table", "p-table_block"),
    NodeKind.ROW: ("tr", ""),
    NodeKind.CELL: ("td", ""),
    NodeKind.DIVIDER: ("div", "divider"),
}


@dataclass(frozen=True)
class HtmlRenderer:
    names: Mapping[str, str] = field(default_factory=dict)
    """What to call users and channels, by id."""
    marked: frozenset[FlawKind] = frozenset()
    """Lines with these flaws are marked."""
    errors: Mapping[str, str] = field(default_factory=dict)
    """The bot's validation errors for a modal's inputs, by block id."""

    def draw(self, nodes: Iterable[Node]) -> str:
        return "".join(map(self._node, nodes))

    def _node(self, node: Node) -> str:
        if node.control:
            error = self.errors.get(node.control.block_id)
            return _control(node, node.control) + (tag("div", "error", escape(error), role="alert") if error else "")
        text = escape(node.text)
        is_marked = not self.marked.isdisjoint(node.flaws)
        match node.kind:
            case NodeKind.TEXT | NodeKind.ESCAPED:
                return text
            case NodeKind.LINE:
                return tag("mark", "flaw", self.draw(node.children)) if is_marked else self.draw(node.children)
            case NodeKind.PARAGRAPH:
                return tag("div", "p-rich_text_section", "<br>".join(map(self._node, node.children)))
            case NodeKind.CODE_BLOCK:
                # A parser drops a line end that follows <pre>, so it is given one to drop.
                classes = "c-mrkdwn__pre flaw" if is_marked else "c-mrkdwn__pre"
                return tag("pre", classes, "\n" + text, data_language=node.detail or None)
            case NodeKind.EMOJI:
                return tag("span", "c-emoji", text, data_stringify_emoji=f":{node.detail}:")
            case NodeKind.USER | NodeKind.CHANNEL | NodeKind.GROUP | NodeKind.BROADCAST:
                return self._mention(node)
            case NodeKind.IMAGE:
                return tag("div", "image", text, role="img")
        return self._container(node, text, self.draw(node.children))

    def _mention(self, node: Node) -> str:
        name = self.names.get(node.detail)
        shown = escape(node.text[0] + name if name else node.text)
        if node.kind is NodeKind.USER:
            return tag("a", "c-member_slug", shown, data_member_id=node.detail)
        return tag("span", f"c-mrkdwn__{node.kind}", shown, data_id=node.detail)

    def _container(self, node: Node, text: str, inner: str) -> str:
        match node.kind:
            case NodeKind.LINK:
                href = node.detail if _SAFE_LINK.match(node.detail) else None
                return tag("a", "c-link", text + inner, href=href, target="_blank", rel="noopener noreferrer")
            case NodeKind.LIST:
                ordered = bool(node.children) and node.children[0].text[0].isdigit()
                start = node.children[0].text.rstrip(". ") if ordered else None
                return tag(
                    "ol" if ordered else "ul", "p-rich_text_list", inner, start=start, data_indent=node.detail or 0
                )
            case NodeKind.ITEM:
                return tag("li", "", inner)
            case NodeKind.TASK:
                return tag("div", "task", inner, data_status=node.detail, data_sign=_TASK_SIGNS.get(node.detail, "○"))
            case NodeKind.BOX:
                role, _, colour = node.detail.partition(" ")
                valid = _COLOUR.fullmatch(_NAMED_COLOURS.get(colour, colour))
                classes = f"b-{role} p-rich_text_block" if role in ("rich", "markdown") else f"b-{role}"
                return tag("div", classes, inner, style=valid and f"border-color:#{valid[1]}")
        return tag(*_TAGS[node.kind], text + inner)


def _control(node: Node, control: Control) -> str:
    ids = {"data_type": control.type, "data_block_id": control.block_id, "data_action_id": control.action_id}
    label = control.label or None
    if control.type in ("radio_buttons", "checkboxes"):
        kind = "checkbox" if control.type == "checkboxes" else "radio"
        name = f"{control.block_id}/{control.action_id}"
        choices = (
            tag("input", type=kind, name=name, value=option.value, checked=option.value == control.value)
            + escape(option.label)
            for option in control.options
        )
        inner = "".join(tag("label", "", choice) for choice in choices)
        return tag("div", "choices", inner, role="group", aria_label=label, **ids)
    if control.type.endswith(("button", "buttons")):
        shown = escape(_BUTTON_SIGNS.get(control.type, node.text))
        data = {"data_style": control.style or None, "data_confirm": control.confirm or None, **ids}
        return tag("button", "c-button", shown, type="button", value=control.value, **data)
    if control.type.endswith(("select", "overflow")):
        prompt = control.placeholder or _BUTTON_SIGNS.get(control.type, "Select an item")
        options = [
            tag("option", "", escape(option.label), value=option.value, selected=option.value == control.value)
            for option in control.options
        ]
        return tag(
            "select",
            "c-select",
            tag("option", "", escape(prompt), value="") + "".join(options),
            aria_label=label,
            **ids,
        )
    if node.detail == "multiline":
        return tag(
            "textarea", "c-input", escape(control.value), placeholder=control.placeholder, aria_label=label, **ids
        )
    return tag("input", "c-input", value=control.value, placeholder=control.placeholder, aria_label=label, **ids)
