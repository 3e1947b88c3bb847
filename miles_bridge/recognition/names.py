"""Naming recognised chords: their tensions, and their spelling in a key."""

from __future__ import annotations

from functools import lru_cache

from miles_bridge.music.chart import Key
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.chords.grammar import chord_of, parse_chord, split_symbol
from miles_bridge.music.chords.key import key_name
from miles_bridge.music.chords.steps import read_steps, spelled_steps, without
from miles_bridge.music.notes import folded
from miles_bridge.music.transpose import fifths_of, note_name

_TENSIONS = {
    "7": "b9 9 #9 #11 b13 13",
    "maj7": "9 #11",
    "m7": "9 11",
    "m(maj7)": "9",
    "6": "9",
    "m6": "9",
    "7sus4": "b9 9 13",
}
_FLATTEST_ROOTS = {"minor": -3, "half-diminished": -1, "diminished": -1}
"""In fifths above the tonic of the key's signature. Other chords go down to the flat second, and always to E flat."""


def _name(pitch_class: int, flattest: int) -> str:
    return note_name(folded(7 * pitch_class, flattest, flattest + 11))


@lru_cache(maxsize=4096)
def named(root: int, kind: str, bass_step: int, held: frozenset[int]) -> Chord:
    """The chord, with the tensions among `held`. The bass and those are in semitones above the root."""
    steps = read_steps(kind)
    assert steps is not None
    tensions = {step for step in spelled_steps(_TENSIONS.get(kind, "")) if step.semitones in held - {bass_step}}
    if kind == "7" and 8 in held - {bass_step} and 7 not in held:
        steps, tensions = without(steps, 5), tensions - spelled_steps("b13") | spelled_steps("#5")
    return chord_of(_name(root, -5), steps | tensions, _name(root + bass_step, -5))


@lru_cache(maxsize=4096)
def spelled(chord: Chord, key: Key) -> Chord:
    """With sharps or flats as a player would write it in that key."""
    parts = split_symbol(chord.symbol)
    if chord.root is None or parts is None:
        return chord
    signature = fifths_of(key_name(key).split()[0]) - 3 * key.minor
    flattest = _FLATTEST_ROOTS.get(chord.quality)
    root = _name(chord.root, min(signature - 5, -3) if flattest is None else signature + flattest)
    bass = "" if chord.bass is None else "/" + _name(chord.bass, fifths_of(root) - 6)
    return parse_chord(root + parts[1] + bass)
