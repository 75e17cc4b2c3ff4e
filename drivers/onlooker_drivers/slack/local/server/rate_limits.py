"""Slack's rate-limit tiers. Slack publishes no burst sizes: here a tier's whole minute can be spent at once."""

import math
import time
from dataclasses import dataclass

from onlooker_drivers.slack.local.server.encoding import rate_limited


@dataclass(frozen=True, slots=True)
class RateLimitTier:
    per_minute: int
    burst: int
    per_channel: bool = False


TIER_2 = RateLimitTier(20, 20)
TIER_3 = RateLimitTier(50, 50)
TIER_4 = RateLimitTier(100, 100)
POSTING_TIER = RateLimitTier(60, 30, per_channel=True)
SPECIAL_TIER = RateLimitTier(600, 600)


class TierRateLimiter:
    """One space's token buckets."""

    def __init__(self) -> None:
        self._buckets: dict[tuple[str, ...], tuple[float, float]] = {}

    def spend(self, tier: RateLimitTier, *bucket: str) -> None:
        now = time.monotonic()
        rate = tier.per_minute / 60
        left, then = self._buckets.get(bucket, (tier.burst, now))
        left = min(tier.burst, left + (now - then) * rate)
        if left < 1:
            raise rate_limited(math.ceil((1 - left) / rate))
        self._buckets[bucket] = (left - 1, now)
