"""Moving chords and charts to another key, spelled as a player would write them there."""

from __future__ import annotations

from dataclasses import replace
from statistics import fmean

from miles_bridge.music.chart import Bar, Chart, Key, chords_in
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.chords.grammar import split_symbol
from miles_bridge.music.notes import HIGHEST_KEY, LOWEST_KEY, folded, shifted

_FIFTHS = "FCGDAEB"
_FLATTEST, _SHARPEST = -6, 10
"""G flat and A sharp, in fifths above C."""
_USUAL_ROOT = 0.7


def fifths_of(name: str) -> int:
    """A note's place on the line of fifths, with C at 0."""
    return _FIFTHS.index(name[0]) - 1 + 7 * (name.count("#") - name.count("b"))


def note_name(fifths: int) -> str:
    """The note so many fifths above C, respelled if it would be C flat, E sharp or worse."""
    if not _FLATTEST <= fifths <= _SHARPEST:
        fifths = folded(fifths, _FLATTEST, _SHARPEST)
    sharps, letter = divmod(fifths + 1, 7)
    return _FIFTHS[letter] + "#" * sharps + "b" * -sharps


def shortest_way(semitones: int) -> int:
    """The same change of key as a move of at most a fourth down or a tritone up."""
    return (semitones + 5) % 12 - 5


def moved_chord(chord: Chord, fifths: int) -> Chord:
    """The chord moved along the line of fifths, which fixes its spelling as well as its pitch."""
    parts = split_symbol(chord.symbol)
    if chord.root is None or parts is None or not fifths:
        return chord
    root, suffix, bass = parts
    symbol = note_name(fifths_of(root) + fifths) + suffix + (f"/{note_name(fifths_of(bass) + fifths)}" if bass else "")
    up = 7 * fifths
    tones = tuple((tone + up) % 12 for tone in chord.tones)
    return Chord(symbol, (chord.root + up) % 12, tones, None if chord.bass is None else (chord.bass + up) % 12)


def moved_bar(bar: Bar, fifths: int) -> Bar:
    return replace(bar, chords=tuple(replace(c, chord=moved_chord(c.chord, fifths)) for c in bar.chords))


def moved_key(key: Key | None, semitones: int) -> Key | None:
    return key and Key((key.tonic + semitones) % 12, key.minor)


def transposed(chart: Chart, semitones: int) -> Chart:
    """Chords, key and melody moved up by `semitones`, into the spelling with the fewest accidentals."""
    if not semitones:
        return chart
    symbols = (split_symbol(chord.symbol) for chord in chords_in(chart.bars))
    centre = fmean([fifths_of(parts[0]) for parts in symbols if parts] or [0])
    fifths = 7 * semitones % 12
    fifths = fifths and fifths - 12 * round((centre + fifths - _USUAL_ROOT) / 12)
    melody = shifted(chart.melody, semitones=semitones)
    return replace(
        chart,
        bars=tuple(moved_bar(bar, fifths) for bar in chart.bars),
        key=moved_key(chart.key, semitones),
        melody=tuple(replace(note, pitch=folded(note.pitch, LOWEST_KEY, HIGHEST_KEY)) for note in melody),
    )
