"""ABC notation: the chords, form and melody of one voice."""

from __future__ import annotations

import re
from collections import defaultdict
from contextlib import suppress
from itertools import pairwise

from miles_bridge.errors import MilesError
from miles_bridge.formats.text.heading import Heading
from miles_bridge.formats.text.sections import Section, arrange
from miles_bridge.music.chart import Change, Key
from miles_bridge.music.chords.grammar import LETTERS, chord_or_none, pitch_class
from miles_bridge.music.form.marks import Sheet, WrittenBar, check_chord_count, ending_numbers
from miles_bridge.music.notes import Note
from miles_bridge.music.transpose import fifths_of

MAX_TUNE_LENGTH = 100_000

_LENGTH = r"\d{0,3}(?:/\d{1,3}|/{1,6})?"
_NOTE = re.compile(rf"(\^\^?|__?|=)?([A-Ga-g])([,']{{0,6}})({_LENGTH})(-?)")
_TOKEN = re.compile(
    rf"""\[(?P<field>[A-Za-z]:[^\[\]]*)\]
    |"(?P<words>[^"]*)"
    |[!+](?P<sign>[\w.<>()+-]{{1,24}})[!+]
    |(?P<barline>(?::*\[?\|[|\]]*:*|::+)(?:\d[\d,-]*)?)
    |\[(?P<ending>\d[\d,-]*)
    |\((?P<tuplet>[2-9](?::\d?){{0,2}})
    |(?P<stack>\[[^\[\]|"]{{1,80}}\]{_LENGTH}-?)
    |(?P<note>(?:\^\^?|__?|=)?[A-Ga-g][,']{{0,6}}{_LENGTH}-?)
    |(?P<rest>[zx]{_LENGTH})
    |[ZX](?P<empty>\d{{0,3}})
    |(?P<broken>>{{1,3}}|<{{1,3}})
    |(?P<letter>[SO&-])
    |(?P<ornament>\{{[^{{}}]*\}}|[\s().~`\\$!y*H-Wh-w\]]+?)
    |(?P<unknown>.)""",
    re.VERBOSE | re.ASCII,
)
_KEY = re.compile(r"([A-G][b#]?) ?(?i:(maj|ion|mix|dor|min|aeo|phr|loc|lyd|m\b)[a-z]*)?")
_MODE_FIFTHS = {"lyd": 1, "mix": -1, "dor": -2, "m": -3, "min": -3, "aeo": -3, "phr": -4, "loc": -5}
_ACCIDENTALS = {"^": 1, "^^": 2, "_": -1, "__": -2, "=": 0}
_SIGNS = {"S": "segno", "O": "coda", "dacapo": "D.C.", "dacoda": "to coda"}


def songs_in(text: str) -> list[tuple[str, str]]:
    """The title and text of each tune."""
    tunes = re.split(r"(?m)^(?=X:)", text)
    tunes = tunes[1:] or tunes
    titles = (re.search(r"(?m)^T:([^%\n]*)", tune) for tune in tunes)
    return [(title[1].strip() if title else "", tune) for title, tune in zip(titles, tunes, strict=True)]


def read_song(text: str) -> Sheet:
    """Of several voices, the one with most chords is read."""
    if len(text) > MAX_TUNE_LENGTH:
        raise MilesError(f"the tune is over the limit of {MAX_TUNE_LENGTH} characters")
    lines: list[tuple[str | None, str]] = []
    chords: dict[str | None, int] = defaultdict(int)
    voice = None
    in_body = False
    for line in text.splitlines():
        line = line.partition("%")[0].strip()
        if named := re.match(r"\[V: *([^\s\]]+)[^\]]*\]|V: *(\S+).*", line):
            voice, line = (named[1] or named[2]) if in_body else None, line[named.end() :]
        in_body |= line.startswith("K:")
        is_field = re.match(r"[A-Za-z+]:(?![|:])", line)
        chords[voice] += 0 if is_field else len(re.findall('"[A-G]', line))
        lines.append((None if is_field and line[0] in "PQ" else voice, line))
    chosen = max(chords, key=chords.__getitem__, default=None)
    tune = _Tune()
    for number, (voice, line) in enumerate(lines, 1):
        try:
            if voice in (None, chosen):
                tune.read(line)
        except MilesError as error:
            raise MilesError(f"line {number}: {error}") from error
    return tune.finish()


def _share(length: str) -> float:
    """Of the unit note: "3", "/2", "3/2" or "//"."""
    count, slash, part = length.partition("/")
    return int(count or 1) / ((int(part) or 1) if part.isdecimal() else 2 ** len(slash + part))


