"""What `sideman` hears in a call."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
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

UNSETTLED_BEATS = 1.5
"""A draft has not heard the end of the call. What draft and replan must agree on is decided without these beats."""


class Tone(NamedTuple):
    """A note on the written grid."""

    step: int
    pitch: int


@dataclass(frozen=True)
class Call:
    notes: tuple[Note, ...]
    """As played; `tones` holds the same notes as written."""
    tones: tuple[Tone, ...]
    settled: int
    """How many of them a draft has heard too."""
    length_steps: int
    offbeat: float
    centre_pitch: int | None
    velocity: float | None
    legato: float
    """For how much of the time to the next note a running note is held."""

    @cached_property
    def gaps(self) -> list[int]:
        """Steps from each note to the next, or from the last to a beat past the barline."""
        steps = [*(tone.step for tone in self.tones), self.length_steps + STEPS_PER_BEAT]
        return [max(after - before, 1) for before, after in pairwise(steps)]

    def starts_phrase(self, index: int) -> bool:
        return index == 0 or self.gaps[index - 1] >= BREATH

    @cached_property
    def runs_on(self) -> bool:
        """Whether the player is still going as the barline nears."""
        near = self.length_steps - (UNSETTLED_BEATS + 1) * STEPS_PER_BEAT
        return self.settled > 0 and self.tones[self.settled - 1].step >= near


def heard(call: Phrase, figures: Sequence[Figure]) -> Call:
    length_beats = call.changes.length_beats
    early = [note for note in call.notes if note.onset_beats < length_beats - UNSETTLED_BEATS]
    timing = timing_of(early, call.tempo_bpm, call.feel)
    line = placed(call.notes, call.tempo_bpm, timing)
    steps = tidied([place.step for place in line], figures)
    kept = [(place.note, step) for place, step in zip(line, steps, strict=True) if step is not None]
    typical = early or call.notes
    held = [a.length_beats / gap for a, b in pairwise(early) if 0.1 < (gap := b.onset_beats - a.onset_beats) < 1.2]
    return Call(
        notes=tuple(note for note, _ in kept),
        tones=tuple(Tone(step, note.pitch) for note, step in kept),
        settled=sum(note.onset_beats < length_beats - UNSETTLED_BEATS for note, _ in kept),
        length_steps=round(2 * length_beats) * HALF_BEAT,
        offbeat=timing.offbeat,
        centre_pitch=round(median(note.pitch for note in typical)) if typical else None,
        velocity=median(note.velocity for note in typical) if typical else None,
        legato=median(held or [1.0]),
    )
