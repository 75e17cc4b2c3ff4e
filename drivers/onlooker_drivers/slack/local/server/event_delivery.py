"""Takes events, commands and clicks to the bot over either transport, and retries as Slack does."""

import asyncio
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from onlooker_drivers.slack.local.server.ack_timeout import AckTimeout
from onlooker_drivers.slack.local.server.entities import Space
from onlooker_drivers.slack.local.server.fault_injection import ArmedFault
from onlooker_drivers.slack.local.server.socket_mode import Sockets
from onlooker_drivers.slack.local.server.webhook import NotAcknowledged, Webhook
from onlooker_drivers.slack.model.faults import Redelivery
from onlooker_drivers.slack.model.journal import Delivery, Json

ACK_SECONDS = 3.0
RETRY_PAUSES = (0.0, 60.0, 300.0)


@dataclass(frozen=True, slots=True)
class Envelope:
    envelope: str
    """events_api, slash_commands or interactive."""
    payload: Json
    kind: str
    id: str
    channel: str | None = None
    ts: str | None = None


class EventDelivery:
    def __init__(self) -> None:
        self.sockets = Sockets()
        self.webhook = Webhook()
        self.verification_token = secrets.token_hex(12)
        self._queue = AckTimeout()
        self.problem = ""
        """Why the bot's last try at connecting came to nothing."""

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

    def echo(self, space: Space, parcel: Envelope) -> None:
        """An event that the bot caused itself: sent once, and not recorded."""

        async def send() -> None:
            with suppress(NotAcknowledged):
                await self._exchange(parcel)

        space.spawn(send())

    def deliver(self, space: Space, parcel: Envelope, again: ArmedFault | None = None) -> None:
        """An event, retried until it is acknowledged."""

        async def send() -> None:
            try:
                _, failure = await self._attempt(space, parcel)
                if again and isinstance(again.fault, Redelivery):
                    await asyncio.sleep(again.fault.seconds)
                    space.faults.fired(again)
                    await self._attempt(space, parcel, 1, self._timeout().reason, injected=True)
                    return
            finally:
                space.deliveries_in_flight -= 1
            for attempt, pause in enumerate(RETRY_PAUSES, 1):
                if not failure or not failure.retry:
                    return
                await asyncio.sleep(pause)
                _, failure = await self._attempt(space, parcel, attempt, failure.reason)

        space.deliveries_in_flight += 1
        space.spawn(send())

    def ask(self, space: Space, pack: Callable[[], Envelope], on_ack: Callable[[object], None]) -> None:
        """A command or an interaction, which Slack never retries. It is packed last, as its trigger is short-lived."""

        async def send() -> None:
            try:
                await self._reachable()
                body, failure = await self._attempt(space, pack())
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
        self, space: Space, parcel: Envelope, attempt: int = 0, reason: str = "", injected: bool = False
    ) -> tuple[object, NotAcknowledged | None]:
        await self._reachable()
        sent_at = time.time()
        try:
            body, failure = await self._exchange(parcel, attempt, reason, space), None
        except NotAcknowledged as error:
            body, failure = None, error
        now = time.time()
        seconds, detail = (None, str(failure)) if failure else (now - sent_at, "")
        space.journal.add(
            Delivery(
                now, sent_at, parcel.kind, parcel.id, seconds, attempt, parcel.channel, parcel.ts, detail, injected
            )
        )
        return body, failure

    async def _exchange(
        self, parcel: Envelope, attempt: int = 0, reason: str = "", space: Space | None = None
    ) -> object:
        try:
            async with self._queue.timeout(ACK_SECONDS, space) if space else asyncio.timeout(ACK_SECONDS):
                return await self._send(parcel, attempt, reason)
        except TimeoutError:
            raise self._timeout() from None

    async def _send(self, parcel: Envelope, attempt: int, reason: str) -> object:
        if self.webhook.url:
            return await self.webhook.exchange(parcel.envelope, parcel.payload, attempt, reason)
        envelope: Json = {
            "type": parcel.envelope,
            "payload": parcel.payload,
            "accepts_response_payload": parcel.kind in ("slash_command", "view_submission"),
        }
        if parcel.envelope == "events_api":
            envelope |= {"retry_attempt": attempt, "retry_reason": reason}
        return await self.sockets.exchange(envelope)

    def _timeout(self) -> NotAcknowledged:
        return NotAcknowledged("timeout", "http_timeout" if self.webhook.url else "timeout")
