"""A walking bass, the ride cymbal, and short chords."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from miles_bridge.band import bass, comping, drums
from miles_bridge.band.grid import Span
from miles_bridge.band.style import Line, Stroke, Style
from miles_bridge.music.bars import TakeBar

_FASTEST_WALK_BPM = 300


def _bass(span: Span, start: int, target: int | None, rng: Random) -> Line:
    gait = bass.in_two if target is None or span.tempo_bpm > _FASTEST_WALK_BPM else bass.walk
    return gait(span, start, target, rng)


def _drums(bar: TakeBar, tempo_bpm: float, rng: Random) -> Iterator[Stroke]:
    yield from drums.ride(bar, tempo_bpm, rng)
    yield from drums.snare(bar, rng)
    yield from drums.crash_at_the_top(bar)


STYLE = Style(words="swing|swung|bebop|bop", bass=_bass, comping=comping.jabs, drums=_drums)
