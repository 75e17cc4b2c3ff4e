"""The scripts that note a JavaScript context's timers, and ask about them."""

from pathlib import Path

NOTE_TIMERS = f"({Path(__file__).with_suffix('.js').read_text(encoding='utf-8')})()"


def is_timer_due_script(last_action: float, until: float) -> str:
    """An expression for whether a timer that is no clock will fire by `until`. Both are as `time.time` gives them."""
    return f"Reflect.isExtensible.onlookerTimers?.({last_action * 1000:.0f}, {until * 1000:.0f})"
