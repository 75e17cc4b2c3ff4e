"""Slash commands, clicks, choices and modals, as one person does them."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.slack.local.server import messages, views
from onlooker_drivers.slack.local.server.api import record_refusal
from onlooker_drivers.slack.local.server.controls import BlockElement, controls_in, not_there, same, state_of
from onlooker_drivers.slack.local.server.encoding import Arguments, Refused
from onlooker_drivers.slack.local.server.entities import (
    DOMAIN,
    TEAM_ID,
    Channel,
    Message,
    OpenView,
    ResponseUrl,
    Trigger,
    User,
)
from onlooker_drivers.slack.local.server.event_delivery import Envelope
from onlooker_drivers.slack.local.server.people import note
from onlooker_drivers.slack.local.server.readback import completed, shaped
from onlooker_drivers.slack.local.server.response_url import respond
from onlooker_drivers.slack.local.server.team import APP, Team
from onlooker_drivers.slack.markup.escaping import as_typed
from onlooker_drivers.slack.model.journal import ActivityKind, Json

TRIGGER_SECONDS = 3.0
RESPONSE_URL_SECONDS = 1800.0

Surface = Message | OpenView


@dataclass(frozen=True, slots=True)
class Where:
    """Narrows the search for a control. What is left empty narrows nothing."""

    message: Message | None
    block_id: str
    action_id: str

    def fits(self, control: BlockElement) -> bool:
        return self.block_id in ("", control.ids["block_id"]) and self.action_id in ("", control.ids["action_id"])


class Hand:
    def __init__(self, team: Team, user: User, dm: Channel) -> None:
        self._team = team
        self._user = user
        self._dm = dm
        self._space = dm.space
        self._people = list(dm.space.users.values())

    def command(self, channel: Channel, command: str, text: str) -> None:
        team, user = self._team, self._user
        if team.manifest and command not in team.manifest.commands:
            raise not_there(f"command {command} in the app's manifest", team.manifest.commands)
        typed = f"{command} {text}".strip()
        note(channel, "commanded", typed, user.id)
        url, address = self._response_url(channel, None)
        payload = {
            "command": command,
            "text": as_typed(text),
            "user_id": user.id,
            "user_name": user.handle,
            "channel_id": channel.id,
            "channel_name": channel.name,
            "team_id": TEAM_ID,
            "team_domain": DOMAIN,
            "response_url": url,
            "is_enterprise_install": "false",
        }

        def show_answer(body: object) -> None:
            fields = body if isinstance(body, dict) else {"text": body}
            with self._recording_refusals({**fields, "channel": channel.id}):
                if fields.get("response_type") == "in_channel":
                    messages.post(team, channel, user, "person", quietly=True, text=as_typed(typed))
                if any(fields.get(name) for name in ("text", "blocks", "attachments")):
                    respond(team, address, Arguments(fields), "ack")

        self._send("slash_command", payload, show_answer, channel.id)

    def click(self, label: str, where: Where) -> None:
        present = []
        for surface, control in self._in_reach(where):
            for shown, action in control.buttons():
                if same(shown, label):
                    return self._act("clicked", shown, surface, control, action)
                present.append(shown)
        raise not_there(f'button "{label}"', present)

    def choose(self, option: str, menu: str | None, where: Where) -> None:
        present = []
        for surface, control in self._in_reach(where):
            if menu is None or any(same(name, menu) for name in control.names):
                offered = [label for label, _ in control.options()]
                if control.kind.endswith("users_select"):
                    offered = [person.name for person in self._people]
                if any(same(label, option) for label in offered):
                    return self._act("chose", option, surface, control, control.state(option, self._people))
                present += offered
        raise not_there(f'option "{option}"' + (f' in "{menu}"' if menu else ""), present)

    def submit(self, typed: Mapping[str, str]) -> None:
        modal = self._top_modal()
        if not modal.body.get("submit"):
            raise ProductFault(f'The modal "{modal.body["title"]["text"]}" has no submit button.')
        values = self._state(modal, typed)
        for control in _controls(modal):
            if control.is_input and not control.block.get("optional"):
                ids = control.ids
                state = values.get(ids["block_id"], {}).get(ids["action_id"], {})
                if not any(value for name, value in state.items() if name != "type"):
                    raise ProductFault(f'The modal cannot be submitted: "{control.names[0]}" is required, and empty.')
        note(self._dm, "submitted", ", ".join(f"{name}: {text}" for name, text in typed.items()), self._user.id)
        payload = {"view": views.view_shape(modal, values), "response_urls": []}
        self._interact("view_submission", payload, lambda body: self._obey(modal, body))

    def close(self) -> None:
        modal = self._top_modal()
        cleared = bool(modal.body.get("clear_on_close"))
        note(self._dm, "closed_modal", modal.body["title"]["text"], self._user.id)
        views.close_views(self._space, self._modals() if cleared else [modal], "person")
        if modal.body.get("notify_on_close"):
            self._interact("view_closed", {"view": views.view_shape(modal), "is_cleared": cleared})

    def _obey(self, modal: OpenView, body: object) -> None:
        """Does what the acknowledgement of a submission says."""
        fields, space = body if isinstance(body, dict) else {}, self._space
        if modal.id not in space.views:
            return
        with self._recording_refusals(fields):
            match fields.get("response_action"):
                case "errors" if isinstance(errors := fields.get("errors"), dict):
                    views.record_view(space, modal, "ack", tuple((key, str(text)) for key, text in errors.items()))
                case "update":
                    views.show(space, modal, views.checked_view(fields.get("view"), "modal"), "ack")
                case "push":
                    views.add_view(space, self._user, views.checked_view(fields.get("view"), "modal"), "ack")
                case "clear":
                    views.close_views(space, self._modals(), "ack")
                case None:
                    views.close_views(space, [modal], "ack")
                case other:
                    raise Refused("invalid_response_action", f"Slack cannot act on {other!r} with these fields")

    def _act(self, kind: ActivityKind, label: str, surface: Surface, control: BlockElement, action: Json) -> None:
        manifest = self._team.manifest
        if manifest and not manifest.interactive:
            raise ProductFault(f'"{label}" does nothing: the app\'s manifest does not switch interactivity on.')
        if kind == "chose" and control.kind != "overflow":
            surface.chosen.setdefault(control.ids["block_id"], {})[control.ids["action_id"]] = action
        values = self._state(surface, {})
        payload: Json = {"actions": [{**action, **control.ids, "action_ts": self._team.new_ts()}]}
        if isinstance(surface, OpenView):
            note(self._dm, kind, label, self._user.id)
            payload |= {"container": {"type": "view", "view_id": surface.id}, "view": views.view_shape(surface, values)}
        else:
            now = surface.now
            note(surface.channel, kind, label, self._user.id, now.ts, now.thread_ts)
            payload |= {**self._about(surface), "state": {"values": values}}
        if not control.is_input or control.block.get("dispatch_action"):
            self._interact("block_actions", payload)

    def _about(self, message: Message) -> Json:
        now, channel = message.now, message.channel
        ephemeral = bool(now.ephemeral_to)
        container = {"type": "message", "message_ts": now.ts, "channel_id": channel.id, "is_ephemeral": ephemeral}
        return {
            "container": container | ({"thread_ts": now.thread_ts} if now.thread_ts else {}),
            "channel": {"id": channel.id, "name": channel.name},
            "response_url": self._response_url(channel, message)[0],
            **({} if ephemeral else {"message": shaped(message, now)}),
        }

    def _state(self, surface: Surface, typed: Mapping[str, str]) -> Json:
        return state_of(_controls(surface), typed, surface.chosen, self._people)

    def _in_reach(self, where: Where) -> Iterator[tuple[Surface, BlockElement]]:
        message, channels = where.message, (self._space.channel, self._dm)
        everything = [message] if message else [each for channel in channels for each in channel.messages.values()]
        visible = [
            each for each in everything if not each.now.deleted and each.now.ephemeral_to in (None, self._user.id)
        ]
        surfaces: list[Surface] = [*sorted(visible, key=lambda each: each.now.ts, reverse=True)]
        if not message:
            surfaces = [*self._modals()[-1:], *surfaces, *views.views_of(self._space, self._user, "home")]
        return ((surface, control) for surface in surfaces for control in _controls(surface) if where.fits(control))

    def _modals(self) -> list[OpenView]:
        return views.views_of(self._space, self._user, "modal")

    def _top_modal(self) -> OpenView:
        if stack := self._modals():
            return stack[-1]
        raise ProductFault(f"{self._user.name} has no modal open.")

    def _response_url(self, channel: Channel, clicked: Message | None) -> tuple[str, ResponseUrl]:
        secret = self._space.new_secret()
        address = ResponseUrl(self._user, channel, time.monotonic() + RESPONSE_URL_SECONDS, clicked, bool(clicked))
        self._space.response_urls[secret] = address
        return f"{self._team.url}/respond/{secret}", address

    def _interact(self, kind: str, fields: Json, on_ack: Callable[[object], None] = lambda _: None) -> None:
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
        space, delivery = self._space, self._team.delivery

        def pack() -> Envelope:
            trigger_id = space.new_secret()
            space.triggers[trigger_id] = Trigger(self._user, time.monotonic() + TRIGGER_SECONDS)
            whole = {**payload, "token": delivery.verification_token, "api_app_id": APP.id, "trigger_id": trigger_id}
            envelope = "slash_commands" if kind == "slash_command" else "interactive"
            return Envelope(envelope, whole, kind, trigger_id, channel, ts)

        delivery.ask(space, pack, on_ack)

    @contextmanager
    def _recording_refusals(self, fields: Json) -> Iterator[None]:
        try:
            yield
        except Refused as refused:
            record_refusal(self._team, self._space, "ack", Arguments(fields), refused)


def _controls(surface: Surface) -> list[BlockElement]:
    if isinstance(surface, OpenView):
        return list(controls_in(completed(surface.body["blocks"])))
    groups = [surface.now.blocks, *(attachment.get("blocks") or () for attachment in surface.now.attachments)]
    return list(controls_in([completed(blocks) for blocks in groups]))
