"""Walks a message's text, blocks and attachments, and reads each field in its own dialect."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from onlooker_drivers.reply.document import FlawKind, Node, NodeKind
from onlooker_drivers.reply.markup.parse_cache import cache_short_texts
from onlooker_drivers.reply.markup.parsed import ParsedField, flaws_of, readable
from onlooker_drivers.reply.reading import Dialect, Flaw, Reading, SourceField
from onlooker_drivers.slack.markup import commonmark, mrkdwn, rich_text
from onlooker_drivers.slack.markup.controls import controls
from onlooker_drivers.slack.markup.payloads import Json, object_at, objects, text_at
from onlooker_drivers.slack.markup.references import with_live_broadcasts
from onlooker_drivers.slack.model.journal import MessageVersion

_PARSERS: dict[Dialect, Callable[[str], ParsedField]] = {
    Dialect.MRKDWN: mrkdwn.parse,
    Dialect.MARKDOWN: commonmark.parse,
    Dialect.PLAIN_TEXT: rich_text.parse_plain,
}
# Where cards, containers, videos and blocks that Slack has yet to invent keep what they show.
_CARD_TEXT = ("subtitle", "text", "description", "body", "subtext", "caption")
_CARD_PARTS = ("tasks", "elements", "blocks", "child_blocks", "actions")


def read(text: str, blocks: Sequence[Json] = (), attachments: Sequence[Json] = (), *, mrkdwn: bool = True) -> Reading:
    """What a reader sees of a message. With blocks, `text` is only for notifications and is ignored."""
    reader = _MessageReader()
    if blocks:
        nodes = list(reader.blocks(blocks, "blocks"))
    else:
        nodes = list(reader.field(text, Dialect.MRKDWN if mrkdwn else Dialect.PLAIN_TEXT, "text"))
    for index, attachment in enumerate(objects(attachments)):
        nodes += reader.attachment(attachment, f"attachments[{index}]")
    return reader.reading(nodes)


def read_version(version: MessageVersion) -> Reading:
    """What a reader sees in one version of a message."""
    return read(version.text, version.blocks, version.attachments, mrkdwn=version.mrkdwn)


def read_markdown(text: str) -> Reading:
    """What a reader sees of standard Markdown, such as a model's answer."""
    reader = _MessageReader()
    return reader.reading(reader.field(text, Dialect.MARKDOWN, "markdown_text"))


@cache_short_texts(entries=128, longest=40_000)
def _read_field(source: str, dialect: Dialect, path: str) -> tuple[tuple[Node, ...], tuple[Flaw, ...]]:
    source = readable(source)
    parsed = _PARSERS[dialect](source)
    return parsed.nodes, tuple(flaws_of(parsed, source, dialect, path))


def _wrap(kind: NodeKind, children: Iterable[Node], detail: str = "") -> list[Node]:
    """One node around the children, or none if there are no children."""
    held = tuple(children)
    return [Node(kind, children=held, detail=detail)] if held else []


def _box(role: str, *parts: Iterable[Node]) -> list[Node]:
    return _wrap(NodeKind.BOX, (node for nodes in parts for node in nodes), role)


