"""The drummer: a style's written time, with learned figures, fills, velocities and timing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from miles_bridge.band import kit
from miles_bridge.band.fills import fill
from miles_bridge.band.grid import pulses_of
from miles_bridge.band.learned import Groove, Touch, draw, tables
from miles_bridge.band.moment import Moment
from miles_bridge.band.patterns import Slot, placed
from miles_bridge.band.style import Drums
from miles_bridge.music.chart import Bar
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.swing import offbeat_at, swung

_LETTERS = {kit.KICK: "k", kit.SNARE: "s", kit.SIDE_STICK: "x", kit.PEDAL_HAT: "p"} | dict.fromkeys(kit.TOMS, "s")
_WEIGHTS = {"X": 1.2, "o": 0.68}
_SAME_HAND: dict[int, tuple[int, ...]] = dict.fromkeys(kit.TIME_CYMBALS, (kit.CRASH,)) | {
    kit.SNARE: (kit.SIDE_STICK,),
    kit.CLOSED_HAT: (kit.OPEN_HAT, kit.CRASH),
}
"""A drum gives way to these."""
_QUICKEST_S = 0.095
"""Learned strokes between the eighths are left out where they would come quicker than this."""
_DRIFT_KEPT, _MOST_LATE_S, _MOST_LATE_BEATS = 0.7, 0.035, 0.1
_KICK_STRAYS = 0.4
"""The kick strays less than the drummers' did, since it plays with the bass."""
_VELOCITY_STRAYS = 0.7
"""The rest of the drummers' spread is their dynamics, which here come from the mood."""


class _Stroke(NamedTuple):
    beat: float
    drum: int
    velocity: float
    late_ms: int


def count_in(bar: Bar) -> list[Note]:
    return [Note(p.beat, kit.STROKE_BEATS, kit.SIDE_STICK, 80 if p.beat else 104) for p in pulses_of(bar.meter)]


def mark_time(bar: Bar) -> list[Note]:
    """For a break."""
    return [Note(p.beat, kit.STROKE_BEATS, kit.PEDAL_HAT, 56 if p.place else 40) for p in pulses_of(bar.meter)]


def _place(groove: Groove, slot: Slot, beat: float) -> str:
    """The learned beat and step that a beat of the bar stands for."""
    source = slot.source % 4
    return f"{source if str(source) in groove.figures else 2}{int((beat - slot.beat) / slot.length_beats * 4)}"


def _touch(groove: Groove, letter: str, place: str) -> Touch:
    """A stroke that the drummers seldom played there is played as they played that drum anywhere."""
    _, usual, usual_late_ms = groove.touch.get(letter) or groove.touch["c"]
    chance, velocity, late_ms = groove.touch.get(letter + place, (0.0, usual, usual_late_ms))
    return chance, round(usual + (velocity - usual) * min(2 * chance, 1)), late_ms


def _written(moment: Moment, drums: Drums, groove: Groove) -> Iterator[_Stroke]:
    for drum, pattern in drums.time(moment).items():
        words, running = pattern.split(), drum in kit.TIME_CYMBALS
        for slot in moment.slots:
            for beat, _, mark in placed(words[slot.source % len(words)], slot, running):
                if mark not in ".-":
                    ghost = drum == kit.SNARE and mark == "o"
                    letter = "g" if ghost else _LETTERS.get(drum, "c")
                    chance, velocity, late_ms = _touch(groove, letter, _place(groove, slot, beat))
                    if mark != "?" or moment.rng.random() < chance + 0.3 * moment.mood.busy:
                        yield _Stroke(beat, drum, velocity * (1 if ghost else _WEIGHTS.get(mark, 1)), late_ms)


