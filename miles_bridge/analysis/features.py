"""What can be measured in one turn's line. A value that the notes do not define is None.

The pitch, interval, length, arc and rhythm features are those of Sjerps (2025), section 3.3.3 and appendix C.
docs/analysis.md gives each definition, and says where it corrects the thesis.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from statistics import fmean, median
from typing import Any, NamedTuple

from miles_bridge.music.chart import Changes, Key
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.line import PUSH_BEATS
from miles_bridge.music.notes import Note
from miles_bridge.music.phrase import Phrase

_SHORTEST_IOI_S = 0.01
_ON_THE_PULSE = 0.2
"""In pulses. It is less than a quarter, so that sixteenths are not taken for early or late beats."""
_OFFBEATS = (0.38, 0.8)


@dataclass(frozen=True, slots=True)
class Features:
    note_count: int
    pitch_deviation: float | None
    note_range: int | None
    interval_average: float | None
    interval_deviation: float | None
    length_deviation_bars: float | None
    density: float
    note_shares: tuple[float, ...] | None
    """One for each pitch class, from C."""
    note_share_135: float | None
    arc_duration_s: float | None
    arc_height: float | None
    extrema_ratio: float | None
    ioi_average_s: float | None
    npvi: float | None
    chord_tone_share: float | None
    timing_ms: float | None
    """Positive is behind the beat."""
    timing_spread_ms: float | None
    swing_ratio: float | None
    velocity_deviation: float | None


class Observations(NamedTuple):
    """What shares and timing are worked out from, note by note. Those of several turns can be `pooled`."""

    chord_tones: Sequence[bool] = ()
    chord_sizes: Sequence[int] = ()
    """How many of the twelve pitch classes would have been chord tones."""
    key_tones: Sequence[bool] = ()
    reversals: Sequence[bool] = ()
    places: Sequence[float] = ()
    """Each note's offset from the nearest pulse, in pulses."""
    lateness_ms: Sequence[float] = ()
    lateness_pulses: Sequence[float] = ()
    swing_ratios: Sequence[float] = ()

    @property
    def values(self) -> dict[str, float | None]:
        """By their names in `Features`."""
        return {
            "note_share_135": mean(self.key_tones),
            "extrema_ratio": mean(self.reversals),
            "chord_tone_share": mean(self.chord_tones),
            "timing_ms": median(self.lateness_ms) if self.lateness_ms else None,
            "timing_spread_ms": deviation(self.lateness_ms) if len(self.lateness_ms) > 1 else None,
            "swing_ratio": median(self.swing_ratios) if self.swing_ratios else None,
        }


def pooled(several: Iterable[Observations]) -> Observations:
    columns: list[list[Any]] = [list(chain(*column)) for column in zip(*several, strict=True)]
    return Observations(*columns)


def mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def deviation(values: Sequence[float]) -> float | None:
    """The population standard deviation."""
    if not values:
        return None
    centre = fmean(values)
    return math.sqrt(fmean([(value - centre) ** 2 for value in values]))


def intervals_of(notes: Sequence[Note]) -> list[int]:
    return [after.pitch - before.pitch for before, after in pairwise(notes)]


def gaps_beats(notes: Sequence[Note]) -> list[float]:
    """The inter-onset intervals."""
    return [after.onset_beats - before.onset_beats for before, after in pairwise(notes)]


def arcs_of(notes: Sequence[Note]) -> list[Sequence[Note]]:
    """Runs in one direction. Neighbours share their turning note, and a repeated note stays in its arc."""
    arcs, start, direction = [], 0, 0
    for index, interval in enumerate(intervals_of(notes)):
        if interval * direction < 0:
            arcs.append(notes[start : index + 1])
            start = index
        direction = interval or direction
    return [*arcs, notes[start:]] if notes else []


def npvi(gaps_s: Sequence[float]) -> float | None:
    """The normalised pairwise variability index: 0 for even notes, and at most 200."""
    kept = [gap for gap in gaps_s if gap > _SHORTEST_IOI_S]
    return mean([200 * abs(a - b) / (a + b) for a, b in pairwise(kept)])


def heard_at(onset_beats: float, length_beats: float) -> float:
    """A note's middle, or an eighth into a long note: so a push belongs to what is coming."""
    return onset_beats + min(length_beats / 2, PUSH_BEATS)


def chord_under(changes: Changes, onset_beats: float, length_beats: float) -> Chord:
    return changes.chord_at(heard_at(onset_beats, length_beats))


def over_chords(phrase: Phrase) -> list[tuple[Note, Chord]]:
    """Each note with the chord that it is heard against, leaving out bars without one, and pickups before a push."""
    sounding = (note for note in phrase.notes if note.end_beats > PUSH_BEATS / 2 or note.onset_beats >= -PUSH_BEATS)
    heard = ((note, chord_under(phrase.changes, note.onset_beats, note.length_beats)) for note in sounding)
    return [(note, chord) for note, chord in heard if chord.root is not None]


