"""A jazz waltz: the bass on the first beat, walking every fourth bar."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from miles_bridge.band import bass, comping, drums
from miles_bridge.band.grid import Span
from miles_bridge.band.style import Line, Stroke, Style
from miles_bridge.music.bars import TakeBar


def _bass(span: Span, start: int, target: int | None, rng: Random) -> Line:
    if target is not None and span.form_bar % 4 == 3:
        return bass.walk(span, start, target, rng)
    return bass.in_two(span, start, target, rng, pickups=0.75)


def _drums(bar: TakeBar, tempo_bpm: float, rng: Random) -> Iterator[Stroke]:
    yield from drums.ride(bar, tempo_bpm, rng, kick=44)
    yield from drums.snare(bar, rng)
    yield from drums.crash_at_the_top(bar)


STYLE = Style(words="waltz", meter=(3, 4), bass=_bass, comping=comping.jabs, drums=_drums)
