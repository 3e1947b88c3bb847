"""One iReal Pro song as a written sheet. Its notation is a row of cells, each with at most one chord."""

from __future__ import annotations

import re
from contextlib import suppress

from miles_bridge.errors import MilesError
from miles_bridge.formats.ireal.link import Song
from miles_bridge.formats.style_words import is_only_style, names_a_style
from miles_bridge.music.chart import Change
from miles_bridge.music.chords.chord import NO_CHORD, Chord
from miles_bridge.music.chords.grammar import chord_or_none, parse_chord, split_symbol
from miles_bridge.music.chords.key import parse_key
from miles_bridge.music.form.marks import Sheet, WrittenBar, cell_beats, checked_meter
from miles_bridge.music.transpose import shortest_way

MAX_SONG_LENGTH = 50_000

_TOKEN = re.compile(
    r"""<(?:\*-?\d\d?)?(?P<words>(?:[^>]|>(?=[^<>|\[\]{}]{0,80}>)){0,400}+)>
    |(?P<barline>[|\[\]{}Z])
    |(?P<chord>[A-GW](?:sus|alt|add|maj|min|dim|aug|[-+^hom\#b\d]|\*[^*|,\[\]{}]+\*)*(?:/9)?(?:/[A-G][b\#]?)?)
    |\((?P<alternate>[^()|]*)\)
    |\*(?P<section>[A-Za-z])
    |T(?P<meter>\d\d)
    |N(?P<ending>\d)
    |(?P<sign>[SQxrnp ])
    |(?P<layout>[,YUfsl\t]+)
    |(?P<unknown>[H-PRTVX][^\s,|\]}Z]*|.)""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_SECTIONS = {"i": "Intro", "v": "Verse", "V": "Verse"}
_JUMP_REACH_BARS = 4


def read_song(song: Song) -> Sheet:
    if len(song.music) + sum(len(page.music) for page in song.pages[1:]) > MAX_SONG_LENGTH:
        raise MilesError(f"{song.title[:80]!r} is over the limit of {MAX_SONG_LENGTH} characters")
    names = song.composer.split()
    composer = " ".join(reversed(names)) if len(names) == 2 else song.composer
    # The groove, such as "Jazz-Bossa Nova", is what the app plays; its first word only names a menu.
    sheet = Sheet(song.title, composer, song.groove.partition("-")[2] or song.style)
    try:
        _Cells(sheet).read(song.cells())
    except MilesError as error:
        raise MilesError(f"{song.title[:80]!r}, bar {len(sheet.bars) + 1}: {error}") from error
    _move_jumps_to_barlines(sheet.bars)
    _move_stray_fine(sheet)
    if sheet.bars:
        _add_key_and_tempo(sheet, song)
        if not (names_a_style(sheet.style_words) or is_only_style(sheet.style_words)):
            sheet.guess(sheet.bars[0], f"the style {sheet.style_words[:40]!r} is unknown, so the chords decide")
        if song.pages:
            sheet.guess(sheet.bars[0], f"its pages are joined; --song {song.pages[0].title!r} opens one alone")
    return sheet


def _add_key_and_tempo(sheet: Sheet, song: Song) -> None:
    first = sheet.bars[0]
    if tempo := re.match(r"\d{1,4}", song.tempo):
        first.tempo_bpm = float(tempo[0]) or None
    with suppress(MilesError):
        first.key = key = parse_key(song.key)
        if re.fullmatch(r"\d\d?", song.playing_key):
            sheet.semitones = shortest_way(int(song.playing_key) - key.tonic - 3 * key.minor)
    if sheet.semitones:
        sheet.guess(first, f"it is written in {song.key}, and moved to the key that was picked in iReal Pro")


def _move_jumps_to_barlines(bars: list[WrittenBar]) -> None:
    """The words of a jump or Fine stand wherever they fit; they take effect where the section closes."""
    for index, bar in enumerate(bars):
        near = bars[index : index + _JUMP_REACH_BARS]
        if (bar.jump or bar.fine) and (closing := next((later for later in near if later.ends_section), None)):
            jump, fine, bar.jump, bar.fine = bar.jump, bar.fine, None, False
            closing.jump, closing.fine = closing.jump or jump, closing.fine or fine


def _move_stray_fine(sheet: Sheet) -> None:
    """Text can be shifted up the page. A Fine in the section that jumps back to it belongs to the one before."""
    bars = sheet.bars
    for index, bar in enumerate(bars):
        if bar.fine and bar.jump and bar.jump.until == "fine":
            earlier = range(index - 1, -1, -1)
            end = next((i for i in earlier if bars[i + 1].section), None)
            if (end := next((i for i in earlier if bars[i].ends_section), None) if end is None else end) is not None:
                bar.fine, bars[end].fine = False, True
                sheet.guess(bars[end], "the Fine is taken to close this bar")


class _Cells:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._bar = WrittenBar(1)
        self._cells: list[Chord | None] = []
        self._is_ruled = False
        """Whether a plain or opening barline began this bar. Blank cells after a closing one are only padding."""
        self._straddles = False
        self._for_next_bar: list[tuple[str, str]] = []
        """Marks that were put in the last cell of a bar, against the barline."""
        self._last_chord = NO_CHORD
        self._with_alternates: dict[int, None] = {}

    def read(self, text: str) -> None:
        for token in _TOKEN.finditer(text):
            kind = token.lastgroup or ""
            self._take(kind, token[kind])
        self._close("")
        if self._sheet.bars and self._with_alternates:
            numbers = ", ".join(map(str, self._with_alternates))
            self._sheet.guesses.append(f"Bar {numbers}: the small alternate chords are left out.")

    def _take(self, kind: str, text: str) -> None:
        bar = self._bar
        if kind == "barline":
            self._close(text)
        elif kind == "chord":
            self._last_chord = self._chord(text)
            self._cells.append(self._last_chord)
        elif kind == "sign":
            self._sign(text)
        elif kind == "words":
            bar.read_words(text)
        elif kind in ("section", "meter", "ending") and (any(self._cells) or bar.copies):
            self._for_next_bar.append((kind, text))
        elif kind == "section":
            bar.section = _SECTIONS.get(text, text)
        elif kind == "meter":
            bar.meter = (12, 8) if text == "12" else checked_meter(int(text[0]), int(text[1]))
        elif kind == "ending":
            bar.ending = (int(text),) if text != "0" else ()
        elif kind == "alternate":
            self._with_alternates[bar.number] = None
        elif kind == "unknown":
            if text[0].isupper() or text[0].isdigit() or (text.isalnum() and self._cells and self._cells[-1]):
                raise MilesError(f"unknown chord or sign {text[:20]!r}")
            self._sheet.guess(bar, f"the sign {text!r} is unknown, and is passed over")

    def _chord(self, text: str) -> Chord:
        """W is an invisible root: the chord before goes on, perhaps over a new bass."""
        if text[0] != "W":
            return self._written_chord(text)
        held = split_symbol(self._last_chord.symbol)
        bass = text.partition("/")[2]
        if not bass:
            return self._last_chord
        return parse_chord(f"{held[0]}{held[1]}/{bass}" if held else f"{bass}(no3no5)")

    def _written_chord(self, text: str) -> Chord:
        """Between stars stands a quality of the writer's own, where people also put words, as in "A*m7 - Vamp*"."""
        if "*" not in text or chord_or_none(text.replace("*", "").strip()):
            return parse_chord(text.replace("*", "").strip())
        start, own, end = text.split("*", 2)
        words = own.split()[:20]
        for count in range(len(words), -1, -1):
            if chord := chord_or_none(start + " ".join(words[:count]).removesuffix(" -") + end):
                self._sheet.guess(self._bar, f"{start + own!r:.60} is read as {chord.symbol}")
                return chord
        return parse_chord(text)

    def _sign(self, sign: str) -> None:
        bar = self._bar
        if sign == "S":
            bar.segno = True
        elif sign == "Q":
            begun = any(self._cells) or bar.copies > 0
            bar.coda, bar.to_coda = bar.coda or not begun, bar.to_coda or begun
        elif sign in "xr":
            bar.copies = 1 if sign == "x" else 2
        elif sign == "n":
            self._cells.append(NO_CHORD)
        elif sign == "p":
            self._cells.append(None if any(self._cells) else self._last_chord)
        else:
            self._cells.append(None)

    def _close(self, barline: str) -> None:
        bars, bar = self._sheet.bars, self._bar
        is_held = self._is_ruled and bool(self._cells) and bool(bars) and barline in ("|", "]", "}", "Z")
        is_written = any(self._cells) or bar.copies > 0
        # A two-bar repeat sign straddles a barline: both of its bars are added at once, and the blank one is skipped.
        if is_written or (is_held and not self._straddles):
            self._add(bar)
            if bar.copies == 2:
                self._bar.copies, self._cells = 2, []
                self._add(self._bar)
        elif bars:
            self._hand_back(bar, bars[-1])
        if bars and barline in ("]", "}", "Z", "[") and (self._is_ruled or barline == "}" or self._bar is not bar):
            bars[-1].double = True
            bars[-1].final |= barline == "Z"
            bars[-1].closes |= barline == "}"
        self._bar.opens |= barline == "{"
        self._is_ruled = barline in ("|", "[", "{")
        self._straddles = is_written and bar.copies == 2
        self._cells = []
        while self._for_next_bar:
            self._take(*self._for_next_bar.pop())

    def _add(self, bar: WrittenBar) -> None:
        first = next((place for place, chord in enumerate(self._cells) if chord), 0)
        cells = self._cells[first:]
        chords = {place: chord for place, chord in enumerate(cells) if chord}
        bar.chords = list(map(Change, cell_beats(list(chords), len(cells), bar.meter), chords.values()))
        self._sheet.add(bar)
        self._bar = WrittenBar(bar.number + 1, bar.meter)

    def _hand_back(self, padding: WrittenBar, last: WrittenBar) -> None:
        """Words in the blank cells after a bar close that bar; signs there open the next."""
        last.jump, last.fine = last.jump or padding.jump, last.fine or padding.fine
        padding.jump, padding.fine = None, False
        if not padding.opens:
            last.times, padding.times = last.times or padding.times, 0
        if self._straddles:
            last.to_coda, padding.coda = last.to_coda or padding.coda, False
