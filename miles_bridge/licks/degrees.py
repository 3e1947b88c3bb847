"""What a note is called over its chord."""

from __future__ import annotations

from miles_bridge.music.chords.chord import Chord

_USUAL = ("1", "♭9", "9", "♭3", "3", "11", "♯11", "5", "♭13", "13", "♭7", "7")


def degree_of(pitch: int, chord: Chord) -> str:
    if chord.root is None:
        return ""
    step, has, quality = (pitch - chord.root) % 12, chord.intervals, chord.quality
    match step:
        case 3 if quality == "dominant":
            return "♯9"
        case 5 if quality == "suspended":
            return "4"
        case 6 if (3 in has and 4 not in has) or "b5" in chord.symbol:
            return "♭5"
        case 8 if any(sign in chord.symbol for sign in ("#5", "aug", "+")):
            return "♯5"
        case 9 if quality == "diminished":
            return "°7"
        case 9 if quality in ("major", "minor") and "13" not in chord.symbol:
            return "6"
    return _USUAL[step]
