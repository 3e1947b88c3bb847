"""Bending notes that are not yet sent to chords that have just changed under them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from miles_bridge.engine.plan import Plan
from miles_bridge.music.bars import changes_of
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.notes import Note
from miles_bridge.protocol.events import Performer

_EARLY_BEATS = 0.1
_ALLOWED: dict[Performer, Callable[[Chord], Iterable[int | None]]] = {
    "miles": lambda chord: chord.scale,
    "left-hand": lambda chord: chord.tones,
    "comping": lambda chord: chord.tones,
    "bass": lambda chord: (chord.root if chord.bass is None else chord.bass, *chord.core[2:3]),
}


@dataclass(frozen=True)
class Refit:
    old: Plan
    new: Plan
    now_beats: float
    offset_beats: float
    """A take beat less its song beat."""

    def __call__(self, performer: Performer, notes: Iterable[Note]) -> tuple[Note, ...]:
        """Each goes to the nearest pitch that its performer may play over the new chord."""
        return tuple(self._fitted(performer, note) for note in notes)

    def _fitted(self, performer: Performer, note: Note) -> Note:
        if performer not in _ALLOWED or note.onset_beats <= self.now_beats:
            return note
        old, new = (
            _chord_at(plan, note.onset_beats - self.offset_beats + _EARLY_BEATS) for plan in (self.old, self.new)
        )
        if new.root is None or new == old:
            return note
        allowed = set(_ALLOWED[performer](new))
        step = next(step for step in sorted(range(-6, 7), key=abs) if (note.pitch + step) % 12 in allowed)
        return replace(note, pitch=note.pitch + step)


def _chord_at(plan: Plan, song_beat: float) -> Chord:
    bars = plan.bars(plan.bar_at(song_beat), 1)
    return changes_of(bars).chord_at(song_beat - bars[0].start_beats)