def _drawn(moment: Moment, drums: Drums, groove: Groove) -> Iterator[_Stroke]:
    """Kick and snare figures. Those that repeat are drawn from the same luck each time, and vary as a phrase ends."""
    rng, busy, before = Random(moment.section_luck + moment.bar.form_bar % 2), moment.mood.busy, ""
    for slot in moment.slots:
        if not drums.repeats or (moment.ends_phrase and slot.source % 4 >= 2):
            rng = moment.rng
        beat = _place(groove, slot, slot.beat)[0]
        before = draw(groove.figures.get(beat + before) or groove.figures[beat], 0.6 * busy, rng)
        lucks = [rng.random() for _ in before]
        for (at, _, letter), luck in zip(placed(before, slot), lucks, strict=False):
            letter = "g" if letter == "s" and "s" not in drums.adds else letter
            place = _place(groove, slot, at)
            hurried = place[1] in "13" and slot.length_beats * 15 / moment.tempo_bpm < _QUICKEST_S
            if letter in drums.adds and not hurried and luck < drums.share * (1 + 0.6 * busy):
                yield _Stroke(at, kit.LETTERS[letter], *_touch(groove, letter, place)[1:])


def _fill(moment: Moment, drums: Drums, length_beats: float) -> Iterator[Note]:
    bar, energy = moment.bar, min(max(0.5 + 0.3 * moment.mood.busy, 0), 1)
    for note in fill(moment.rng, bar.style, length_beats, moment.tempo_bpm, bar.feel, energy, bar.bar.meter[1] >= 8):
        yield replace(note, velocity=moment.velocity(note.velocity * drums.level))


def _apart(notes: list[Note]) -> list[Note]:
    """Without a stroke that strayed on to the one before it on the same drum."""
    free_beats: dict[int, float] = {}
    kept = []
    for note in sorted(notes):
        if note.onset_beats >= free_beats.get(note.pitch, 0):
            free_beats[note.pitch] = note.end_beats
            kept.append(note)
    return kept


class Drummer:
    def __init__(self) -> None:
        self._grooves, self._drift = tables()[0], 0.0

    def play(
        self,
        moment: Moment,
        drums: Drums,
        filled: tuple[float, float] | None = None,
        crash: bool = False,
        plain: bool = False,
    ) -> list[Note]:
        """One bar as it is played. It may open with a crash, and have a fill between two beats, under which only the
        hi-hat's pedal goes on. A `plain` bar is only the written time."""
        groove, (start, end) = self._grooves[drums.groove], filled or (0, 0)
        strokes = {(one.beat, one.drum): one for one in (() if plain else _drawn(moment, drums, groove))}
        strokes |= {(one.beat, one.drum): one for one in _written(moment, drums, groove)}
        if crash:
            strokes |= {(0.0, drum): _Stroke(0.0, drum, 74, 0) for drum in (kit.CRASH, kit.KICK)}
        kept = [
            one
            for (beat, drum), one in sorted(strokes.items())
            if (not start <= beat < end or drum in (kit.PEDAL_HAT, kit.CRASH))
            and not any((beat, other) in strokes for other in _SAME_HAND.get(drum, ()))
        ]
        notes = self._played(moment, drums, groove, kept)
        return _apart([*notes, *shifted(_fill(moment, drums, end - start), start)] if filled else notes)

    def _played(self, moment: Moment, drums: Drums, groove: Groove, strokes: list[_Stroke]) -> list[Note]:
        rng, notes, count = moment.rng, [], -1
        most = min(_MOST_LATE_S * moment.tempo_bpm / 60, _MOST_LATE_BEATS)
        written = (Note(one.beat, 0, one.drum) for one in strokes)
        for one, due in zip(strokes, swung(written, offbeat_at(moment.tempo_bpm, moment.bar.feel)), strict=True):
            if int(one.beat) > count:
                count, self._drift = (
                    int(one.beat),
                    _DRIFT_KEPT * self._drift + rng.gauss(0, (1 - _DRIFT_KEPT**2) ** 0.5),
                )
            late_ms = one.late_ms + rng.gauss(self._drift * groove.drift_ms, groove.spread_ms)
            late_ms *= _KICK_STRAYS if one.drum == kit.KICK else 1
            late = min(max(late_ms * moment.tempo_bpm / 60_000, -most), most)
            onset = min(max(due.onset_beats + late, 0.0), moment.bar.bar.beats - 2 * kit.STROKE_BEATS)
            touch = (
                rng.gauss(1, _VELOCITY_STRAYS * groove.velocity_spread) * drums.level * drums.balance.get(one.drum, 1)
            )
            notes.append(Note(onset, kit.STROKE_BEATS, one.drum, moment.velocity(one.velocity * touch)))
        return notes
