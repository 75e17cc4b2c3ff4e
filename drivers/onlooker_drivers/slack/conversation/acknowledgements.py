"""What a prompt's deliveries say of the bot's acknowledgement."""

from collections.abc import Sequence

from onlooker_drivers.slack.model.journal import ACK_SECONDS, Delivery


def missed_the_ack(deliveries: Sequence[Delivery]) -> bool:
    """Whether Slack gave up waiting. Of a mention's two events, a bot need only acknowledge `app_mention`."""
    first_tries = [each for each in deliveries if not each.attempt and not each.injected]
    mentions = [each for each in first_tries if each.kind == "app_mention"]
    return bool(first_tries) and all(each.ack_seconds is None for each in mentions or first_tries)


def was_given_more_time(deliveries: Sequence[Delivery]) -> bool:
    """Whether a late acknowledgement was accepted, as the bot may have been busy with another scenario."""
    return any((each.ack_seconds or 0) > ACK_SECONDS for each in deliveries)
