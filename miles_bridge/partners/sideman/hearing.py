"""What `sideman` hears in a line: a call, one of its own answers, or the melody."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from miles_bridge.music.grid import STEPS_PER_BEAT, placed, timing_of
from miles_bridge.music.notes import Note
from miles_bridge.music.phrase import Phrase
from miles_bridge.partners.sideman.chord_tables import HALF_BEAT
from miles_bridge.partners.sideman.figures import Figure, tidied
from miles_bridge.partners.sideman.network_input import BREATH

_EARLY_DRAFT_BPM = 280


class Tone(NamedTuple):
    """A note on the written grid."""

    step: int
    pitch: int


@dataclass(frozen=True)
class Line:
    notes: tuple[Note, ...]
    """As played; `tones` holds the same notes as written."""
    tones: tuple[Tone, ...]
    length_steps: int
    heard_steps: int
    """How much of that length has been heard."""
    offbeat: float

    @cached_property
    def gaps(self) -> list[int]:
        """Steps from each note to the next, or from the last to the end of what has been heard."""
        steps = [*(tone.step for tone in self.tones), self.heard_steps]
        return [max(after - before, 1) for before, after in pairwise(steps)]

    def starts_phrase(self, index: int) -> bool:
        return index == 0 or self.gaps[index - 1] >= BREATH

    @property
    def runs_on(self) -> bool:
        """Whether the player was still going when last heard."""
        return bool(self.tones) and self.gaps[-1] <= STEPS_PER_BEAT

    @property
    def legato(self) -> float:
        """For how much of the time to the next note a running note is held."""
        gaps = ((a.length_beats, b.onset_beats - a.onset_beats) for a, b in pairwise(self.notes))
        return median([length / gap for length, gap in gaps if 0.1 < gap < 1.2] or [1.0])


def unsettled_beats(call: Phrase) -> float:
    """The end of a call, which a draft may not have heard."""
    return min(1.5 if call.tempo_bpm < _EARLY_DRAFT_BPM else 2.0, call.changes.length_beats / 2)


def settled(call: Phrase) -> Phrase:
    """As much of the call as both a draft and its replan are sure to have heard."""
    until = call.changes.length_beats - unsettled_beats(call)
    early = (note for note in call.notes if note.onset_beats < until)
    return replace(call, notes=tuple(n if n.end_beats < until else n.spanning(n.onset_beats, until) for n in early))


def heard(phrase: Phrase, figures: Sequence[Figure], unheard_beats: float = 0.0) -> Line:
    timing = timing_of(phrase.notes, phrase.tempo_bpm, phrase.feel)
    line = placed(phrase.notes, phrase.tempo_bpm, timing)
    steps = tidied([place.step for place in line], figures)
    kept = [(place.note, step) for place, step in zip(line, steps, strict=True) if step is not None]
    length_steps = round(2 * phrase.changes.length_beats) * HALF_BEAT
    return Line(
        tuple(note for note, _ in kept),
        tuple(Tone(step, note.pitch) for note, step in kept),
        length_steps,
        length_steps - round(unheard_beats * STEPS_PER_BEAT),
        timing.offbeat,
    )
