"""Time-keeping on a General MIDI kit."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from miles_bridge.band.grid import EIGHTH, pulses_of
from miles_bridge.music.chart import Bar, Style
from miles_bridge.music.notes import Note

KICK, SIDE_STICK, SNARE, CLOSED_HAT, PEDAL_HAT, CRASH, RIDE = 36, 37, 38, 42, 44, 49, 51
Stroke = tuple[float, int, int]
"""Beat within the bar, drum, velocity."""

_STROKE_BEATS = 0.05
_BOSSA_CLAVE = ((0, 1.5, 3), (1, 2.5))


def _ride(bar: Bar, style: Style, tempo_bpm: float, rng: Random) -> Iterator[Stroke]:
    """The ride on each count with a skip after the second of a group, where the hi-hat closes."""
    soft = 16 if style == "ballad" else 0
    skips = 0.5 if style == "ballad" or tempo_bpm > 260 else 0.9
    for pulse in pulses_of(bar.meter):
        yield pulse.beat, RIDE, (72 if pulse.place == 1 else 64) - soft
        if pulse.place:
            yield pulse.beat, PEDAL_HAT, (60 if pulse.place == 1 else 46) - soft
        else:
            yield pulse.beat, KICK, (44 if style == "waltz" else 32) - soft // 2
        if pulse.length_beats >= 1 and pulse.place == 1 and rng.random() < skips:
            yield pulse.beat + pulse.length_beats - EIGHTH, RIDE, 50 - soft


def _bossa(bar: Bar, form_bar: int) -> Iterator[Stroke]:
    for eighth in range(int(bar.beats / EIGHTH)):
        yield eighth * EIGHTH, CLOSED_HAT, 40 if eighth % 2 else 52
    for pulse in pulses_of(bar.meter):
        if pulse.place == 0:
            yield pulse.beat, KICK, 54
            yield (pulse.beat - EIGHTH) % bar.beats, KICK, 38
    yield from ((beat, SIDE_STICK, 58) for beat in _BOSSA_CLAVE[form_bar % 2])


def _snare(bar: Bar, form_bar: int, last: bool, rng: Random) -> Iterator[Stroke]:
    """A set-up at the end of each four bars, so that the turn is easy to find, and a stray comment elsewhere."""
    if last or form_bar % 4 == 3:
        before_barline = rng.choice(((1.5, 1, 0.5), (2, 1.5, 0.5)) if last else ((0.5,), (1.5, 0.5), (1.5, 1)))
        yield from ((bar.beats - beats, SNARE, 58 - round(9 * beats)) for beats in before_barline)
    elif rng.random() < 0.35:
        yield rng.choice(pulses_of(bar.meter)).beat + EIGHTH, SNARE, 34


def drum_bar(bar: Bar, form_bar: int, last: bool, style: Style, tempo_bpm: float, rng: Random) -> list[Note]:
    """One bar, in its own beats. In a break (a bar with no chord) only the hi-hat marks time."""
    if all(change.chord.root is None for change in bar.chords):
        strokes = [(pulse.beat, PEDAL_HAT, 56 if pulse.place else 40) for pulse in pulses_of(bar.meter)]
    else:
        strokes = list(_bossa(bar, form_bar) if style == "bossa" else _ride(bar, style, tempo_bpm, rng))
        if style in ("swing", "waltz"):
            strokes += _snare(bar, form_bar, last, rng)
        if form_bar == 0:
            strokes.append((0.0, CRASH, 36 if style == "ballad" else 52))
    once = {(beat, drum): velocity for beat, drum, velocity in strokes if 0 <= beat < bar.beats}
    return [Note(beat, _STROKE_BEATS, drum, velocity + rng.randint(-4, 4)) for (beat, drum), velocity in once.items()]


def count_in(bar: Bar) -> list[Note]:
    return [Note(p.beat, _STROKE_BEATS, SIDE_STICK, 80 if p.beat else 104) for p in pulses_of(bar.meter)]


def last_stroke() -> list[Note]:
    return [Note(0.0, 1.0, KICK, 64), Note(0.0, 1.0, CRASH, 68)]
