"""Notes as music21 objects, spelled as a jazz musician reads them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import groupby
from statistics import fmean

from music21 import chord as m21_chord
from music21 import duration, key, note, tie

from miles_bridge.analysis.note_values import BEAT, Span, Value
from miles_bridge.formats.musicxml.chord_symbols import music21_name
from miles_bridge.music.bars import TakeBar
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.chords.grammar import split_symbol
from miles_bridge.music.transpose import note_name


def signatures_of(bars: Sequence[TakeBar]) -> list[int]:
    """Each bar's sharps, or flats if negative. Between G flat and F sharp, the chord symbols in that key decide."""
    signatures = []
    for (_, in_key), group in groupby(bars, key=lambda bar: (bar.title, bar.key)):
        run = list(group)
        sharp = fmean(_root_fifths(change.chord, 0) for bar in run for change in bar.bar.chords) > 0
        signatures += [_nearest(in_key.tonic + 3 * in_key.minor, -5 if sharp else -6) if in_key else 0] * len(run)
    return signatures


def _nearest(pitch: int, lowest: int) -> int:
    """A pitch's place on the line of fifths, among the twelve from `lowest`."""
    return lowest + (7 * pitch - lowest) % 12


@cache
def _root_fifths(chord: Chord, otherwise: int) -> int:
    parts = split_symbol(chord.symbol) if chord.root is not None else None
    return int(key.pitchToSharps(music21_name(parts[0]))) if parts else otherwise


def name_of(span: Span, after: Span | None, chord: Chord, signature: int) -> str:
    """A note is spelled as a degree of its chord. One outside the scale leans towards the note it slides to."""
    if span.pitch is None:
        return ""
    root = _root_fifths(chord, signature)
    lowest = root + {"half-diminished": -6, "diminished": -9}.get(chord.quality, -5)
    lowest = root - 3 if "#5" in chord.symbol or "aug" in chord.symbol else lowest
    fifths = _nearest(span.pitch, lowest)
    if after and after.pitch is not None and abs(after.pitch - span.pitch) == 1 and span.pitch % 12 not in chord.scale:
        fifths = _nearest(after.pitch, lowest) + 5 * (after.pitch - span.pitch)
    if (in_key := _nearest(span.pitch, signature - 1)) <= signature + 5 and span.pitch % 12 not in chord.tones:
        fifths = in_key
    return music21_name(note_name(fifths))


def written_note(value: Value, name: str, alone: bool) -> note.GeneralNote:
    span = value.span
    length = duration.Duration(Fraction(value.steps, 8 if value.triplet else BEAT))
    if value.triplet:
        tuplet = duration.Tuplet(3, 2, "eighth")
        first, last = value.start % BEAT == 0, (value.start + value.steps) % BEAT == 0
        tuplet.type = "start" if first else "stop" if last else None
        length.appendTuplet(tuplet)
    if span.pitch is None:
        return note.Rest(duration=length, fullMeasure=alone)
    written = note.Note(f"{name}{max(span.pitch // 12 - 1, 0)}", duration=length)
    tied_in, tied_on = value.start > span.start, value.start + value.steps < span.end
    if tied_in or tied_on:
        written.tie = tie.Tie("continue" if tied_in and tied_on else "start" if tied_on else "stop")
    return written


def written_slash(value: Value, signature: int, alone: bool) -> note.GeneralNote:
    """A drum stroke: a slash on the middle line, spelled so that it needs no accidental."""
    written = written_note(value, "B-" if signature < 0 else "B", alone)
    if isinstance(written, note.Note):
        written.notehead = "slash"
        if written.pitch.accidental:
            written.pitch.accidental.displayType = "never"
    return written


def written_chord(value: Value, pitches: Sequence[int], under: Chord, signature: int) -> note.GeneralNote:
    spans = [value.span._replace(pitch=pitch) for pitch in pitches]
    notes = [written_note(replace(value, span=span), name_of(span, None, under, signature), False) for span in spans]
    return m21_chord.Chord([one for one in notes if isinstance(one, note.Note)], duration=notes[0].duration)
