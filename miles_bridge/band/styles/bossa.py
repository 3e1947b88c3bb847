"""Bossa nova: root and fifth, the clave on the rim, and chords in a two-bar figure."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from miles_bridge.band import bass, comping, drums
from miles_bridge.band.grid import EIGHTH, Span, pulses_of
from miles_bridge.band.style import Figure, Line, Stroke, Style
from miles_bridge.music.bars import TakeBar

_CLAVE = ((0, 1.5, 3), (1, 2.5))
_FIGURES: tuple[tuple[Figure, Figure], ...] = (
    (((0, 0.8), (1, 0.8), (2.5, 0.9)), ((0.5, 0.8), (1.5, 0.9), (3, 0.7))),
    (((0, 1.2), (1.5, 0.9), (3, 0.7)), ((1, 0.8), (2.5, 1.2))),
)
"""Each runs over two bars, and is kept for eight."""


def _bass(span: Span, start: int, target: int | None, rng: Random) -> Line:
    line = bass.on_strong_beats(span, start, target)
    last = line[max(line)]
    line |= {beat - EIGHTH: pitch for beat, pitch in line.items() if beat - EIGHTH > span.start_beats}
    if (lead := bass.pickup(span, last, target)) is not None:
        line[span.end_beats - EIGHTH] = lead if rng.random() < 0.3 else last
    return line


def _comping(span: Span, rng: Random) -> Figure:
    figure = _FIGURES[(span.chorus + span.form_bar // 8) % len(_FIGURES)][span.form_bar % 2]
    within = tuple((at - span.start_beats, size) for at, size in figure if span.start_beats <= at < span.end_beats)
    return within if within and span.in_quarters else comping.held(span)


def _drums(bar: TakeBar, tempo_bpm: float, rng: Random) -> Iterator[Stroke]:
    for eighth in range(int(bar.bar.beats / EIGHTH)):
        yield eighth * EIGHTH, drums.CLOSED_HAT, 40 if eighth % 2 else 52
    for pulse in pulses_of(bar.bar.meter):
        if pulse.place == 0:
            yield pulse.beat, drums.KICK, 54
            yield (pulse.beat - EIGHTH) % bar.bar.beats, drums.KICK, 38
    yield from ((beat, drums.SIDE_STICK, 58) for beat in _CLAVE[bar.form_bar % 2])
    yield from drums.crash_at_the_top(bar)


STYLE = Style(
    words="bossa|bolero|beguine|tango",
    feel="straight",
    bass=_bass,
    comping=_comping,
    drums=_drums,
    bass_keeps_to_roots=True,
    voices=4,
)
