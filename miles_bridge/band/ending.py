"""The chord on the downbeat after the last bar."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from miles_bridge.band import drums
from miles_bridge.band.bass import LOWEST, lowest_tone
from miles_bridge.band.voicings import voicings_of
from miles_bridge.music.backing import Part
from miles_bridge.music.chart import Bar, Key
from miles_bridge.music.chords.chord import NO_CHORD, Chord
from miles_bridge.music.notes import Note, folded


def closing_chord(bars: Sequence[Bar], key: Key | None) -> Chord:
    """The chord on which the tune comes to rest, which a turnaround in its last bars only leads away from."""
    chords = [change.chord for bar in bars for change in bar.chords if change.chord.root is not None]
    if not chords:
        return NO_CHORD
    last_bars = [bar.chords[0].chord for bar in reversed(bars[-2:])]
    cadence = [change.chord for bar in reversed(bars[-4:]) for change in bar.chords]
    at_rest = [
        chord
        for chord in last_bars
        if chord.quality == "major" or (chord.quality == "minor" and 10 not in chord.intervals)
    ]
    tonic = key.tonic if key else chords[0].root
    choices = [
        *(chord for chord in reversed(last_bars) if key and chord.root == tonic and "diminished" not in chord.quality),
        *(chord for chord in chords[-1:] if chord.quality == "major"),
        *at_rest,
        *(chord for chord in chords[-1:] if chord.quality == "minor"),
        *(chord for chord in cadence + chords if chord.root == tonic),
    ]
    return next(iter(choices), chords[0])


def closing_notes(chord: Chord, length_beats: float) -> dict[Part, Iterable[Note]]:
    parts: dict[Part, Iterable[Note]] = {"drums": drums.last_stroke()}
    if (tone := lowest_tone(chord)) is not None:
        voicings = voicings_of(chord, 4)
        parts["bass"] = [Note(0.0, length_beats, folded(tone, LOWEST, LOWEST + 11), 86)]
        parts["comping"] = [Note(0.0, length_beats, pitch, 60) for pitch in min(voicings, key=voicings.__getitem__)]
    return parts
