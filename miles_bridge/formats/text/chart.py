"""A typed chart, such as "| Dm7 G7 | Cmaj7 | % |" under a few lines of title, tempo, meter and feel."""

from __future__ import annotations

import re

from miles_bridge.errors import MilesError
from miles_bridge.formats.style_words import is_only_style, names_a_style
from miles_bridge.formats.text.bars import BARLINE, BarLines
from miles_bridge.music.chords.grammar import chord_or_none, plain_signs
from miles_bridge.music.chords.key import parse_key
from miles_bridge.music.form.marks import Sheet, WrittenBar, checked_meter

MAX_TEXT_LENGTH = 100_000

_FIELD = re.compile(
    r"(title|song|tune|composer|by|tempo|bpm|meter|metre|time(?: signature)?|feel|style|groove|key)\s*[:=]\s*(.*)",
    re.IGNORECASE | re.ASCII,
)
_FIELD_BREAK = re.compile(r"[,;|\t ]\s*(?=(?:composer|tempo|bpm|meter|metre|time|feel|style|key) ?[:=])", re.IGNORECASE)
_BARE_FIELD = re.compile(
    r"(tempo|bpm|meter|metre|time|key)(?: of)? (\d.*|[A-G][b#]? ?(?:m|-|major|minor)?)", re.I | re.A
)
_TEMPO = re.compile(r"(?:[♩q] ?= ?)?(?<![\d/])(\d{1,4}(?:[.,]\d+)?)(?!/?\d|th) ?(?:bpm)?", re.IGNORECASE)
_METER = re.compile(r"(\d{1,2}) ?/ ?(\d{1,2})")
_TABLE_RULE = re.compile(r"(?=.*---)[-|: ]+")
_SECTION = re.compile(
    r"[\[(*]?((?:[A-H]\d?'*|intro|verse|chorus|bridge|head|solos?|outro|ending|tag|coda|interlude)(?: \d)?)[\])]?:?",
    re.IGNORECASE,
)


def read_text_chart(text: str) -> Sheet:
    if len(text) > MAX_TEXT_LENGTH:
        raise MilesError(f"it has no iReal Pro link, and is over a typed chart's limit of {MAX_TEXT_LENGTH} characters")
    if not BARLINE.search(text):
        text = "\n".join(
            "|".join(["", *words, ""]) if (words := line.split()) and all(map(chord_or_none, words)) else line
            for line in text.splitlines()
        )
    sheet = Sheet()
    bars = BarLines(sheet)
    for number, line in enumerate(text.splitlines(), 1):
        try:
            _read_line(sheet, bars, " ".join(line.replace("\ufeff", "").replace("\u200b", "").split()))
        except MilesError as error:
            raise MilesError(f"line {number}: {error}") from error
    bars.finish()
    return sheet


def _read_line(sheet: Sheet, bars: BarLines, line: str) -> None:
    if line.startswith(("#", "//", ";")) or _TABLE_RULE.fullmatch(line):
        return
    if not (re.search(r"[\w%𝄋𝄌]", line) or BARLINE.search(line)):
        return
    if _FIELD.match(line):
        for part in _FIELD_BREAK.split(line):
            if field := _FIELD.match(part):
                _read_field(sheet, bars.coming, field[1].lower(), field[2].strip(" ,;|"))
    elif BARLINE.search(line):
        bars.read(line)
    elif field := _BARE_FIELD.fullmatch(line):
        _read_field(sheet, bars.coming, field[1].lower(), field[2])
    elif section := _SECTION.fullmatch(line) or re.fullmatch(r"\[([^\[\]]+)\]:?", line):
        bars.mark_section(section[1])
    elif not bars.read_direction(line) and not _read_facts(bars.coming, line):
        _read_other_line(sheet, bars.coming, line)


def _read_field(sheet: Sheet, bar: WrittenBar, name: str, value: str) -> None:
    if not value:
        return
    if name in ("title", "song", "tune"):
        sheet.title = value
    elif name in ("composer", "by"):
        sheet.composer = value
    elif name == "key":
        bar.key = parse_key(value)
    elif name in ("tempo", "bpm"):
        if tempo := _TEMPO.search(value):
            bar.tempo_bpm = float(tempo[1].replace(",", "."))
        elif not is_only_style(value):
            raise MilesError(f"the tempo {value[:40]!r} is not a number of beats a minute")
        bar.words.append(value)
    elif name in ("feel", "style", "groove"):
        if not names_a_style(value):
            sheet.guess(bar, f"the feel {value[:40]!r} is unknown, so it swings")
        bar.words.insert(0, value)
    elif meter := _METER.fullmatch("4/4" if value.upper() == "C" else value):
        bar.meter = checked_meter(int(meter[1]), int(meter[2]))
    else:
        raise MilesError(f"the meter {value[:40]!r} should be written like 3/4")


def _read_facts(bar: WrittenBar, line: str) -> bool:
    """A line of nothing but meter, tempo and feel, such as "Medium Swing, 3/4, 140 bpm"."""
    meter = _METER.search(line)
    rest = _METER.sub(" ", line, count=1)
    tempo = _TEMPO.search(rest)
    rest = _TEMPO.sub(" ", rest, count=1)
    tempo_bpm = float(tempo[1].replace(",", ".")) if tempo else None
    if not is_only_style(rest) or (tempo_bpm is not None and not 30 <= tempo_bpm <= 400):
        return False
    bar.meter = checked_meter(int(meter[1]), int(meter[2])) if meter else bar.meter
    bar.tempo_bpm = tempo_bpm or bar.tempo_bpm
    bar.words.append(line)
    return True


def _read_other_line(sheet: Sheet, bar: WrittenBar, line: str) -> None:
    words = plain_signs(line).split()
    chords = [word for word in words if chord_or_none(word) or word == "%"]
    if len(chords) == len(words) or (sheet.bars and 2 * len(chords) > len(words)):
        raise MilesError(f"the chords {line[:40]!r} need bar lines, as in '| Dm7 G7 | Cmaj7 |'")
    if sheet.bars:
        sheet.guess(bar, f"the line {line[:40]!r} has no bar lines, so it is passed over")
    elif not sheet.title:
        sheet.title = line
    elif line.lower().startswith("by "):
        sheet.composer = line[3:]
    else:
        bar.read_words(line)
