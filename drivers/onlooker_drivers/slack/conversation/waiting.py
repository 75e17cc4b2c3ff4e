"""Reads a scenario's journal until a reply is finished, or until a given condition holds."""

import math
import time
from collections.abc import Callable

from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.reply.timeline import Obstacle
from onlooker_drivers.scripted_model.driver import ModelDriver
from onlooker_drivers.slack.conversation import ending
from onlooker_drivers.slack.conversation.acknowledgements import missed_the_ack
from onlooker_drivers.slack.conversation.exchange import Exchange
from onlooker_drivers.slack.conversation.sorting import Conversation
from onlooker_drivers.slack.model.journal import Delivery
from onlooker_drivers.slack.settings import SlackSettings
from onlooker_drivers.slack.workspace import Workspace

# A crash, or a model that has finished, writes nothing in the journal.
_LONGEST_WAIT = 1.0
_SHORTEST_WAIT = 0.02
_LONGEST_OUTAGE = 90


class ReplyWaiter:
    def __init__(
        self, workspace: Workspace, conversation: Conversation, settings: SlackSettings, model: ModelDriver
    ) -> None:
        self._model = model
        self._workspace = workspace
        self._settings = settings
        self._conversation = conversation
        self.timeout = settings.reply_timeout
        self.start_number = workspace.bot_host.ensure_started() if workspace.bot_host else 0
        self.expects_redelivery = False
        self._read_until = 0.0
        self._writes_pending = self._events_pending = False

    def read_journal(self, wait: float = 0) -> None:
        """Reads the new journal entries, waiting up to `wait` seconds for one."""
        asked = time.time()
        update = self._workspace.read(wait)
        # This process may be held up after a read, so the clock cannot say how long the bot has been quiet.
        self._read_until = update.as_of or (asked if update.entries else min(asked + wait, time.time()))
        self._conversation.add_entries(update.entries)
        self._writes_pending, self._events_pending = update.writes_pending, update.events_pending

    def until_finished(self, exchange: Exchange) -> None:
        """Waits for the reply to finish. If time runs out, `exchange.wait.obstacles` says why it has not."""
        self.read_journal()
        at_rest = exchange.wait.settled_frames is not None and exchange.wait.active_at <= exchange.wait.watched_until
        if exchange.wait.obstacles or (at_rest and not self._obstacles_in_reply(exchange)):
            return
        self._raise_if_undeliverable(exchange)
        while (seconds := self._seconds_to_wait(exchange)) is not None:
            self._wait(seconds, exchange)
        exchange.wait.watched_until = self._read_until
        if exchange.wait.settled_frames is None:
            exchange.wait.settled_frames = len(exchange.log.frames)

    def until(self, exchange: Exchange, condition: Callable[[], object]) -> bool:
        """Waits for `condition()`, and returns whether it came true within the reply's timeout."""

        def is_over() -> object:
            self._check_bot_and_model(exchange)
            exchange.wait.watched_until = self._read_until
            return condition() or self._is_overdue()

        self._raise_if_undeliverable(exchange)
        self.read_journal()
        eventually(is_over, timeout=math.inf, pause=lambda _: self._wait(_LONGEST_WAIT / 4, exchange))
        return bool(condition())

    def raise_any_crash(self) -> None:
        if self._workspace.bot_host and (crash := self._workspace.bot_host.crash(self.start_number)):
            raise ProductFault(crash)

    def _seconds_to_wait(self, exchange: Exchange) -> float | None:
        """How long until the reply may be finished. None once it is, or has timed out: its obstacles are then set."""
        short_wait = min(self._settings.settle_time, self._settings.quiet_time)
        overdue = self._is_overdue()
        if not overdue and (seconds := exchange.wait.active_at + short_wait - self._read_until) > 0:
            return seconds
        self._check_bot_and_model(exchange)
        obstacles = self._all_obstacles(exchange)
        if overdue and (obstacles or exchange.wait.active_at > self._deadline + short_wait):
            exchange.wait.obstacles = obstacles or [Obstacle("the bot is still writing")]
            return None
        if obstacles:
            return self._deadline - self._read_until
        needed = short_wait if ending.has_sign_of_end(exchange) else self._settings.quiet_time
        if exchange.log.frames and missed_the_ack(exchange.entries_of(Delivery)):
            # Slack has delivered the prompt again, and a second answer may take as long as the first did.
            needed = max(self._settings.quiet_time, exchange.log.frames[0].seconds + short_wait)
        seconds = exchange.wait.active_at + needed - self._read_until
        return seconds if seconds > 0 else None

    def _check_bot_and_model(self, exchange: Exchange) -> None:
        self.raise_any_crash()
        if exchange.start.question.cue:
            exchange.set_model(self._model.record(exchange.start.question))

    def _raise_if_undeliverable(self, exchange: Exchange) -> None:
        if exchange.wait.wants_answer and (reason := self._workspace.why_undeliverable(exchange.prompt)):
            raise ProductFault(reason)

    @property
    def _deadline(self) -> float:
        return self._conversation.exchanges[-1].prompt.at + self.timeout

    def _is_overdue(self) -> bool:
        if self._read_until < self._deadline and time.time() > self._deadline + _LONGEST_OUTAGE:
            self.read_journal()
            if self._read_until < self._deadline:
                raise SetupError(
                    "Slack could not be read for too long, so the reply could not be judged. Run it again."
                )
        return self._read_until >= self._deadline

    def _wait(self, seconds: float, exchange: Exchange) -> None:
        was_held_up = self._awaits_an_ack(exchange) or self._writes_pending
        self.read_journal(min(max(seconds, _SHORTEST_WAIT), _LONGEST_WAIT))
        if was_held_up and not (self._awaits_an_ack(exchange) or self._writes_pending):
            exchange.note_activity(self._read_until)

    def _obstacles_in_reply(self, exchange: Exchange) -> list[Obstacle]:
        return [
            each
            for each in ending.obstacles(exchange, self._conversation.uncleared_statuses(exchange))
            if each.check not in self._settings.ignore
        ]

    def _all_obstacles(self, exchange: Exchange) -> list[Obstacle]:
        found = self._obstacles_in_reply(exchange)
        if self._writes_pending:
            found.append(Obstacle("a call of the bot is still on its way"))
        if self._awaits_an_ack(exchange) and self._read_until < self._deadline:
            found.append(Obstacle("Slack may yet deliver the prompt again"))
        return found

    def _awaits_an_ack(self, exchange: Exchange) -> bool:
        """Whether the prompt is unacknowledged. Slack would then deliver it again, and the bot may answer twice.

        Bolt for Python never acknowledges the `message` twin of a mention unless it listens for it: that is no sign.
        """
        if not self._events_pending:
            return False
        acknowledged = any(
            each.kind == "app_mention" and each.ack_seconds is not None for each in exchange.entries_of(Delivery)
        )
        return self.expects_redelivery or not acknowledged
