"""Recognising MILES's own notes when a DAW sends them back.

An echo repeats every note, with the same key and velocity, within a moment. A pianist may match one note like
that, but not several in a row. So a match is held back until the following notes show which it is.
"""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass, field

from miles_bridge.music.keys import is_press, is_release

Stamped = tuple[float, tuple[int, ...]]
"""A message and its time in seconds."""

RETURN_S = 0.3
"""The longest way round through a DAW."""
_PROOF_NOTES = 3
_STAMP_SLACK_S = 0.02
_EVIDENCE_S = 2.0
_LONGEST_HOLD_S = 4.0


@dataclass(slots=True)
class _Sent:
    time_s: float
    message: tuple[int, ...]
    released_s: float | None = None
    judged: bool = False
    returned_s: float = math.inf
    """When it came back. Two tracks that both listen to everything return it twice, at the same moment."""
    returned_as: tuple[int, int] | None = None
    """Channel and key of the echo whose release is still to come."""
    held: list[Stamped] = field(default_factory=list)


class EchoGuard:
    """Watches one output port."""

    def __init__(self) -> None:
        self.looped = False
        self._sent: deque[_Sent] = deque()
        self._suspects: list[_Sent] = []
        self._streak = 0
        """Notes in a row that came back or, if negative, that did not."""
        self._lost_s = -_EVIDENCE_S

    def sent(self, time_s: float, message: tuple[int, ...]) -> None:
        if is_press(message):
            self._sent.append(_Sent(time_s, message))
        elif is_release(message):
            for note in self._sent:
                if note.released_s is None and _key(note.message) == _key(message):
                    note.released_s = time_s

    def admits(self, time_s: float, message: tuple[int, ...]) -> bool:
        """Whether this is the player's. One that is refused now may still come out of `cleared`."""
        if is_press(message):
            for note in self._sent:
                if note.message[1:] != message[1:]:
                    continue
                if not note.judged and time_s > note.time_s - _STAMP_SLACK_S:
                    return self._returned(note, (time_s, message))
                if abs(time_s - note.returned_s) < _STAMP_SLACK_S:
                    return False
        elif is_release(message):
            for note in self._sent:
                if note.returned_as != _key(message):
                    continue
                if note.held:
                    note.held.append((time_s, message))
                elif note.released_s is None:
                    continue
                note.returned_as = None
                return False
        return True

    def cleared(self, now_s: float) -> list[Stamped]:
        """Messages that were held back, and have turned out to be the player's."""
        freed: list[Stamped] = []
        if not self._sent and not self._suspects:
            return freed
        for note in self._sent:
            if not note.judged and now_s - note.time_s > RETURN_S:
                note.judged, self._lost_s = True, now_s
                self._streak = min(self._streak, 0) - 1
                self.looped &= self._streak > -_PROOF_NOTES
                for suspect in self._suspects:
                    freed += suspect.held
                    suspect.returned_as = None
                self._drop_suspects()
        if self._suspects and now_s - self._suspects[-1].time_s > _LONGEST_HOLD_S:
            self._drop_suspects()
        while self._sent and (ended := self._sent[0].released_s) is not None and now_s - ended > 2 * RETURN_S:
            self._sent.popleft()
        return sorted(freed)

    def _returned(self, note: _Sent, press: Stamped) -> bool:
        note.judged, self._streak = True, max(self._streak, 0) + 1
        if self._streak >= _PROOF_NOTES:
            self.looped = True
            self._drop_suspects()
        if not self.looped and press[0] - self._lost_s < _EVIDENCE_S:
            return True
        note.returned_s, note.returned_as = press[0], _key(press[1])
        if not self.looped:
            note.held.append(press)
            self._suspects.append(note)
        return False

    def _drop_suspects(self) -> None:
        for suspect in self._suspects:
            suspect.held = []
        self._suspects = []


def _key(message: tuple[int, ...]) -> tuple[int, int]:
    return message[0] & 0x0F, message[1]
