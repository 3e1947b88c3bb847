"""The lines of a typed chart that give facts: "Key: Bb", "TimeSig = 3 4" or "Bossa, 3/4, 120 bpm"."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress

from miles_bridge.errors import MilesError
from miles_bridge.formats.style_words import is_only_style, names_a_style
from miles_bridge.formats.text.spelling import Spelling
from miles_bridge.music.chart import Key
from miles_bridge.music.chords.grammar import plain_signs
from miles_bridge.music.chords.key import parse_key
from miles_bridge.music.form.marks import Sheet, WrittenBar, checked_meter

_FIELDS = {
    "title": "title|song|tune|name|songtitle|songname|titulo|titre|titel|titolo",
    "composer": "compos(?:er|edby|itor|iteur)s?|(?:music|written)?by|music|artist|author|komponist",
    "key": "(?:db|concert)?key(?:sig(?:nature)?)?|to[mn]|tono|tonart|tonali(?:ty|te|ta|dad|dade)",
    "tempo": "tempo|bpm|speed|andamento",
    "meter": "met(?:er|re)|time|(?:time)?sig(?:nature)?|ts|takt(?:art)?|compass?o?|mesure|beatsper(?:bar|measure)",
    "feel": "feel|style|groove|rhythm|genre|stil|estilo|ritmo",
    "form": "(?:song)?(?:forma?|forme|structure|order)|roadmap|arrangement|sequence|ablauf",
    "bars": "bars|measures",
    "shift": "capo|transpose",
    "credit": "year|date|lyric(?:s|ist)(?:by)?|words(?:by)?|source|album|copyright|arranger|subtitle|tags|url|duration",
}
_FIELD = re.compile(r"([^\W\d][\w .-]{0,23}?) ?[:=] ?(.*)")
_FIELD_BREAK = re.compile(
    r"[,;| ] ?(?=(?:composer|tempo|bpm|meter|metre|time ?(?:sig\w*)?|feel|style|key|form|capo) ?[:=])", re.IGNORECASE
)
_BARE_FIELD = re.compile(
    r"(tempo|bpm|meter|metre|time ?sig\w*\.?|time|key|capo|form)(?: of| on| -)? "
    r"(\d.*|[A-G][b#♭♯]? ?(?:m|-|maj|min|major|minor)?|(?-i:[A-D]{3,8}))",
    re.IGNORECASE,
)
_NAMED_KEY = re.compile(r"(?:in )?([A-G][b#♭♯]? (?:major|minor))|[Ii]n ([A-G][b#♭♯]?m?)")
_PIECES = re.compile(r"[,;|()\[\]·•](?!\d\d?\b(?!/))| [-–—] ")
_NOTE_VALUE = re.compile(
    r"""(?P<dotted>dotted[ -])?
    (?:(?P<half>\bhalf(?:[ -]?notes?|(?=\ ?=))|\bminims?|𝅗𝅥|\bh(?=\.?\ ?=))
    |(?P<quarter>\bquarter(?:[ -]?notes?)?|\bcrotchets?|♩|𝅘𝅥|\bq(?=\.?\ ?=))
    |(?P<eighth>\b(?:eighth|8th)(?:[ -]?note)?(?=\ ?=)|\bquavers?|♪|\be(?=\.?\ ?=))
    |(?P<whole>\bwhole(?:[ -]?notes?|(?=\ ?=))|𝅝)
    |\b(?P<count>[13])/(?P<unit>[1248])(?=\ ?=))(?P<dot>\ ?\.)?""",
    re.VERBOSE | re.IGNORECASE,
)
_VALUE_BEATS = {"whole": 4.0, "half": 2.0, "quarter": 1.0, "eighth": 0.5}
_TEMPO = re.compile(r"(?:\b(?:ca?\.|mm) ?)?(?<![\d/])(\d{1,4}(?:[.,]\d+)?)(?!/?\d|th) ?(?:bpm)?", re.IGNORECASE)
_METER = re.compile(r"(?<![\d/])(\d{1,2}(?:\+\d{1,2}){0,8}) ?[/⁄] ?(\d{1,2})(?![\d/])(?: time)?", re.IGNORECASE)
_METER_NAMES = {"c|common(?: time)?|𝄴": "4/4", r"c\||¢|₵|𝄵|cut(?: time)?|alla breve": "2/2", "waltz(?: time)?": "3/4"}
_COUNTS = {"three": "3", "five": "5", "seven": "7"}


def field_in(line: str) -> tuple[str, str] | None:
    """What a line such as "Time signature: 3/4" gives, and its value."""
    field = _FIELD.fullmatch(line) or _BARE_FIELD.fullmatch(line)
    name = re.sub("[^a-z]", "", unicodedata.normalize("NFKD", field[1]).lower()) if field else ""
    kind = next((kind for kind, names in _FIELDS.items() if re.fullmatch(names, name)), None)
    if not field or not kind or re.search(r"\d", field[1]) or (kind in ("bars", "credit") and "|" in line):
        return None
    return kind, field[2]


class Heading:
    """Facts hold from the bar that follows them."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.form = ""
        self.bar_count: int | None = None
        self.has_meter = False

    def read_fields(self, bar: WrittenBar, line: str) -> None:
        for part in _FIELD_BREAK.split(line):
            if (field := field_in(part)) and (value := field[1] if field[1] == "C|" else field[1].strip(' ,;|"')):
                self._read_field(bar, field[0], value)

    def read_facts(self, bar: WrittenBar, line: str) -> str:
        """Take meter, tempo, key and feel from a line such as "My Tune (waltz, 3/4)", and return what is left."""
        pieces = [piece.strip() for piece in _PIECES.split(line) if piece.strip()]
        rest = [piece for piece in pieces if not self._read_fact(bar, piece)]
        return line if rest == pieces else ", ".join(rest)

    def _read_fact(self, bar: WrittenBar, text: str) -> bool:
        if field_in(text):
            self.read_fields(bar, text)
            return True
        if re.fullmatch(r"(?=.*A.*[AB])A[A-D'’1-4]{2,11}", text) and "B" in text:
            self.form = text
            return True
        if key := _NAMED_KEY.fullmatch(text):
            bar.key = parse_key(key[1] or key[2])
            return True
        if named := re.fullmatch(r"(?i)in ([357]|three|five|seven)|((?:cut|common|waltz) time)", text):
            self._read_meter(bar, named[2] or _COUNTS.get(named[1].lower(), named[1]))
            return True
        rest = _NOTE_VALUE.sub(" ", text.replace("¾", "3/4"), count=1)
        meter = _METER.search(rest)
        rest = _METER.sub(" ", rest, count=1)
        tempo_bpm = _tempo_bpm(text)
        if not is_only_style(_TEMPO.sub(" ", rest, count=1)) or not 30 <= (tempo_bpm or 30) <= 400:
            return False
        if meter:
            self._read_meter(bar, meter[0])
        bar.tempo_bpm = tempo_bpm or bar.tempo_bpm
        bar.words.append(text)
        return True

    def _read_field(self, bar: WrittenBar, kind: str, value: str) -> None:
        sheet = self._sheet
        if kind == "title":
            sheet.title = value
        elif kind == "composer":
            sheet.composer = sheet.composer or value
        elif kind == "form":
            self.form = value
        elif kind == "bars":
            self.bar_count = int(value) if re.fullmatch("[0-9]{1,4}", value) else None
        elif kind == "shift":
            self._read_shift(bar, value)
        elif kind == "key":
            first, *others = _PIECES.split(value.replace("/", ","))
            bar.key = _key(first)
            if rest := self.read_facts(bar, ", ".join(others)):
                sheet.guess(bar, f"the words {rest[:40]!r} after the key are passed over")
        elif kind == "meter":
            self._read_meter(bar, value)
        elif kind in ("tempo", "feel"):
            self._read_pace(bar, kind, value)

    def _read_pace(self, bar: WrittenBar, kind: str, value: str) -> None:
        """A tempo or a feel, each of which may hold the other and a meter."""
        tempo_bpm = _tempo_bpm(value)
        if meter := _METER.search(_NOTE_VALUE.sub(" ", value)):
            self._read_meter(bar, meter[0])
        if kind == "tempo" and tempo_bpm is None and not (meter or is_only_style(value)):
            raise MilesError(f"the tempo {value[:40]!r} is not a number of beats a minute")
        if kind == "tempo" or re.search("(?i)bpm|=", value):
            bar.tempo_bpm = tempo_bpm or bar.tempo_bpm
        if kind == "feel" and not names_a_style(value):
            self._sheet.guess(bar, f"the feel {value[:40]!r} is unknown, so the chords decide")
        bar.words.insert(0 if kind == "feel" else len(bar.words), value)

    def _read_shift(self, bar: WrittenBar, value: str) -> None:
        number = re.search(r"[-+]?\d{1,2}", plain_signs(value))
        if number is None and not re.match("(?i)no|-", value):
            raise MilesError(f"the capo or transposition {value[:40]!r} is not a number of semitones")
        if number and int(number[0]):
            self._sheet.semitones += int(number[0])
            self._sheet.guess(bar, f"its capo or transposition moves the whole chart by {int(number[0]):+} semitones")

    def _read_meter(self, bar: WrittenBar, value: str) -> None:
        text = next((m for name, m in _METER_NAMES.items() if re.fullmatch(name, value.lower())), plain_signs(value))
        if re.fullmatch(r"\d{1,2}:[0-5]\d", text):
            self._sheet.guess(bar, f"the time {text} is read as a length, not a meter")
            return
        meters = _METER.findall(text) or re.findall(r"^\(?(\d{1,2})(?:[ ,:x-]+(\d{1,2}))?\)?$", text)
        if not meters:
            raise MilesError(f"the meter {value[:40]!r} should be written like 3/4")
        bar.meter = checked_meter(sum(map(int, meters[0][0].split("+"))), int(meters[0][1] or 4))
        self.has_meter = True
        if meters[1:]:
            self._sheet.guess(bar, f"the first of the meters {value[:40]!r} is used; write a change inside its bar")
        bar.words += [value] * names_a_style(value)


