"""What stands between two barlines of a typed chart, as chords on beats."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from miles_bridge.errors import MilesError
from miles_bridge.formats.text.rows import joined_chords
from miles_bridge.formats.text.spelling import Spelling
from miles_bridge.music.chart import Change
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.chords.grammar import chord_or_none, parse_chord, split_symbol
from miles_bridge.music.form.marks import Sheet, WrittenBar, cell_beats, check_chord_count

HOLD = "/"
COPIES = {"%": 1, "x": 1, "𝄎": 1, "./.": 1, "•/•": 1, "÷": 1, "%%": 2, "𝄏": 2, ".//.": 2}

_WORD = re.compile(r"(?:no chord|n\. c\.?)|(?:[^\s(]|\([^()]*\)?)+", re.IGNORECASE)
_HOLDS = re.compile(r"[/.\-_·]+")
_GOES_ON = re.compile(r"\(?[b#]\d|/[A-Ga-g]|\((?![A-G])")
_OPTIONAL = re.compile(r"(?<!\S)\(((?:[^()]|\([^()]*\))*)(?:\)|$)|^([^()]*)\)$")
_PLACED = re.compile(r"(.*?)(\??)(?:@(\d{1,2}(?:\.\d{1,9})?))?", re.DOTALL)


def symbols_in(text: str, spelling: Spelling) -> list[str]:
    """One entry a cell, with "/" where a chord is held. A chord may have spaces in it: "C maj7", "G7 (b9)"."""

    def unbracketed(group: re.Match[str]) -> str:
        """Brackets round whole chords mark them as optional; they are played."""
        inside = (group[1] or group[2] or "").strip()
        is_chords = inside and inside[0] != "b" and spelling.chord(joined_chords(inside.split()[0])[0])
        return f" {inside} " if is_chords or (inside[1:2] in ("b", "m") and spelling.chord(inside)) else group[0]

    text = re.sub(r"(?<=\w)(\.{2,})(?=\w)", r" \1 ", text)
    words = [word.strip(",") for word in _WORD.findall(_OPTIONAL.sub(unbracketed, text)) if word.strip(",")]
    if words and words[0].lower() in COPIES and all(map(_HOLDS.fullmatch, words[1:])):
        return [words[0].lower()]
    symbols: list[str] = []
    for word in words:
        last = symbols[-1] if symbols else HOLD
        if word == "%" or _HOLDS.fullmatch(word):
            symbols += [HOLD] * len(word)
        elif last != HOLD and _continues(last, word, spelling):
            symbols[-1] += word
        else:
            chord = word if word.lower().startswith("n") else word.rstrip("/.")
            symbols += [chord, *[HOLD] * (len(word) - len(chord))]
    return symbols


def _continues(chord: str, word: str, spelling: Spelling) -> bool:
    """After a root in capitals, "b9" is an alteration and not a chord on B."""
    if chord[0].isupper() and _GOES_ON.match(word):
        return True
    return not spelling.chord(word.strip("()")) and spelling.chord(chord + word) is not None


@dataclass(frozen=True, slots=True)
class Cell:
    """A bar's equal share. A chord with a beat of its own, as in G7@2.5, keeps that beat."""

    changes: tuple[Change, ...] = ()
    is_placed: bool = False


class ChordReader:
    def __init__(self, sheet: Sheet, spelling: Spelling) -> None:
        self._sheet, self._spelling = sheet, spelling
        self._told = {""}
        self._last = ""

    def cell(self, bar: WrittenBar, symbol: str) -> Cell:
        if symbol == HOLD:
            return Cell()
        name, doubt, beat = _PLACED.fullmatch(symbol).groups()  # type: ignore[union-attr]
        parts = name.split("~") if "~" in name else joined_chords(name)
        start = float(beat) - 1 if beat else 0.0
        if not 0 <= start < bar.beats:
            raise MilesError(f"it has no beat {beat}")
        return Cell(tuple(Change(start, self._chord(bar, part), bool(doubt)) for part in parts), beat is not None)

    def _chord(self, bar: WrittenBar, symbol: str) -> Chord:
        """A bass note alone, as in "/G", goes under the chord before."""
        held = split_symbol(self._last)
        is_held = held and (symbol in ("", ".", HOLD) or symbol.startswith("/"))
        lettered, doubt = self._spelling.lettered(symbol)
        chord = chord_or_none(held[0] + held[1] + lettered.rstrip("./") if held and is_held else lettered)
        chord = chord or parse_chord(symbol)
        if doubt not in self._told:
            self._told.add(doubt)
            self._sheet.guess(bar, doubt)
        self._last = chord.symbol
        return chord


def changes_of(sheet: Sheet, bar: WrittenBar, cells: list[Cell]) -> list[Change]:
    check_chord_count(sum(len(cell.changes) for cell in cells), bar)
    count, pulses = len(cells), round(bar.beats / min(1.0, 4 / bar.meter[1]))
    fits = count % pulses == 0 or pulses % count == 0 or count == bar.meter[0]
    filled = [place for place, cell in enumerate(cells) if cell.changes]
    if not fits and count > 1 and count % 2 and filled == list(range(0, count, 2)):
        sheet.guess(bar, "its signs do not add up to its beats, so they only set the chords apart")
        return changes_of(sheet, bar, cells[::2])
    even = [place * bar.beats / count for place in filled]
    beats = even if fits else cell_beats(filled, count, bar.meter)
    is_placed = any(cell.is_placed for cell in cells)
    if not fits and not is_placed and filled and (len(filled) < count or beats != even):
        places = " and ".join(f"{beat + 1:g}" for beat in beats)
        sheet.guess(bar, f"its chords are put on beats {places}; a slash for each further beat says otherwise")
    changes: dict[float, Change] = {}
    for place, start, end in zip(filled, beats, [*beats[1:], bar.beats], strict=False):
        cell = cells[place]
        step = min(end - start, bar.beats / count) / len(cell.changes)
        for index, change in enumerate(cell.changes):
            beat = change.beat if cell.is_placed else start + index * step
            if changes.setdefault(beat, replace(change, beat=beat)).chord != change.chord:
                raise MilesError(f"bar {bar.number}: two chords stand on beat {beat + 1:g}")
    return [changes[beat] for beat in sorted(changes)]
