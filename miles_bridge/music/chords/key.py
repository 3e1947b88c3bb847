"""Keys: their names, and the one that a chart's chords suggest."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from miles_bridge.errors import MilesError
from miles_bridge.music.chart import Bar, Changes, Key
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.chords.grammar import pitch_class, plain_signs

ALL_KEYS = tuple(Key(tonic, minor) for minor in (False, True) for tonic in range(12))

_NAME = re.compile(r"([A-G])(?:[ -]?(b|#|flat|sharp))? ?(?:((?-i:M)|maj|major)|(-|m|mi|min|minor))?", re.I | re.ASCII)
_TONICS = {False: "C Db D Eb E F Gb G Ab A Bb B", True: "C C# D Eb E F F# G G# A Bb B"}
_SCALES = {False: {0, 2, 4, 5, 7, 9, 11}, True: {0, 2, 3, 5, 7, 8, 10}}


def parse_key(text: str, minor: bool = False) -> Key:
    """A key such as "Bb", "G-" or "F# minor". `minor` is the mode of a name that gives none."""
    match = _NAME.fullmatch(plain_signs(text))
    if match is None:
        raise MilesError(f"unknown key {text[:20]!r}; write it like Bb, F# or Gm")
    sign = {"b": "b", "flat": "b", "#": "#", "sharp": "#"}.get((match[2] or "").lower(), "")
    return Key(pitch_class(match[1].upper() + sign), bool(match[4]) or (minor and not match[3]))


def key_name(key: Key) -> str:
    return f"{_TONICS[key.minor].split()[key.tonic]} {'minor' if key.minor else 'major'}"


def likely_key(bars: Sequence[Bar], candidates: Iterable[Key] = ALL_KEYS) -> Key:
    """The key whose scale holds most of the chords, and whose tonic they dwell on, start on and end on.

    The weights are rounded from a fit to the keys of 730 jazz standards.
    """
    changes = Changes(tuple(bars))
    shares: dict[Chord, float] = defaultdict(float)
    for (start, chord), (end, _) in pairwise([*changes.chord_starts, (changes.length_beats, bars[0].chords[0].chord)]):
        shares[chord] += (end - start) / changes.length_beats
    closing = [bar.chords[0].chord for bar in bars[-2:]]

    def score(key: Key) -> float:
        def is_tonic(chord: Chord) -> bool:
            return chord.root == key.tonic and chord.quality in (("minor",) if key.minor else ("major", "dominant"))

        def weight(chord: Chord) -> float:
            inside = sum((tone - key.tonic) % 12 in _SCALES[key.minor] for tone in chord.core)
            is_dominant = chord.root == (key.tonic + 7) % 12 and chord.quality == "dominant"
            return 8 * inside / max(len(chord.core), 1) + 5 * (is_tonic(chord) or is_dominant)

        rests = any(is_tonic(chord) and chord.quality == "major" for chord in closing)
        ends = 3 * is_tonic(bars[0].chords[0].chord) + sum(map(is_tonic, closing)) + 2 * rests
        return sum(share * weight(chord) for chord, share in shares.items()) + ends - key.minor

    return max(candidates, key=score)
