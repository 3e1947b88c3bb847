"""Impro-Visor's leadsheets: facts in brackets, chords in capitals and melody in small letters."""

from __future__ import annotations

import re
from collections.abc import Iterator

from miles_bridge.errors import MilesError
from miles_bridge.formats.style_words import names_a_style
from miles_bridge.music.chart import Change, Key
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.chords.grammar import parse_chord, pitch_class
from miles_bridge.music.form.marks import MAX_CHORDS_IN_BAR, Sheet, WrittenBar, checked_meter
from miles_bridge.music.notes import Note

MAX_LENGTH = 500_000
MAX_NESTING = 64

_COMMENT = re.compile(r"(?<!\S)//.*|/\*(?:[^*]|\*(?!/))*+(?:\*/|\Z)")
_NOTE = re.compile(r"([a-gr])([#b]{0,2})([+-]{0,9})((?:\+?[1-9]\d{0,2}(?:/[1-9]|\.){0,4})*+)")
_VALUE = re.compile(r"(\d+)([/.\d]*)")
_LAYOUT = re.compile(r"show|year|comments|.*(?:volume|instrument|layout|font-size)|breakpoint|bars|stave|roadmap.*")


def read_leadsheet(text: str) -> Sheet:
    if len(text) > MAX_LENGTH:
        raise MilesError(f"it is over the limit of {MAX_LENGTH} characters")
    reader = _Leadsheet()
    for item in _items(_COMMENT.sub(" ", text)):
        reader.read(item)
    return reader.finish()


def _items(text: str) -> Iterator[str]:
    """Each word, and each outermost bracket as a whole."""
    depth = start = 0
    for token in re.finditer(r"[()|,]|[^\s()|,]+", text):
        if token[0] == "(":
            start, depth = start if depth else token.start(), depth + 1
            if depth > MAX_NESTING:
                raise MilesError(f"its brackets are nested deeper than the limit of {MAX_NESTING}")
        elif token[0] == ")" and depth:
            depth -= 1
            if not depth:
                yield text[start : token.end()]
        elif not depth:
            yield token[0]
    if depth:
        raise MilesError(f"the bracket {text[start : start + 30]!r} is never closed")


class _Leadsheet:
    def __init__(self) -> None:
        self._sheet = Sheet(key_is_signature=True)
        self._bar = WrittenBar(1)
        self._cells: list[Chord | None] = []
        self._has_begun = False
        self._melody: list[Note] = []
        self._melody_beats = 0.0
        self._melodies = 0
        self._rise = 0

    def read(self, item: str) -> None:
        try:
            if item[0] == "(":
                name, _, value = " ".join(item[1:-1].split()).partition(" ")
                self._read_fact(name, value)
            elif item in ("|", ","):
                if self._has_begun:
                    self._close_bar()
                self._has_begun = True
            elif item == "/" or item[0].isupper():
                self._has_begun = True
                self._cells.append(None if item == "/" else self._chord(item))
            elif note := _NOTE.fullmatch(item):
                self._read_note(note)
            elif not re.fullmatch(r"v\d+", item):
                self._sheet.guess(self._bar, f"{item[:20]!r} is neither a chord nor a note, so it is passed over")
        except MilesError as error:
            raise MilesError(f"bar {self._bar.number}: {error}") from error

    def _read_fact(self, name: str, value: str) -> None:
        sheet, bar = self._sheet, self._bar
        numbers = [float(number) for number in re.findall(r"-?[0-9]{1,4}(?:\.[0-9]+)?", value)]
        if name == "title":
            sheet.title = value
        elif name == "composer":
            sheet.composer = value
        elif name == "meter" and numbers:
            bar.meter = checked_meter(int(numbers[0]), int([*numbers, 4][1]))
        elif name == "key" and numbers:
            bar.key = Key(7 * int(numbers[0]) % 12)
        elif name == "tempo" and numbers:
            bar.tempo_bpm = numbers[0]
        elif name == "transpose" and numbers:
            self._rise = int(numbers[0])
        elif name == "part":
            self._melodies += "(type melody" in value
        elif name in ("style", "section", "phrase"):
            if not sheet.bars and (style := re.search(r"^[\w-]+|(?<=\(style )[\w-]+", value)):
                is_even = not names_a_style(style[0]) and re.search(r"\(swing 0\.50*\)", value)
                bar.words.insert(0, style[0].replace("-", " ") + " straight" * bool(is_even))
        elif name == "playback-transpose":
            if any(numbers):
                sheet.guess(bar, "its playback transposition is not applied; --transpose moves it")
        elif not _LAYOUT.fullmatch(name):
            sheet.guess(bar, f"({name[:20]} …) is unknown, so it is passed over")

    def _chord(self, symbol: str) -> Chord:
        """A backslash stacks one chord on another, and "_" stands for minor or for nothing."""
        upper, _, lower = symbol.rpartition("\\")
        if upper:
            self._sheet.guess(self._bar, f"only {lower} is read of two chords stacked as one")
        return parse_chord(re.sub(r"^([A-G][b#]?)_", r"\1m", lower).replace("_", ""))

    def _close_bar(self) -> None:
        bar, cells = self._bar, self._cells
        if len(cells) > 4 * MAX_CHORDS_IN_BAR:
            raise MilesError(f"more than {4 * MAX_CHORDS_IN_BAR} signs in one bar, which is the limit")
        bar.chords = [Change(place * bar.beats / len(cells), chord) for place, chord in enumerate(cells) if chord]
        self._sheet.add(bar)
        self._bar, self._cells = WrittenBar(bar.number + 1, bar.meter), []

    def _read_note(self, note: re.Match[str]) -> None:
        """Only the first melody is the tune; later ones are solos. "c" is middle C, and a length is a sum of values."""
        if self._melodies > 1:
            return
        letter, signs, octaves, length = note.groups()
        beats = sum(_beats(int(value), rest) for value, rest in _VALUE.findall(length or "8"))
        if letter != "r":
            pitch = 60 + pitch_class(letter.upper() + signs) + self._rise
            self._melody.append(Note(self._melody_beats, beats, pitch + 12 * (octaves.count("+") - octaves.count("-"))))
        self._melody_beats += beats

    def finish(self) -> Sheet:
        if self._cells:
            self._close_bar()
        notes, downbeat = iter(self._melody), 0.0
        note = next(notes, None)
        for bar in self._sheet.bars:
            while note and (onset := round(note.onset_beats - downbeat, 6)) < bar.beats:
                bar.add_note(Note(onset, note.length_beats, note.pitch))
                note = next(notes, None)
            downbeat += bar.beats
        self._sheet.chorus = range(len(self._sheet.bars))
        return self._sheet


def _beats(value: int, signs: str) -> float:
    """Of "4.", or of a tuplet such as "8/3"."""
    beats = 4 / value * (2 - 0.5 ** signs.count("."))
    for count in map(int, re.findall(r"/(\d)", signs)):
        beats *= max(count - 1, 1) / count
    return beats
