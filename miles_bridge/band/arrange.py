"""Bass, drums and comping for a chart."""

from __future__ import annotations

from collections.abc import Iterable
from random import Random

from miles_bridge.band import drums
from miles_bridge.band.bass import LOWEST, Gait, bass_line, lowest_tone
from miles_bridge.band.comping import comp
from miles_bridge.band.grid import spans_of
from miles_bridge.band.voicings import voicings_of
from miles_bridge.music.backing import Backing, BandBar, Part
from miles_bridge.music.chart import Chart, Style
from miles_bridge.music.chords.chord import NO_CHORD, Chord
from miles_bridge.music.notes import Note, folded

_MOST_CHORUSES = 4
_BAR_BUDGET = 96
"""Choruses are added while they fit in this many bars. A longer form gets one."""
_FASTEST_WALK_BPM = 300
_GAITS: dict[Style, Gait] = {"swing": "walk", "ballad": "two", "bossa": "bossa", "waltz": "waltz"}


def arrange(chart: Chart, style: Style | None, seed: int, tempo_bpm: float) -> Backing:
    """A few different choruses whose end leads back into their start. No `style` means the chart's."""
    style = style or chart.style
    chorus_bars = len(chart.bars)
    changes = chart.changes(0, chorus_bars * min(max(_BAR_BUDGET // chorus_bars, 1), _MOST_CHORUSES))
    spans, rng = spans_of(changes, chorus_bars), Random(seed)
    gait = "two" if style == "swing" and tempo_bpm > _FASTEST_WALK_BPM else _GAITS[style]
    pitched: dict[Part, list[Note]] = {
        "bass": bass_line(spans, gait, rng),
        "comping": comp(spans, style, chorus_bars, rng),
    }
    bars = []
    for index, bar in enumerate(changes.bars):
        form_bar = index % chorus_bars
        bars.append(
            _played_by("drums", drums.drum_bar(bar, form_bar, form_bar == chorus_bars - 1, style, tempo_bpm, rng))
        )
    for part, notes in pitched.items():
        for note in notes:
            index = changes.bar_at(note.onset_beats)
            onset = note.onset_beats - changes.barlines_beats[index]
            bars[index].append((part, Note(onset, note.length_beats, note.pitch, note.velocity)))
    count_in = _played_by("drums", drums.count_in(chart.bars[0]))
    return Backing(tuple(map(_in_order, bars)), _in_order(count_in), _ending(chart))


def _played_by(part: Part, notes: Iterable[Note]) -> list[tuple[Part, Note]]:
    return [(part, note) for note in notes]


def _in_order(notes: list[tuple[Part, Note]]) -> BandBar:
    return tuple(sorted(notes, key=lambda played: played[1].onset_beats))


def closing_chord(chart: Chart) -> Chord:
    """The chord on which the tune comes to rest, which a turnaround in its last bars only leads away from."""
    chords = [change.chord for bar in chart.bars for change in bar.chords if change.chord.root is not None]
    if not chords:
        return NO_CHORD
    last_bars = [bar.chords[0].chord for bar in reversed(chart.bars[-2:])]
    cadence = [change.chord for bar in reversed(chart.bars[-4:]) for change in bar.chords]
    at_rest = [
        chord
        for chord in last_bars
        if chord.quality == "major" or (chord.quality == "minor" and 10 not in chord.intervals)
    ]
    tonic = chart.key.tonic if chart.key else chords[0].root
    choices = [
        *(
            chord
            for chord in reversed(last_bars)
            if chart.key and chord.root == tonic and "diminished" not in chord.quality
        ),
        *(chord for chord in chords[-1:] if chord.quality == "major"),
        *at_rest,
        *(chord for chord in chords[-1:] if chord.quality == "minor"),
        *(chord for chord in cadence + chords if chord.root == tonic),
    ]
    return next(iter(choices), chords[0])


def _ending(chart: Chart) -> BandBar:
    chord, length_beats = closing_chord(chart), chart.bars[0].beats
    notes = _played_by("drums", drums.last_stroke())
    if (tone := lowest_tone(chord)) is not None:
        voicings = voicings_of(chord, 4)
        voicing = min(voicings, key=voicings.__getitem__)
        notes.append(("bass", Note(0.0, length_beats, folded(tone, LOWEST, LOWEST + 11), 86)))
        notes += _played_by("comping", (Note(0.0, length_beats, pitch, 60) for pitch in voicing))
    return tuple(notes)
