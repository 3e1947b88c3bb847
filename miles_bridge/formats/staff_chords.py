"""The chords that a score's staves have in one bar, as one row of changes."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

from miles_bridge.music.chart import Change
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.form.marks import Sheet, WrittenBar, check_chord_count


class PlacedChord(NamedTuple):
    beat: float
    chord: Chord
    lane: tuple[int, str]
    """The part and staff that it stands on."""
    note_beats: float


def merged_chords(
    sheet: Sheet, bar: WrittenBar, found: list[PlacedChord], lanes: list[tuple[int, str]]
) -> list[Change]:
    """Where staves disagree, the one with most chords wins."""
    chords: dict[float, Chord] = {}
    for lane in sorted({entry.lane for entry in found}, key=lanes.index):
        own = sorted((entry for entry in found if entry.lane == lane), key=lambda entry: entry.beat)
        check_chord_count(len({entry[:2] for entry in own}), bar)
        for beat, chord in _spread(own, bar.short_beats or bar.beats, bar.beats):
            kept = chords.setdefault(beat, chord)
            if kept.tones != chord.tones:
                sheet.guess(bar, f"another staff has {chord.symbol} against {kept.symbol}, which is played")
    return [Change(beat, chords[beat]) for beat in sorted(chords)]


def _spread(found: list[PlacedChord], filled_beats: float, bar_beats: float) -> list[tuple[float, Chord]]:
    """Chords that stand on one note share it equally or, if it is short, the time until the next chord."""
    groups = [list(group) for _, group in groupby(found, key=lambda entry: entry.beat)]
    ends = [group[0].beat for group in groups[1:]] + [filled_beats if filled_beats > found[-1].beat else bar_beats]
    spread = []
    for group, end in zip(groups, ends, strict=True):
        start, chords = group[0].beat, list(dict.fromkeys(entry.chord for entry in group))
        span = min(end - start, group[0].note_beats) if group[0].note_beats >= len(chords) else end - start
        spread += [(round(start + place * span / len(chords), 6), chord) for place, chord in enumerate(chords)]
    return spread