def _pulses(notes: Sequence[Note], changes: Changes) -> list[tuple[float, float, float]]:
    """(onset, offset from the nearest pulse, pulse) in beats. The pulse is an eighth in 6/8 and its like."""
    pulses = []
    for note in notes:
        bar = changes.bar_at(note.onset_beats)
        pulse = min(4 / changes.bars[bar].meter[1], 1.0)
        offset = (note.onset_beats - changes.barlines_beats[bar] + pulse / 2) % pulse - pulse / 2
        pulses.append((note.onset_beats, offset, pulse))
    return pulses


def _on_pulses(pulses: Sequence[tuple[float, float, float]]) -> list[tuple[float, float, float]]:
    """The nearest note to each pulse that has one near it."""
    near = [(onset, offset, pulse) for onset, offset, pulse in pulses if abs(offset) < _ON_THE_PULSE * pulse]
    by_pulse = groupby(near, key=lambda one: round(one[0] - one[1], 3))
    return [min(rivals, key=lambda one: abs(one[1])) for _, rivals in by_pulse]


def _swing_ratios(pulses: Sequence[tuple[float, float, float]]) -> list[float]:
    """Long over short, for each beat that holds a note on it and exactly one more, around its middle."""
    onsets = [onset for onset, _, _ in pulses] + [math.inf]
    ratios = []
    for (first, offset, pulse), second, third in zip(pulses, onsets[1:], onsets[2:], strict=False):
        if pulse == 1 and abs(offset) < _ON_THE_PULSE and _OFFBEATS[0] < second - first < _OFFBEATS[1]:
            beyond = third - (first - offset + 1)
            if beyond > -_ON_THE_PULSE and third - second > 0.1:
                ratios.append((second - first) / ((third if beyond < _ON_THE_PULSE else first + 1) - second))
    return ratios


def observations_of(phrase: Phrase, keys: Sequence[Key | None] = ()) -> Observations:
    """`keys` has one for each bar."""
    notes, heard = phrase.notes, over_chords(phrase)
    pulses = _pulses(notes, phrase.changes)
    on_pulses, arc_count = _on_pulses(pulses), len(arcs_of(notes))
    in_keys = [(note, keys[phrase.changes.bar_at(note.onset_beats)]) for note in notes] if keys else []
    return Observations(
        chord_tones=[note.pitch % 12 in chord.tones for note, chord in heard],
        chord_sizes=[len(chord.tones) for _, chord in heard],
        key_tones=[(note.pitch - key.tonic) % 12 in (0, 4 - key.minor, 7) for note, key in in_keys if key],
        reversals=[index < arc_count - 1 for index in range(len(notes))],
        places=[offset / pulse for _, offset, pulse in pulses],
        lateness_ms=[offset * 60_000 / phrase.tempo_bpm for _, offset, _ in on_pulses],
        lateness_pulses=[offset / pulse for _, offset, pulse in on_pulses],
        swing_ratios=_swing_ratios(pulses),
    )


def features_of(phrase: Phrase, observed: Observations) -> Features:
    notes, changes = phrase.notes, phrase.changes
    beat_s, bar_beats = 60 / phrase.tempo_bpm, changes.length_beats / len(changes.bars)
    pitches, intervals, arcs = [note.pitch for note in notes], intervals_of(notes), arcs_of(notes)
    gaps_s = [gap * beat_s for gap in gaps_beats(notes)]
    classes = [pitch % 12 for pitch in pitches]
    return Features(
        note_count=len(notes),
        pitch_deviation=deviation(pitches),
        note_range=max(pitches) - min(pitches) if notes else None,
        interval_average=mean([abs(interval) for interval in intervals]),
        interval_deviation=deviation(intervals),
        length_deviation_bars=deviation([note.length_beats / bar_beats for note in notes]),
        density=_sounding_beats(notes, changes.length_beats) / changes.length_beats,
        note_shares=tuple(classes.count(pitch_class) / len(notes) for pitch_class in range(12)) if notes else None,
        arc_duration_s=mean([(arc[-1].end_beats - arc[0].onset_beats) * beat_s for arc in arcs]),
        arc_height=mean([abs(arc[-1].pitch - arc[0].pitch) for arc in arcs]),
        ioi_average_s=mean(gaps_s),
        npvi=npvi(gaps_s),
        velocity_deviation=deviation([note.velocity for note in notes]),
        **observed.values,
    )


def _sounding_beats(notes: Sequence[Note], length_beats: float) -> float:
    total = reached = 0.0
    for note in notes:
        end = min(note.end_beats, length_beats)
        total += max(end - max(note.onset_beats, reached), 0)
        reached = max(reached, end)
    return total
