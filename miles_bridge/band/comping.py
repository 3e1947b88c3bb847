"""When the chords are struck: softly and seldom, but every change is stated."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from random import Random

from miles_bridge.band.grid import EIGHTH, Span
from miles_bridge.band.voicings import lead_voices
from miles_bridge.music.chart import Style
from miles_bridge.music.notes import Note

Figure = tuple[tuple[float, float], ...]
"""(onset, length) in beats from the chord's arrival. A negative onset pushes the chord ahead of it."""

_SHORT = 0.4
_SWING: dict[float, tuple[Figure, ...]] = {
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
_BOSSA: tuple[tuple[Figure, Figure], ...] = (
    (((0, 0.8), (1, 0.8), (2.5, 0.9)), ((0.5, 0.8), (1.5, 0.9), (3, 0.7))),
    (((0, 1.2), (1.5, 0.9), (3, 0.7)), ((1, 0.8), (2.5, 1.2))),
)
"""Each runs over two bars."""


def _figure(span: Span, style: Style, bossa: tuple[Figure, Figure], downbeat: float, rng: Random) -> Figure:
    length = span.end_beats - span.start_beats
    held: Figure = ((0, length),)
    if style == "ballad":
        again = [pulse.beat - span.start_beats for pulse in span.pulses[1:] if pulse.place == 0]
        return ((0, again[0]), (again[0], length)) if again and rng.random() < 0.25 else held
    if any(pulse.length_beats != 1 for pulse in span.pulses):
        return held
    if style == "bossa":
        offset = span.start_beats - downbeat
        return tuple((at - offset, size) for at, size in bossa[span.bar % 2] if 0 <= at - offset < length) or held
    if not span.fresh and rng.random() < 0.3:
        return ()
    return rng.choice(_SWING[min(length, 4)]) if length > 1 else ((0, 0.7),)


def comp(spans: Sequence[Span], style: Style, chorus_bars: int, rng: Random) -> list[Note]:
    """No chord is pushed into the top of a chorus, where the tune may end, or into a break."""
    runs = [list(run) for chord, run in groupby(spans, lambda span: span.chord) if chord.root is not None]
    voicings = lead_voices([run[0].chord for run in runs], 4 if style in ("ballad", "bossa") else 3, rng)
    downbeats = {span.bar: span.start_beats for span in reversed(spans)}
    bossa = [rng.choice(_BOSSA) for _ in range(spans[-1].bar // 8 + 1)]
    hits: list[tuple[float, float, tuple[int, ...]]] = []
    sounding_until = 0.0
    for run, voicing in zip(runs, voicings, strict=True):
        for span in run:
            top = span.bar % chorus_bars == 0 and span.start_beats == downbeats[span.bar]
            may_push = not top and sounding_until == span.start_beats and hits[-1][0] <= span.start_beats - 1.5
            for offset, length in _figure(span, style, bossa[span.bar // 8], downbeats[span.bar], rng):
                onset = span.start_beats + (offset if may_push else max(offset, 0))
                hits.append((onset, min(onset + length, span.end_beats), voicing))
            sounding_until = span.end_beats
    notes = []
    for index, (onset, end, voicing) in enumerate(hits):
        until = min(end, hits[index + 1][0]) if index + 1 < len(hits) else end
        velocity = (46 if style == "ballad" else 52) + 5 * (onset % 1 > 0) + rng.randint(-4, 4)
        notes += [Note(onset, (until - onset) * 0.96, pitch, velocity) for pitch in voicing]
    return notes