class _Tune:
    def __init__(self) -> None:
        self._sheet = Sheet()
        self._heading = Heading(self._sheet)
        self._bar = WrittenBar(1)
        self._sections = [Section("")]
        self._in_body = self._is_tied = self._is_overlay = False
        self._beat = self._unit_beats = self._last_beats = 0.0
        self._stretches: list[float] = []
        """What a tuplet or a broken rhythm does to each of the coming notes."""
        self._signature: dict[str, int] = {}
        self._accidentals: dict[str, int] = {}

    def read(self, line: str) -> None:
        if re.match(r"[A-Za-z+]:(?![|:])", line):
            self._read_field(line[0], line[2:].strip())
        elif self._in_body:
            for token in _TOKEN.finditer(line):
                if not self._is_overlay or token.lastgroup == "barline":
                    self._take(token.lastgroup or "", token[token.lastgroup or 0])

    def _read_field(self, name: str, value: str) -> None:
        sheet, bar = self._sheet, self._bar
        if name == "T":
            sheet.title = sheet.title or value
        elif name == "C":
            sheet.composer = sheet.composer or value
        elif name == "R":
            sheet.style_words = value
        elif name == "M" and value.lower() not in ("", "none"):
            self._heading.read_fields(bar, f"Meter: {value.replace('(', '').replace(')', '')}")
        elif name == "Q":
            if re.search(r"\d", value):
                self._heading.read_fields(bar, f"Tempo: {value}")
            bar.words.append(value)
        elif name == "L":
            if not re.fullmatch(_LENGTH, value, re.ASCII):
                raise MilesError(f"the note length {value[:20]!r} should be written like 1/8")
            self._unit_beats = 4 * _share(value)
        elif name == "K":
            self._read_key(value)
        elif name == "P" and not self._in_body:
            self._heading.form = re.sub(r"(\d+)", r" x\1 ", value.replace(".", " "))
        elif name == "P" and value:
            self._sections.append(Section(value))

    def _read_key(self, value: str) -> None:
        self._in_body = True
        self._unit_beats = self._unit_beats or (0.25 if self._bar.beats < 3 else 0.5)
        if key := _KEY.match(value):
            mode = _MODE_FIFTHS.get((key[2] or "").lower(), 0)
            fifths = fifths_of(key[1]) + mode
            self._bar.key = Key(pitch_class(key[1]), mode < -1)
            self._signature = {letter: (fifths + 5 - fifths_of(letter)) // 7 for letter in LETTERS}
        for sign, letter in re.findall(r"(?<!\S)(\^\^?|__?|=)([A-Ga-g])", value):
            self._signature[letter.upper()] = _ACCIDENTALS[sign]
        if re.search(r"transpose|sound|instrument", value):
            self._sheet.guess(self._bar, "its transposition is not applied; --transpose moves it")

    def _take(self, kind: str, text: str) -> None:
        bar = self._bar
        if kind == "field":
            self._read_field(text[0], text[2:].strip())
        elif kind == "words":
            self._read_words(text.strip())
        elif kind == "letter" and text in "&-":
            self._is_overlay, self._is_tied = text == "&", text == "-"
        elif kind in ("sign", "letter"):
            self._read_sign(_SIGNS.get(text, text))
        elif kind == "barline":
            self._read_barline(text)
        elif kind == "ending":
            bar.ending = ending_numbers(text)
        elif kind == "tuplet":
            count, time, notes = (*text.split(":"), "", "")[:3]
            usual = 3 if int(count) in (2, 4, 8) or (int(count) in (5, 7, 9) and bar.meter[1] == 8) else 2
            self._stretches = [int(time or usual) / int(count)] * int(notes or count)
        elif kind == "broken":
            short = 0.5 ** len(text)
            self._dot_last_note(2 - short if text[0] == ">" else short)
            self._stretches[:1] = [(self._stretches or [1.0])[0] * (short if text[0] == ">" else 2 - short)]
        elif kind in ("note", "stack"):
            self._read_notes(text)
        elif kind == "rest":
            self._pass(_share(text[1:]))
            self._is_tied = False
        elif kind == "empty":
            for _ in range(int(text or 1) - 1):
                self._beat = bar.beats
                self._read_barline("|")
            self._beat = bar.beats
        elif kind == "unknown":
            self._sheet.guess(bar, f"the sign {text!r} is unknown, and is passed over")

    def _read_sign(self, words: str) -> None:
        if re.match("segno|(?:to )?coda|fine|D.[CS]", words):
            late = words == "coda" and self._beat > 0
            self._bar.read_words("to coda" if late else words.replace("al", " al "))

    def _read_words(self, text: str) -> None:
        """Quoted text is a chord, perhaps with an alternative after it, unless a sign says where it is printed."""
        bar, first = self._bar, re.sub(r"^\((.*)\)$", r"\1", text.partition(";")[0])
        # The Nottingham collection writes a sharp or flat bass note as "/f+" or "/b-".
        first = re.sub(r"(/[a-g])-$", r"\1b", re.sub(r"(/[a-g])\+$", r"\1#", first))
        chord = chord_or_none(first) if not first[:1].islower() else None
        if not chord and (chord := chord_or_none(re.sub(r" ?\([A-G].*", "", first)) if first[:1].isupper() else None):
            self._sheet.guess(bar, f"only {chord.symbol} is read of {text[:40]!r}")
        if chord:
            check_chord_count(len(bar.chords) + 1)
            if not bar.chords or bar.chords[-1].beat < round(self._beat, 6):
                bar.chords.append(Change(round(self._beat, 6), chord))
            else:
                self._sheet.guess(bar, f"the alternate chord {chord.symbol} is left out")
        elif re.match(r"[A-G](?![a-z]{3}|\.[CS]| [a-z])", text):
            raise MilesError(f"unknown chord {text[:40]!r}")
        else:
            bar.read_words(text.lstrip("^_<>@"))
            if re.fullmatch(r"[a-g][b#]?m?\d*", text):
                self._sheet.guess(bar, f"{text!r} is read as a bass note or a word, and not as a chord")

    def _pass(self, share: float) -> None:
        self._last_beats = share * self._unit_beats * (self._stretches.pop(0) if self._stretches else 1)
        self._beat += self._last_beats

    def _dot_last_note(self, factor: float) -> None:
        more, notes = self._last_beats * (factor - 1), self._bar.notes
        if notes and abs(notes[-1].end_beats - self._beat) < 1e-4 and notes[-1].length_beats + more > 0:
            notes[-1] = notes[-1].spanning(notes[-1].onset_beats, self._beat + more)
        self._beat, self._last_beats = max(self._beat + more, 0.0), 0.0

    def _read_notes(self, text: str) -> None:
        """Of notes struck together the highest is the melody, and the first gives the length."""
        inside, _, after = text.partition("]")
        pitches, notes = [], _NOTE.findall(inside)
        for sign, letter, octaves, _, _ in notes:
            if sign:
                self._accidentals[letter.upper()] = _ACCIDENTALS[sign]
            alter = self._accidentals.get(letter.upper(), self._signature.get(letter.upper(), 0))
            octave = 5 + letter.islower() + octaves.count("'") - octaves.count(",")
            pitches.append(12 * octave + LETTERS[letter.upper()] + alter)
        if notes:
            onset = round(self._beat, 6)
            self._pass(_share(notes[0][3]) * _share(after.rstrip("-")))
            self._bar.add_note(Note(onset, self._last_beats, max(pitches)), self._is_tied)
            self._is_tied = "-" in text

    def _read_barline(self, text: str) -> None:
        sheet, bar, filled = self._sheet, self._bar, round(self._beat, 4)
        if filled or bar.chords:
            if filled > bar.beats:
                sheet.guess(bar, f"it holds {filled:g} beats, of which {bar.beats:g} are played")
            bar.chords = [change for change in bar.chords if change.beat < bar.beats]
            bar.short_beats = filled if 0 < filled < bar.beats else None
            bar.number -= bar.short_beats is not None and not sheet.bars
            sheet.add(bar)
            self._sections[-1].bars.append(bar)
            self._bar = WrittenBar(bar.number + 1, bar.meter)
        with suppress(IndexError):
            last = sheet.bars[-1]
            last.closes |= text.startswith(":")
            last.double |= "||" in text
            last.final |= "|]" in text
        self._bar.opens |= text.rstrip("0123456789,-").endswith(":")
        self._bar.ending = ending_numbers(text) or self._bar.ending
        self._beat, self._accidentals, self._is_overlay = 0.0, {}, False

    def finish(self) -> Sheet:
        self._read_barline("|")
        if self._sheet.bars:
            last = self._sheet.bars[-1]
            last.jump, last.fine = last.jump or self._bar.jump, last.fine or self._bar.fine
        # In ABC a repeat with no opening sign goes back to the end of the last one.
        bars = self._sheet.bars
        signs = [index for index, bar in enumerate(bars) if bar.opens or bar.closes or bar.ending]
        for before, after in pairwise(signs):
            bars[before + 1].opens |= (
                bars[before].closes and bars[after].closes and not (bars[after].opens or bars[after].ending)
            )
        arrange(self._sheet, self._sections, self._heading.form)
        return self._sheet