class _MessageReader:
    def __init__(self) -> None:
        self._fields: list[SourceField] = []
        self._flaws: list[Flaw] = []

    def reading(self, nodes: Iterable[Node]) -> Reading:
        return Reading(tuple(nodes), tuple(self._flaws), tuple(self._fields))

    def field(self, source: str, dialect: Dialect, path: str) -> Sequence[Node]:
        if not source:
            return ()
        nodes, flaws = _read_field(source, dialect, path)
        self._fields.append(SourceField(path, dialect, source))
        self._flaws += flaws
        return nodes

    def text(self, parent: Json, key: str, path: str, default: Dialect = Dialect.PLAIN_TEXT) -> Sequence[Node]:
        """Reads `parent[key]`, which is a text object, a rich_text block or a bare string."""
        if value := object_at(parent, key):
            return self._element(value, f"{path}.{key}")
        return self.field(text_at(parent, key), default, f"{path}.{key}")

    def blocks(self, blocks: object, path: str = "blocks", block_id: str = "") -> Iterator[Node]:
        for index, block in enumerate(objects(blocks)):
            yield from self._element(block, f"{path}[{index}]", text_at(block, "block_id") or block_id)

    def attachment(self, attachment: Json, path: str) -> list[Node]:
        def styled(key: str) -> Sequence[Node]:
            return self.text(attachment, key, path, Dialect.MRKDWN)

        return _box("pretext", styled("pretext")) + _box(
            f"attachment {text_at(attachment, 'color')}",
            _box("context", self.text(attachment, "author_name", path)),
            _box("label", styled("title")),
            styled("text"),
            _box("fields", self._attachment_fields(attachment, path)),
            self.blocks(attachment.get("blocks"), f"{path}.blocks"),
            [Node(NodeKind.IMAGE)] if attachment.get("image_url") else [],
            _box("actions", self.blocks(attachment.get("actions"), f"{path}.actions")),
            _box("context", styled("footer")),
        )

    def _attachment_fields(self, attachment: Json, path: str) -> Iterator[Node]:
        for index, field in enumerate(objects(attachment.get("fields"))):
            at = f"{path}.fields[{index}]"
            title = _box("label", self.text(field, "title", at))
            yield from _box("field", title, self.text(field, "value", at, Dialect.MRKDWN))

    def _element(self, block: Json, path: str, block_id: str = "") -> Sequence[Node]:
        def inner(key: str) -> Sequence[Node]:
            return self._element(object_at(block, key), f"{path}.{key}", block_id)

        def each(key: str, role: str) -> list[Node]:
            found = enumerate(objects(block.get(key)))
            return [box for at, one in found for box in _box(role, self._element(one, f"{path}.{key}[{at}]", block_id))]

        match kind := text_at(block, "type"):
            case "":
                return ()
            case "mrkdwn" if not block.get("verbatim"):
                return self.field(with_live_broadcasts(text_at(block, "text")), Dialect.MRKDWN, path)
            case "mrkdwn" | "plain_text":
                return self.field(text_at(block, "text"), Dialect(kind), path)
            case "raw_text" | "raw_number":
                return self.field(text_at(block, "text") or text_at(block, "value"), Dialect.PLAIN_TEXT, path)
            case "markdown":
                return _box("markdown", self.field(text_at(block, "text"), Dialect.MARKDOWN, f"{path}.text"))
            case "rich_text":
                return _box("rich", self._rich_text(block, path))
            case "section":
                content = _box("content", inner("text"), _box("fields", each("fields", "field")))
                return _box("section", content, _box("accessory", inner("accessory")))
            case "header":
                return _wrap(NodeKind.HEADING, inner("text"))
            case "divider":
                return [Node(NodeKind.DIVIDER)]
            case "image":
                return [*_box("context", inner("title")), Node(NodeKind.IMAGE, readable(text_at(block, "alt_text")))]
            case "context":
                return _box("context", each("elements", "field"))
            case "actions" | "context_actions":
                return _box("actions", self.blocks(block.get("elements"), f"{path}.elements", block_id))
            case "input":
                label = inner("label")
                element = controls(object_at(block, "element"), block_id, label[0].shown if label else "")
                return _box("input", _box("label", label), element, _box("context", inner("hint")))
            case "table" | "data_table":
                return _wrap(NodeKind.TABLE, self._rows(block, path))
            case "task_card":
                return [self._task(block, path)]
        if "action_id" in block or kind.endswith(("button", "buttons", "select", "picker", "overflow", "checkboxes")):
            return list(controls(block, block_id))
        return self._card(block, path, block_id)

    def _rich_text(self, block: Json, path: str) -> Sequence[Node]:
        parsed, source = rich_text.parse(block)
        self._fields.append(SourceField(path, Dialect.RICH_TEXT, source))
        self._flaws += flaws_of(parsed, source, Dialect.RICH_TEXT, path)
        return parsed.nodes

    def _rows(self, table: Json, path: str) -> Iterator[Node]:
        rows, before = table.get("rows"), len(self._flaws)
        for down, row in enumerate(rows if isinstance(rows, list | tuple) else []):
            cells = (self._element(cell, f"{path}.rows[{down}][{at}]") for at, cell in enumerate(objects(row)))
            yield Node(NodeKind.ROW, children=tuple(Node(NodeKind.CELL, children=tuple(cell)) for cell in cells))
        # "# Users" heads a column of counts.
        self._flaws[before:] = [flaw for flaw in self._flaws[before:] if flaw.kind is not FlawKind.RAW_HEADING]

    def _task(self, task: Json, path: str) -> Node:
        title = Node(NodeKind.BOX, children=tuple(self.text(task, "title", path)), detail="label")
        notes = _box("note", *(self.text(task, key, path, Dialect.MARKDOWN) for key in ("details", "output")))
        return Node(NodeKind.TASK, children=(title, *notes), detail=text_at(task, "status"))

    def _card(self, block: Json, path: str, block_id: str) -> Sequence[Node]:
        is_plan = block.get("type") == "plan"
        if is_plan:
            block = {**block, "tasks": [{**task, "type": "task_card"} for task in objects(block.get("tasks"))]}
        return _box(
            "plan" if is_plan else "card",
            _box("label", self.text(block, "title", path)),
            *(self.text(block, key, path) for key in _CARD_TEXT),
            *(self.blocks(block.get(key), f"{path}.{key}", block_id) for key in _CARD_PARTS),
        )
