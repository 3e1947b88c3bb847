"""One lick in each key that has been wanted, and its notation there."""

from __future__ import annotations

from collections.abc import Callable

from miles_bridge.music.chords.key import key_name
from miles_bridge.music.lick import Lick
from miles_bridge.music.transpose import moved_key
from miles_bridge.protocol.practice import Engrave, Engraved
from miles_bridge.ui.key_names import short_key


class LickKeys:
    """A key is given in semitones from the lick's own."""

    def __init__(self, lick: Lick, send: Callable[[Engrave], None]) -> None:
        self.lick, self._send = lick, send
        self._moved = {0: lick}
        self._engraved: dict[int, Engraved | None] = {}

    def names(self) -> dict[object, str]:
        """All twelve, from the highest."""
        moves = ((up, moved_key(self.lick.bars[0].key, up)) for up in range(6, -6, -1))
        return {up: short_key(key_name(key)) if key else f"{up:+}" for up, key in moves}

    def moved(self, semitones: int) -> Lick:
        if semitones not in self._moved:
            self._moved[semitones] = self.lick.moved(semitones)
        return self._moved[semitones]

    def engraved(self, semitones: int) -> Engraved | None:
        """None until the session has sent it. It is asked for only once."""
        if semitones not in self._engraved:
            self._engraved[semitones] = None
            self._send(Engrave(self.moved(semitones)))
        return self._engraved[semitones]

    def receive(self, engraved: Engraved) -> None:
        self._engraved |= {up: engraved for up, lick in self._moved.items() if lick == engraved.lick}
