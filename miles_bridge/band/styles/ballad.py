"""The bass in two, a soft ride, and held chords."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from miles_bridge.band import bass, comping, drums
from miles_bridge.band.grid import Span
from miles_bridge.band.style import Figure, Stroke, Style
from miles_bridge.music.bars import TakeBar


def _comping(span: Span, rng: Random) -> Figure:
    again = [pulse.beat - span.start_beats for pulse in span.pulses[1:] if pulse.place == 0]
    return ((0, again[0]), (again[0], span.length_beats)) if again and rng.random() < 0.25 else comping.held(span)


def _drums(bar: TakeBar, tempo_bpm: float, rng: Random) -> Iterator[Stroke]:
    yield from drums.ride(bar, tempo_bpm, rng, softer=16, kick=24, skips=0.5)
    yield from drums.crash_at_the_top(bar, 36)


STYLE = Style(words="ballad", bass=bass.in_two, comping=_comping, drums=_drums, voices=4, comping_velocity=46)
