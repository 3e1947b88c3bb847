"""Bars laid out as the band counts it: pulses, and a span for each chord of each bar."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from miles_bridge.music.bars import TakeBar
from miles_bridge.music.chart import Bar
from miles_bridge.music.chords.chord import Chord

EIGHTH = 0.5


@dataclass(frozen=True, slots=True)
class Pulse:
    """One count of a bar. Counts come in groups of two or three, and `place` is 0 on the first of a group."""

    beat: float
    length_beats: float
    place: int


@dataclass(frozen=True, slots=True)
class Span:
    """One chord within one bar. Beats count from that bar's downbeat."""

    start_beats: float
    end_beats: float
    chord: Chord
    song_bar: int
    form_bar: int
    fresh: bool
    """Whether the chord differs from the one before, or opens a chorus."""
    pulses: tuple[Pulse, ...]
    """The first is at `start_beats`, even where the chord arrives between two counts."""

    @property
    def length_beats(self) -> float:
        return self.end_beats - self.start_beats

    @property
    def in_quarters(self) -> bool:
        return all(pulse.length_beats == 1 for pulse in self.pulses)

    @property
    def place(self) -> tuple[int, float, Chord]:
        """What must still hold for a plan made a bar earlier to be kept."""
        return self.song_bar, self.start_beats, self.chord


def _groups(count: int) -> list[int]:
    """Five is 3 + 2, six 3 + 3, seven 2 + 2 + 3."""
    if count == 5:
        return [3, 2]
    if count % 3 == 0:
        return [3] * (count // 3)
    if count == 1:
        return [1]
    return [2] * (count // 2 - 1) + [2 + count % 2]


@lru_cache(maxsize=64)
def pulses_of(meter: tuple[int, int]) -> tuple[Pulse, ...]:
    """Quarter notes; in meters of eighths or less, groups of two or three of them."""
    count, unit = meter
    lengths = [1.0] * (count * 4 // unit) if unit <= 4 else [size * 4 / unit for size in _groups(count)]
    places = [place for size in _groups(len(lengths)) for place in range(size)]
    return tuple(map(Pulse, accumulate(lengths, initial=0.0), lengths, places))


def _chords_on_eighths(bar: Bar) -> dict[float, Chord]:
    chords: dict[float, Chord] = {}
    for change in bar.chords:
        beat = round(change.beat / EIGHTH) * EIGHTH
        if beat < bar.beats:
            chords.setdefault(beat, change.chord)
    return chords


def spans_of(bars: Sequence[TakeBar]) -> list[list[Span]]:
    """The spans of each bar."""
    laid_out, before = [], None
    for one in bars:
        chords, counts, spans = _chords_on_eighths(one.bar), pulses_of(one.bar.meter), []
        for (start, chord), end in zip(chords.items(), [*list(chords)[1:], one.bar.beats], strict=True):
            places = {start: 0} | {p.beat: p.place for p in counts if start + EIGHTH <= p.beat < end}
            pulses = tuple(
                Pulse(beat, until - beat, place)
                for (beat, place), until in zip(places.items(), [*list(places)[1:], end], strict=True)
            )
            fresh = (start == 0 and one.form_bar == 0) or chord != before
            spans.append(Span(start, end, chord, one.song_bar, one.form_bar, fresh, pulses))
            before = chord
        laid_out.append(spans)
    return laid_out
