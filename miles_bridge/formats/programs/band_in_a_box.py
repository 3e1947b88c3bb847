"""Band-in-a-Box songs: title, style, key and tempo, three run-length lists for 255 bars, then the chorus's bounds.

The format is unpublished. The layout is the one that Andrew Choi worked out and that MuseScore imports.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from miles_bridge.errors import MilesError
from miles_bridge.formats.style_words import names_a_style
from miles_bridge.music.chart import Change, Key
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.chords.grammar import parse_chord, pitch_class
from miles_bridge.music.form.marks import Sheet, WrittenBar

_EXPORT = "save it from Band-in-a-Box as MusicXML (File, Save Special)"
_BARS, _SLOTS = 255, 4
_ROOTS = ("C", "Db", "D", "Eb", "E", "F", "Gb", "G", "Ab", "A", "Bb", "B", "C#", "D#", "F#", "G#", "A#")
_STYLES = (
    "swing,shuffle,country,bossa,straight,shuffle,straight,waltz,pop,shuffle,rock,rock,rock,rock,pop,funk,waltz,"
    "latin,latin,swing,folk,shuffle,shuffle,reggae"
)
_RUNS_OF_KINDS = {
    1: "maj maj (b5) aug 6 maj7 maj9 maj9#11 maj13#11 maj13 maj9no3 aug maj7#5 69 2 m m#5 mmaj7 m7 m9 m11 m13 m6 m#5"
    " m7#5 m69 lyd maj7#11 maj7b5",
    32: "m7b5 dim m9b5",
    40: "5",
    56: "7#5 9#5 13#5 7 7",
    64: "7 13 7b13 7#11 13#11 7#11b13 9 9 9b13 9#11 13#11 9#11b13 7b9 13b9 7b9b13 7b9#11 13b9#11 7b9#11b13 7#9 13#9"
    " 7#9b13 7#9#11 13#9#11 7#9#11b13 7b5 13b5 7b5b13 9b5 9b5b13 7b5b9 13b5b9 7b5b9b13 7b5#9 13b5#9 7b5#9b13 7#5 13#5"
    " 7#5#11 13#5#11 9#5 9#5#11 7#5b9 13#5b9 7#5b9#11 13#5b9#11 7#5#9 13#5#9 7#5#9#11 13#5#9#11 7alt",
    177: "sus4",
    184: "sus4 dim7 sus2",
}
CHORD_KINDS = {first + n: kind for first, run in _RUNS_OF_KINDS.items() for n, kind in enumerate(run.split())}
"""By number. MuseScore has the same numbers."""
CHORD_KINDS |= {number + 64: f"{CHORD_KINDS[number]}sus4" for number in range(64, 113)}


def read_song(data: bytes) -> Sheet:
    if not 0x40 <= data[0] < 0x60:
        raise MilesError(f"it is not a Band-in-a-Box song of a version that MILES knows; {_EXPORT}")
    try:
        return _song(iter(data[1:]), data)
    except StopIteration:
        raise MilesError("it is a Band-in-a-Box song that is cut short") from None


def _song(stream: Iterator[int], data: bytes) -> Sheet:
    def take(count: int) -> bytes:
        return bytes([next(stream) for _ in range(count)])

    title = take(next(stream)).decode("cp1252", errors="replace")
    _, _, style, key, slow, fast, first_bar = take(7)
    parts, _ = _run_lengths(stream, first_bar, _BARS)
    kinds, _ = _run_lengths(stream, 0, _BARS * _SLOTS)
    roots, end = _run_lengths(stream, 0, _BARS * _SLOTS)
    styles = _STYLES.split(",")
    if kinds.keys() != roots.keys() or not 1 <= style <= len(styles) or key > 2 * len(_ROOTS):
        raise MilesError(f"it is a damaged Band-in-a-Box song, or one of a version that MILES does not know; {_EXPORT}")
    bounds = take(3)
    # A list of roots that does not overshoot its length is followed by one more byte.
    first, last = bounds[1:] if end == _BARS * _SLOTS and bounds[0] == 1 and bounds[1] < bounds[2] else bounds[:2]
    sheet = Sheet(title, style_words=_style_in_file_name(data) or styles[style - 1])
    written = max(roots, default=0) // _SLOTS + 1
    has_bounds = 1 <= first <= min(last, written)
    meter = (3, 4) if styles[style - 1] == "waltz" else (4, 4)
    sheet.bars = [WrittenBar(number + 1, meter) for number in range(max(written, last * has_bounds))]
    for slot, kind in kinds.items():
        bar = sheet.bars[slot // _SLOTS]
        bar.chords.append(Change(min(slot % _SLOTS, bar.beats - 0.5), _chord(roots[slot], kind, bar.number)))
    for number, part in parts.items():
        if 1 <= number <= len(sheet.bars) and part <= 2:
            sheet.bars[number - 1].section = "AB"[part - 1]
    opening = sheet.bars[0]
    opening.tempo_bpm = float(slow + 256 * fast) or None
    opening.key = Key(pitch_class(_ROOTS[(key - 1) % len(_ROOTS)]), key > len(_ROOTS)) if key else None
    sheet.chorus = range(first - 1, last) if has_bounds else range(written)
    if not has_bounds:
        sheet.guess(opening, "the chorus's first and last bars are not clear, so every bar is played")
    sheet.guess(opening, f"pushes, rests and changes of meter are not read; to keep them, {_EXPORT}")
    return sheet


def _run_lengths(stream: Iterator[int], place: int, length: int) -> tuple[dict[int, int], int]:
    """Each value by its place, and the place at which the list ended. A zero is followed by a count of empty places."""
    values = {}
    while place < length:
        if value := next(stream):
            values[place] = value
        place += 1 if value else next(stream)
    return values, place


def _chord(notes: int, kind: int, bar_number: int) -> Chord:
    rise, root = divmod(notes, len(_ROOTS) + 1)
    if not root or kind not in CHORD_KINDS:
        raise MilesError(f"bar {bar_number}: unknown Band-in-a-Box chord number {kind}; {_EXPORT}")
    name = _ROOTS[root - 1]
    return parse_chord(f"{name}{CHORD_KINDS[kind]}/{_ROOTS[(pitch_class(name) + rise) % 12]}")


def _style_in_file_name(data: bytes) -> str:
    """A song names its style's file, such as ZZBOSSA.STY, which says more than the number of a built-in style."""
    at = data.find(b".STY")
    word = re.search(rb"BOSSA|SAMBA|FUNK|SALSA|LATIN|SHUFFLE|ROCK|POP", data[max(at - 8, 0) : max(at, 0)])
    return word[0].decode().lower() if word and names_a_style(word[0].decode()) else ""
