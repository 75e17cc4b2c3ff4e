"""Follows a scenario's journal until a reply is finished, or something else comes true."""

import time
from collections.abc import Callable

from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.reply.timeline import Obstacle
from onlooker_drivers.scripted_model.model import ScriptedModel
from onlooker_drivers.slack.conversation import ending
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
    def __init__(self, workspace: Workspace, settings: SlackSettings) -> None:
        self._workspace = workspace
        self._settings = settings
        self.conversation = Conversation(workspace.bot_user)
        self.timeout = settings.reply_timeout
        self.start_number = workspace.bot_host.ensure_started() if workspace.bot_host else 0
        self.expects_redelivery = False
        self._read_until = 0.0
        self._writes_pending = self._events_pending = False

    def catch_up(self, wait: float = 0) -> None:
        """Reads the new journal entries, waiting up to `wait` seconds for one."""
        asked = time.time()
        update = self._workspace.read(wait)
        # This process may be held up after a read, so the clock cannot say how long the bot has been quiet.
        self._read_until = update.as_of or (asked if update.entries else min(asked + wait, time.time()))
        self.conversation.take(update.entries)
        self._writes_pending, self._events_pending = update.writes_pending, update.events_pending

    def until_finished(self, exchange: Exchange) -> None:
        """Waits for the reply to finish. If time runs out, `exchange.wait.obstacles` says why it has not."""
        short_wait = min(self._settings.settle_time, self._settings.quiet_time)
        self.catch_up()
        at_rest = exchange.wait.settled_frames is not None and exchange.wait.active_at <= exchange.wait.watched_until
        if exchange.wait.obstacles or (at_rest and not self._obstacles_of(exchange)):
            return
        self._raise_if_unheard(exchange)
        while True:
            overdue = self._is_overdue()
            wait = exchange.wait.active_at + short_wait - self._read_until
            if wait <= 0 or overdue:
                self.check_bot_and_model(exchange)
                found = self._all_obstacles(exchange)
                if overdue and (found or exchange.wait.active_at > self._deadline + short_wait):
                    exchange.wait.obstacles = found or [Obstacle("the bot is still writing")]
                    break
                needed = short_wait if not found and ending.shows_its_end(exchange) else self._settings.quiet_time
                wait = (self._deadline if found else exchange.wait.active_at + needed) - self._read_until
                if not found and wait <= 0:
                    break
            self._wait(wait, exchange)
        exchange.wait.watched_until = self._read_until
        if exchange.wait.settled_frames is None:
            exchange.wait.settled_frames = len(exchange.log.frames)

    def until(self, exchange: Exchange, is_so: Callable[[], object]) -> bool:
        """Waits for `is_so()`, and returns whether it came true within the reply's timeout."""
        self._raise_if_unheard(exchange)
        self.catch_up()
        while True:
            self.check_bot_and_model(exchange)
            exchange.wait.watched_until = self._read_until
            if is_so() or self._is_overdue():
                return bool(is_so())
            self._wait(_LONGEST_WAIT / 4, exchange)

    def check_bot_and_model(self, exchange: Exchange) -> None:
        self.raise_any_crash()
        if self._workspace.bot_host and exchange.start.cue:
            exchange.set_model(self._workspace.bot_host.on_model(ScriptedModel.record, exchange.start.cue))

    def raise_any_crash(self) -> None:
        if self._workspace.bot_host and (crash := self._workspace.bot_host.crash(self.start_number)):
            raise ProductFault(crash)

    def _raise_if_unheard(self, exchange: Exchange) -> None:
        if exchange.wait.wants_answer and (reason := self._workspace.why_unheard(exchange.prompt)):
            raise ProductFault(reason)

    @property
    def _deadline(self) -> float:
        return self.conversation.exchanges[-1].prompt.at + self.timeout

    def _is_overdue(self) -> bool:
        if self._read_until < self._deadline and time.time() > self._deadline + _LONGEST_OUTAGE:
            self.catch_up()
            if self._read_until < self._deadline:
                raise SetupError(
                    "Slack could not be read for too long, so the reply could not be judged. Run it again."
                )
        return self._read_until >= self._deadline

    def _wait(self, seconds: float, exchange: Exchange) -> None:
        was_held_up = self._awaits_an_ack(exchange) or self._writes_pending
        self.catch_up(min(max(seconds, _SHORTEST_WAIT), _LONGEST_WAIT))
        if was_held_up and not (self._awaits_an_ack(exchange) or self._writes_pending):
            exchange.note_activity(self._read_until)

    def _obstacles_of(self, exchange: Exchange) -> list[Obstacle]:
        return [
            each
            for each in ending.obstacles(exchange, self.conversation.statuses_showing(exchange))
            if each.check not in self._settings.ignore
        ]

    def _all_obstacles(self, exchange: Exchange) -> list[Obstacle]:
        found = self._obstacles_of(exchange)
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
        heard = any(
            each.kind == "app_mention" and each.ack_seconds is not None for each in exchange.entries_of(Delivery)
        )
        return self.expects_redelivery or not heard