def _tempo_bpm(text: str) -> float | None:
    """In quarter notes, whatever note the text counts."""
    number = _TEMPO.search(_METER.sub(" ", _NOTE_VALUE.sub(" ", text.replace("¾", " "))))
    if number is None:
        return None
    beats = 1.0
    if value := _NOTE_VALUE.search(text):
        named = next((length for name, length in _VALUE_BEATS.items() if value[name]), None)
        beats = (named or 4 * int(value["count"]) / int(value["unit"])) * (
            1.5 if value["dotted"] or value["dot"] else 1
        )
    return float(number[1].replace(",", ".")) * beats


def _key(text: str) -> Key:
    """A mode counts as major or minor, by its third. The name may be German or Latin."""
    name = re.sub(r"(?i) (?:dorian|aeolian|phrygian|locrian|m[ei]nore?|mineur)\b.*", "m", plain_signs(text))
    name = re.sub(r"(?i) (?:(?:mixo)?lydian|ionian|blues|concert|ma[iy]or|maggiore|majeur)\b.*", "", name)
    with suppress(MilesError):
        return parse_key(name)
    joined = name.replace(" ", "").capitalize()
    chord = Spelling([joined]).chord(joined) if name[:1].upper() not in "IV" else None
    if chord is None or chord.root is None:
        return parse_key(text)
    return Key(chord.root, chord.quality == "minor")
