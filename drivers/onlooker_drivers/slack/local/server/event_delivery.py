"""Takes events, commands and clicks to the bot over either transport, and retries as Slack does."""

import asyncio
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from onlooker_drivers.slack.local.server.ack_timeout import AckTimeout
from onlooker_drivers.slack.local.server.entities import ScenarioSpace
from onlooker_drivers.slack.local.server.fault_injection import ArmedFault
from onlooker_drivers.slack.local.server.socket_mode import SocketModeServer
from onlooker_drivers.slack.local.server.webhook import EventsWebhook, NotAcknowledged
from onlooker_drivers.slack.model.faults import Redelivery
from onlooker_drivers.slack.model.journal import ACK_SECONDS, Delivery, Json

RETRY_PAUSES = (0.0, 60.0, 300.0)


@dataclass(frozen=True, slots=True)
class Envelope:
    type: str
    """events_api, slash_commands or interactive."""
    payload: Json
    kind: str
    id: str
    channel: str | None = None
    ts: str | None = None


class EventDelivery:
    def __init__(self) -> None:
        self.sockets = SocketModeServer()
        self.webhook = EventsWebhook()
        self.verification_token = secrets.token_hex(12)
        self._ack_timeout = AckTimeout()
        self.problem = ""
        """Why the bot's last attempt to connect failed."""

    @property
    def has_listener(self) -> bool:
        return bool(self.webhook.url or self.sockets.open)

    async def verify_url(self) -> bool:
        challenge = secrets.token_hex(20)
        payload = {"type": "url_verification", "token": self.verification_token, "challenge": challenge}
        try:
            body = await self._exchange(Envelope("events_api", payload, "url_verification", challenge))
        except NotAcknowledged as failure:
            self.problem = f"Slack's url_verification request to {self.webhook.url} got: {failure}."
            return False
        answered = challenge in str(body)
        self.problem = "" if answered else f"{self.webhook.url} answered url_verification without its challenge."
        return answered

    def echo_event(self, space: ScenarioSpace, envelope: Envelope) -> None:
        """An event that the bot caused itself: sent once, and not recorded."""

        async def send() -> None:
            with suppress(NotAcknowledged):
                await self._exchange(envelope)

        space.spawn(send())

    def deliver_event(self, space: ScenarioSpace, envelope: Envelope, redelivery: ArmedFault | None = None) -> None:
        """An event, retried until it is acknowledged."""

        async def send() -> None:
            try:
                _, failure = await self._attempt(space, envelope)
                if redelivery and isinstance(redelivery.fault, Redelivery):
                    await asyncio.sleep(redelivery.fault.seconds)
                    space.faults.fired(redelivery)
                    await self._attempt(space, envelope, 1, self._timeout().reason, injected=True)
                    return
            finally:
                space.deliveries_in_flight -= 1
            for attempt, pause in enumerate(RETRY_PAUSES, 1):
                if not failure or not failure.retry:
                    return
                await asyncio.sleep(pause)
                _, failure = await self._attempt(space, envelope, attempt, failure.reason)

        space.deliveries_in_flight += 1
        space.spawn(send())

    def deliver_interaction(
        self, space: ScenarioSpace, make_envelope: Callable[[], Envelope], on_ack: Callable[[object], None]
    ) -> None:
        """A command or an interaction, which Slack never retries. It is built last, as its trigger soon expires."""

        async def send() -> None:
            try:
                await self._reachable()
                body, failure = await self._attempt(space, make_envelope())
                if not failure:
                    on_ack(body)
            finally:
                space.deliveries_in_flight -= 1

        space.deliveries_in_flight += 1
        space.spawn(send())

    async def _reachable(self) -> None:
        if not self.webhook.url:
            await self.sockets.wait_for_one()

    async def _attempt(
        self, space: ScenarioSpace, envelope: Envelope, attempt: int = 0, reason: str = "", injected: bool = False
    ) -> tuple[object, NotAcknowledged | None]:
        await self._reachable()
        sent_at = time.time()
        try:
            body, failure = await self._exchange(envelope, attempt, reason, space), None
        except NotAcknowledged as error:
            body, failure = None, error
        now = time.time()
        seconds, detail = (None, str(failure)) if failure else (now - sent_at, "")
        space.journal.add(
            Delivery(
                now,
                sent_at,
                envelope.kind,
                envelope.id,
                seconds,
                attempt,
                envelope.channel,
                envelope.ts,
                detail,
                injected,
            )
        )
        return body, failure

    async def _exchange(
        self, envelope: Envelope, attempt: int = 0, reason: str = "", space: ScenarioSpace | None = None
    ) -> object:
        try:
            async with self._ack_timeout.timeout(ACK_SECONDS, space) if space else asyncio.timeout(ACK_SECONDS):
                return await self._send(envelope, attempt, reason)
        except TimeoutError:
            raise self._timeout() from None

    async def _send(self, envelope: Envelope, attempt: int, reason: str) -> object:
        if self.webhook.url:
            return await self.webhook.exchange(envelope.type, envelope.payload, attempt, reason)
        frame: Json = {
            "type": envelope.type,
            "payload": envelope.payload,
            "accepts_response_payload": envelope.kind in ("slash_command", "view_submission"),
        }
        if envelope.type == "events_api":
            frame |= {"retry_attempt": attempt, "retry_reason": reason}
        return await self.sockets.exchange(frame)

    def _timeout(self) -> NotAcknowledged:
        return NotAcknowledged("timeout", "http_timeout" if self.webhook.url else "timeout")
