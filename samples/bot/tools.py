"""What the model can put in Slack besides text."""

import json
from html import escape

from mrkdwn import to_mrkdwn
from slack_api import Json, Place, call, post
from slack_sdk.web.async_client import AsyncWebClient

_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}


def _tool(name: str, description: str, **properties: Json) -> Json:
    parameters = {"type": "object", "properties": properties, "required": list(properties)}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


DESCRIPTIONS = [
    _tool(
        "show_card", "Show a card.", title=_TEXT, body=_TEXT, fields={"type": "object", "additionalProperties": _TEXT}
    ),
    _tool("attach_file", "Attach a text file.", filename=_TEXT, content=_TEXT),
    _tool("ask_confirmation", "Ask the person to approve or cancel something.", question=_TEXT),
    _tool("offer_choices", "Let the person choose one option.", question=_TEXT, options=_TEXTS),
    _tool("open_form", "Let the person fill in labelled fields.", question=_TEXT, title=_TEXT, fields=_TEXTS),
]


async def use(client: AsyncWebClient, place: Place, call_id: str, name: str, arguments: Json) -> str | None:
    """The tool's result, or None when a person has to give it."""
    if name == "show_card":
        await post(client, place, text=escape(arguments["title"], quote=False), blocks=_card(**arguments))
        return "The card is shown."
    if name == "attach_file":
        file = {"filename": arguments["filename"], "content": arguments["content"]}
        await call(client.files_upload_v2, channel=place.channel, thread_ts=place.thread, **file)
        return "The file is attached."
    question = to_mrkdwn(arguments["question"])
    # The ids say which call the controls answer, so that nothing has to be remembered.
    controls = {"type": "actions", "block_id": call_id, "elements": _controls(name, arguments)}
    await post(client, place, text=question, blocks=[section(question), controls])
    return None


def section(text: str) -> Json:
    return {"type": "section", "text": {"type": "mrkdwn", "text": text}}


def form(title: str, fields: list[str], state: Json) -> Json:
    field = {"type": "plain_text_input", "action_id": "text"}
    return {
        "type": "modal",
        "callback_id": "form",
        "private_metadata": json.dumps(state),
        "title": _plain(title[:24]),
        "submit": _plain("Submit"),
        "blocks": [{"type": "input", "block_id": label, "label": _plain(label), "element": field} for label in fields],
    }


def _plain(text: str) -> Json:
    return {"type": "plain_text", "text": text}


def _card(title: str, body: str, fields: dict[str, str] | None = None) -> list[Json]:
    blocks = [{"type": "header", "text": _plain(title[:150])}, section(to_mrkdwn(body))]
    cells = [{"type": "mrkdwn", "text": to_mrkdwn(f"**{name}**\n{value}")} for name, value in (fields or {}).items()]
    return blocks + [{"type": "section", "fields": cells[start : start + 10]} for start in range(0, len(cells), 10)]


def _button(action: str, label: str, value: str) -> Json:
    return {"type": "button", "action_id": action, "text": _plain(label), "value": value}


def _controls(name: str, arguments: Json) -> list[Json]:
    if name == "ask_confirmation":
        return [_button(f"{name}:{label}", label, label) for label in ("Approve", "Cancel")]
    if name == "offer_choices":
        options = [{"text": _plain(option[:75]), "value": option[:150]} for option in arguments["options"]]
        return [{"type": "static_select", "action_id": name, "placeholder": _plain("Choose one"), "options": options}]
    return [_button(name, "Open form", json.dumps({"title": arguments["title"], "fields": arguments["fields"]}))]
