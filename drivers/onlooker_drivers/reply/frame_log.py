"""Collects a reply's frames while it is still growing."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Generic, TypeVar

from onlooker_drivers.reply.timeline import Frame, Role

F = TypeVar("F", bound=Frame)


class FrameLog(Generic[F]):
    """`key` is whatever identifies a message on the target."""

    def __init__(self) -> None:
        self.frames: list[F] = []
        self._keys: list[Hashable] = []
        self.latest: dict[Hashable, F] = {}
        """The last version of each message, in the order of posting."""

    def message_number(self, key: Hashable) -> int:
        return self.latest[key].message if key in self.latest else len(self.latest) + 1

    def add(self, key: Hashable, frame: F) -> None:
        self.frames.append(frame)
        self._keys.append(key)
        self.latest[key] = frame

    def set_role(self, number: int, role: Role) -> None:
        if self.frames[number - 1].role is not role:
            self.frames[number - 1] = replace(self.frames[number - 1], role=role)
            if self.latest[key := self._keys[number - 1]].number == number:
                self.latest[key] = self.frames[number - 1]

    def shown(self) -> list[F]:
        """The last version of each message that shows something."""
        return [frame for frame in self.latest.values() if frame.role is not Role.NOTHING]

    def freeze(self, *, finished: bool) -> tuple[F, ...]:
        """All frames. In a message's last version every flaw counts, unless more may still be appended."""
        frames = list(self.frames)
        for last in self.latest.values():
            if finished or not last.append_only:
                frames[last.number - 1] = replace(last, flaws=last.reading.flaws)
        return tuple(frames)
