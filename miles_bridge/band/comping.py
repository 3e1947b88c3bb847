"""When the chords are struck: softly and seldom, but every change is stated."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from random import Random

from miles_bridge.band.grid import EIGHTH, Span
from miles_bridge.band.style import Figure, Style
from miles_bridge.band.voicings import Voicing, lead_voices
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.notes import Note

_SHORT = 0.4
_JABS: dict[float, tuple[Figure, ...]] = {
    4: (
        ((0, 1.0), (1.5, _SHORT)),
        ((0, 1.0), (1.5, _SHORT)),
        ((0.5, _SHORT), (2, 0.6)),
        ((0, 0.6), (2.5, _SHORT)),
        ((-EIGHTH, 2.0),),
        ((-EIGHTH, _SHORT), (1.5, _SHORT)),
        ((0, 2.5),),
        ((1, 0.6),),
    ),
    3: (((0, 1.0), (1.5, _SHORT)), ((0.5, _SHORT), (2, 0.6)), ((0, 2.5),), ((1, 0.6),), ((0, 0.6), (1.5, 1.0))),
    2: (((0, 0.7),), ((0, 1.4),), ((-EIGHTH, 1.4),), ((-EIGHTH, _SHORT),), ((0.5, _SHORT),)),
}
"""By the chord's length in beats."""


def held(span: Span) -> Figure:
    return ((0, span.length_beats),)


def jabs(span: Span, rng: Random) -> Figure:
    """A short chord or two, and at times none on a chord that has been stated."""
    if not span.in_quarters:
        return held(span)
    if not span.fresh and rng.random() < 0.3:
        return ()
    return rng.choice(_JABS[min(span.length_beats, 4)]) if span.length_beats > 1 else ((0, 0.7),)


class Comper:
    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._voiced: tuple[Chord, Voicing] | None = None
        self._planned: tuple[object, Figure] = (None, ())
        """The place that opens the next bar, and what is left of its figure after any push."""

    def play(self, spans: Sequence[Span], ahead: Sequence[Span], style: Style) -> list[Note]:
        """One bar, with any push into the next. Nothing is pushed out of a break, or into the top of a chorus,
        where the tune may end."""
        bar_beats, (place, planned) = spans[-1].end_beats, self._planned
        hits: list[tuple[float, float, Voicing]] = []
        may_push, self._planned = False, (None, ())
        voicings = self._voicings([span.chord for span in (*spans, *ahead)], style)
        for index, (span, voicing) in enumerate(zip([*spans, *ahead[:1]], voicings, strict=False)):
            if voicing is None:
                may_push = False
                continue
            self._voiced = span.chord, voicing
            figure = planned if index == 0 and place == span.place else style.comping(span, self._rng)
            start = span.start_beats
            if index == len(spans):
                start, may_push = bar_beats, may_push and span.form_bar > 0
            if not may_push or (hits and hits[-1][0] > start - 1.5):
                figure = tuple((max(offset, 0), length) for offset, length in figure)
            if index == len(spans):
                self._planned = span.place, tuple(hit for hit in figure if hit[0] >= 0)
                figure = tuple(hit for hit in figure if hit[0] < 0)
            hits += [(start + at, start + min(at + length, span.length_beats), voicing) for at, length in figure]
            may_push = True
        return self._notes(hits, style)

    def _voicings(self, chords: Sequence[Chord], style: Style) -> list[Voicing | None]:
        """One for each chord. A chord that lasts keeps its voicing."""
        runs = [(chord, len(list(run))) for chord, run in groupby(chords)]
        sounding = [chord for chord, _ in runs if chord.root is not None]
        chord, before = self._voiced or (None, None)
        kept = [before] if before and sounding[:1] == [chord] else []
        led = iter(kept + lead_voices(before, sounding[len(kept) :], style.voices, self._rng))
        return [one for chord, count in runs for one in [None if chord.root is None else next(led)] * count]

    def _notes(self, hits: Sequence[tuple[float, float, Voicing]], style: Style) -> list[Note]:
        notes = []
        for index, (onset, end, voicing) in enumerate(hits):
            until = min(end, hits[index + 1][0]) if index + 1 < len(hits) else end
            velocity = style.comping_velocity + 5 * (onset % 1 > 0) + self._rng.randint(-4, 4)
            notes += [Note(onset, (until - onset) * 0.96, pitch, velocity) for pitch in voicing]
        return notes
