"""Slash commands, clicks, choices and modals, as one person does them."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.slack.local.server import messages, views
from onlooker_drivers.slack.local.server.api import record_refusal
from onlooker_drivers.slack.local.server.block_elements import (
    BlockElement,
    controls_in,
    missing_control,
    same_label,
    state_of,
)
from onlooker_drivers.slack.local.server.encoding import CallArguments, WebApiError
from onlooker_drivers.slack.local.server.entities import (
    DOMAIN,
    TEAM_ID,
    IssuedTrigger,
    OpenView,
    ResponseUrl,
    ScenarioSpace,
    SlackChannel,
    SlackUser,
    StoredMessage,
)
from onlooker_drivers.slack.local.server.event_delivery import Envelope
from onlooker_drivers.slack.local.server.readback import message_json, with_block_defaults
from onlooker_drivers.slack.local.server.response_url import respond
from onlooker_drivers.slack.local.server.state import APP, ServerState
from onlooker_drivers.slack.markup.escaping import as_typed
from onlooker_drivers.slack.model.actions import ChooseOption, ClickButton, ControlAction, RunCommand
from onlooker_drivers.slack.model.journal import ActivityKind, Json

TRIGGER_SECONDS = 3.0
RESPONSE_URL_SECONDS = 1800.0

ControlSurface = StoredMessage | OpenView


class Interactions:
    def __init__(self, server: ServerState, space: ScenarioSpace, user: SlackUser) -> None:
        self._server = server
        self._space = space
        self._user = user
        self._dm = space.channels[user.dm]
        self._people = list(space.users.values())

    def run_command(self, action: RunCommand, channel: SlackChannel) -> None:
        server, user, command = self._server, self._user, action.command
        if server.manifest and command not in server.manifest.commands:
            raise missing_control(f"command {command} in the app's manifest", server.manifest.commands)
        channel.record("commanded", action.summary, user)
        url, response_url = self._issue_response_url(channel, None)
        payload = {
            "command": command,
            "text": as_typed(action.text),
            "user_id": user.id,
            "user_name": user.handle,
            "channel_id": channel.id,
            "channel_name": channel.name,
            "team_id": TEAM_ID,
            "team_domain": DOMAIN,
            "response_url": url,
            "is_enterprise_install": "false",
        }

        def show_ack(body: object) -> None:
            fields = body if isinstance(body, dict) else {"text": body}
            with self._recording_refusals({**fields, "channel": channel.id}):
                if fields.get("response_type") == "in_channel":
                    messages.post(server, channel, user, "person", without_event=True, text=as_typed(action.summary))
                if any(fields.get(name) for name in ("text", "blocks", "attachments")):
                    respond(server, response_url, CallArguments(fields), "ack")

        self._send("slash_command", payload, show_ack, channel.id)

    def click(self, action: ClickButton, channel: SlackChannel) -> None:
        present = []
        for surface, control in self._matching_controls(action, channel):
            for label, reported in control.buttons():
                if same_label(label, action.label):
                    return self._send_block_action("clicked", label, surface, control, reported)
                present.append(label)
        raise missing_control(f'button "{action.label}"', present)

    def choose(self, action: ChooseOption, channel: SlackChannel) -> None:
        present = []
        for surface, control in self._matching_controls(action, channel):
            offered = [label for label, _ in control.options()]
            if control.kind.endswith("users_select"):
                offered = [person.name for person in self._people]
            if any(same_label(label, action.label) for label in offered):
                reported = control.state(action.label, self._people)
                return self._send_block_action("chose", action.label, surface, control, reported)
            present += offered
        raise missing_control(f'option "{action.label}"', present)

    def submit_modal(self, typed: Mapping[str, str]) -> None:
        modal = self._top_modal()
        if not modal.body.get("submit"):
            raise ProductFault(f'The modal "{modal.body["title"]["text"]}" has no submit button.')
        values = self._state_values(modal, typed)
        for control in _controls(modal):
            if control.is_input and not control.block.get("optional"):
                ids = control.ids
                state = values.get(ids["block_id"], {}).get(ids["action_id"], {})
                if not any(value for name, value in state.items() if name != "type"):
                    raise ProductFault(f'The modal cannot be submitted: "{control.names[0]}" is required, and empty.')
        self._dm.record("submitted", ", ".join(f"{name}: {text}" for name, text in typed.items()), self._user)
        payload = {"view": views.view_json(modal, values), "response_urls": []}
        self._send_interactive("view_submission", payload, lambda body: self._apply_response_action(modal, body))

    def close_modal(self) -> None:
        modal = self._top_modal()
        cleared = bool(modal.body.get("clear_on_close"))
        self._dm.record("closed_modal", modal.body["title"]["text"], self._user)
        views.close_views(self._space, self._modals() if cleared else [modal], "person")
        if modal.body.get("notify_on_close"):
            self._send_interactive("view_closed", {"view": views.view_json(modal), "is_cleared": cleared})

    def _apply_response_action(self, modal: OpenView, body: object) -> None:
        """Does what the acknowledgement of a submission says."""
        fields, space = body if isinstance(body, dict) else {}, self._space
        if modal.id not in space.views:
            return
        with self._recording_refusals(fields):
            match fields.get("response_action"):
                case "errors" if isinstance(errors := fields.get("errors"), dict):
                    views.record_view(space, modal, "ack", tuple((key, str(text)) for key, text in errors.items()))
                case "update":
                    views.replace_view(space, modal, views.checked_view(fields.get("view"), "modal"), "ack")
                case "push":
                    views.add_view(space, self._user, views.checked_view(fields.get("view"), "modal"), "ack")
                case "clear":
                    views.close_views(space, self._modals(), "ack")
                case None:
                    views.close_views(space, [modal], "ack")
                case other:
                    raise WebApiError("invalid_response_action", f"Slack cannot act on {other!r} with these fields")

    def _send_block_action(
        self, kind: ActivityKind, label: str, surface: ControlSurface, control: BlockElement, reported: Json
    ) -> None:
        manifest = self._server.manifest
        if manifest and not manifest.interactive:
            raise ProductFault(f'"{label}" does nothing: the app\'s manifest does not switch interactivity on.')
        if kind == "chose" and control.kind != "overflow":
            surface.chosen.setdefault(control.ids["block_id"], {})[control.ids["action_id"]] = reported
        values = self._state_values(surface, {})
        payload: Json = {"actions": [{**reported, **control.ids, "action_ts": self._server.new_ts()}]}
        if isinstance(surface, OpenView):
            self._dm.record(kind, label, self._user)
            payload |= {"container": {"type": "view", "view_id": surface.id}, "view": views.view_json(surface, values)}
        else:
            current = surface.current
            surface.channel.record(kind, label, self._user, current.ts, current.thread_ts)
            payload |= {**self._message_fields(surface), "state": {"values": values}}
        if not control.is_input or control.block.get("dispatch_action"):
            self._send_interactive("block_actions", payload)

    def _message_fields(self, message: StoredMessage) -> Json:
        current, channel = message.current, message.channel
        ephemeral = bool(current.ephemeral_to)
        container = {"type": "message", "message_ts": current.ts, "channel_id": channel.id, "is_ephemeral": ephemeral}
        return {
            "container": container | ({"thread_ts": current.thread_ts} if current.thread_ts else {}),
            "channel": {"id": channel.id, "name": channel.name},
            "response_url": self._issue_response_url(channel, message)[0],
            **({} if ephemeral else {"message": message_json(message, current)}),
        }

    def _state_values(self, surface: ControlSurface, typed: Mapping[str, str]) -> Json:
        return state_of(_controls(surface), typed, surface.chosen, self._people)

    def _matching_controls(
        self, action: ControlAction, channel: SlackChannel
    ) -> Iterator[tuple[ControlSurface, BlockElement]]:
        """The controls that the person can see and that have the action's ids, in the order of the search."""
        if action.ts:
            surfaces = self._visible([channel.message(action.ts)])
        else:
            shown = self._visible([*self._space.channel.messages.values(), *self._dm.messages.values()])
            surfaces = [*self._modals()[-1:], *shown, *views.views_of(self._space, self._user, "home")]
        for surface in surfaces:
            for control in _controls(surface):
                block_id, action_id = control.ids.values()
                if action.block_id in ("", block_id) and action.action_id in ("", action_id):
                    yield surface, control

    def _visible(self, candidates: list[StoredMessage]) -> list[ControlSurface]:
        """Those of the messages that the person can see, newest first."""
        newest_first = sorted(candidates, key=lambda each: each.current.ts, reverse=True)
        viewers = (None, self._user.id)
        return [each for each in newest_first if not each.current.deleted and each.current.ephemeral_to in viewers]

    def _modals(self) -> list[OpenView]:
        return views.views_of(self._space, self._user, "modal")

    def _top_modal(self) -> OpenView:
        if stack := self._modals():
            return stack[-1]
        raise ProductFault(f"{self._user.name} has no modal open.")

    def _issue_response_url(self, channel: SlackChannel, clicked: StoredMessage | None) -> tuple[str, ResponseUrl]:
        secret = self._space.new_secret()
        response_url = ResponseUrl(self._user, channel, time.monotonic() + RESPONSE_URL_SECONDS, clicked, bool(clicked))
        self._space.response_urls[secret] = response_url
        return f"{self._server.url}/respond/{secret}", response_url

    def _send_interactive(self, kind: str, fields: Json, on_ack: Callable[[object], None] = lambda _: None) -> None:
        user = self._user
        payload = {
            "type": kind,
            "user": {"id": user.id, "username": user.handle, "name": user.handle, "team_id": TEAM_ID},
            "team": {"id": TEAM_ID, "domain": DOMAIN},
            "enterprise": None,
            "is_enterprise_install": False,
            **fields,
        }
        container = fields.get("container", {})
        self._send(kind, payload, on_ack, container.get("channel_id"), container.get("message_ts"))

    def _send(
        self, kind: str, payload: Json, on_ack: Callable[[object], None], channel: str | None, ts: str | None = None
    ) -> None:
        space, delivery = self._space, self._server.delivery

        def make_envelope() -> Envelope:
            trigger_id = space.new_secret()
            space.triggers[trigger_id] = IssuedTrigger(self._user, time.monotonic() + TRIGGER_SECONDS)
            whole = {**payload, "token": delivery.verification_token, "api_app_id": APP.id, "trigger_id": trigger_id}
            envelope = "slash_commands" if kind == "slash_command" else "interactive"
            return Envelope(envelope, whole, kind, trigger_id, channel, ts)

        delivery.deliver_interaction(space, make_envelope, on_ack)

    @contextmanager
    def _recording_refusals(self, fields: Json) -> Iterator[None]:
        try:
            yield
        except WebApiError as refused:
            record_refusal(self._server, self._space, "ack", CallArguments(fields), refused)


def _controls(surface: ControlSurface) -> list[BlockElement]:
    if isinstance(surface, OpenView):
        return list(controls_in(with_block_defaults(surface.body["blocks"])))
    groups = [surface.current.blocks, *(attachment.get("blocks") or () for attachment in surface.current.attachments)]
    return list(controls_in([with_block_defaults(blocks) for blocks in groups]))
