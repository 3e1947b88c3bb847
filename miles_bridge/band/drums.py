"""Time-keeping on a General MIDI kit."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from miles_bridge.band.grid import EIGHTH, pulses_of
from miles_bridge.band.style import Stroke, Style
from miles_bridge.music.bars import TakeBar
from miles_bridge.music.chart import Bar
from miles_bridge.music.notes import Note

KICK, SIDE_STICK, SNARE, CLOSED_HAT, PEDAL_HAT, CRASH, RIDE = 36, 37, 38, 42, 44, 49, 51
_STROKE_BEATS = 0.05


def ride(
    bar: TakeBar, tempo_bpm: float, rng: Random, softer: int = 0, kick: int = 32, skips: float = 0.9
) -> Iterator[Stroke]:
    """The ride on each count with a skip after the second of a group, where the hi-hat closes."""
    skips = min(skips, 0.5) if tempo_bpm > 260 else skips
    for pulse in pulses_of(bar.bar.meter):
        yield pulse.beat, RIDE, (72 if pulse.place == 1 else 64) - softer
        if pulse.place:
            yield pulse.beat, PEDAL_HAT, (60 if pulse.place == 1 else 46) - softer
        else:
            yield pulse.beat, KICK, kick
        if pulse.length_beats >= 1 and pulse.place == 1 and rng.random() < skips:
            yield pulse.beat + pulse.length_beats - EIGHTH, RIDE, 50 - softer


def snare(bar: TakeBar, rng: Random) -> Iterator[Stroke]:
    """A set-up at the end of each four bars, so that the turn is easy to find, and a stray comment elsewhere."""
    last = bar.form_bar == bar.form_bars - 1
    if last or bar.form_bar % 4 == 3:
        before_barline = rng.choice(((1.5, 1, 0.5), (2, 1.5, 0.5)) if last else ((0.5,), (1.5, 0.5), (1.5, 1)))
        yield from ((bar.bar.beats - beats, SNARE, 58 - round(9 * beats)) for beats in before_barline)
    elif rng.random() < 0.35:
        yield rng.choice(pulses_of(bar.bar.meter)).beat + EIGHTH, SNARE, 34


def crash_at_the_top(bar: TakeBar, velocity: int = 52) -> Iterator[Stroke]:
    if bar.form_bar == 0:
        yield 0.0, CRASH, velocity


def drum_bar(bar: TakeBar, style: Style, tempo_bpm: float, rng: Random) -> list[Note]:
    """One bar, in its own beats. In a break (a bar with no chord) only the hi-hat marks time."""
    if all(change.chord.root is None for change in bar.bar.chords):
        strokes = [(pulse.beat, PEDAL_HAT, 56 if pulse.place else 40) for pulse in pulses_of(bar.bar.meter)]
    else:
        strokes = list(style.drums(bar, tempo_bpm, rng))
    once = {(beat, drum): velocity for beat, drum, velocity in strokes if 0 <= beat < bar.bar.beats}
    return [Note(beat, _STROKE_BEATS, drum, velocity + rng.randint(-4, 4)) for (beat, drum), velocity in once.items()]


def count_in(bar: Bar) -> list[Note]:
    return [Note(p.beat, _STROKE_BEATS, SIDE_STICK, 80 if p.beat else 104) for p in pulses_of(bar.meter)]


def last_stroke() -> list[Note]:
    return [Note(0.0, 1.0, KICK, 64), Note(0.0, 1.0, CRASH, 68)]
