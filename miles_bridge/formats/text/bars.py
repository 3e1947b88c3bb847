"""The lines of a typed chart that hold bars."""

from __future__ import annotations

import re

from miles_bridge.errors import MilesError
from miles_bridge.music.chart import Change
from miles_bridge.music.chords.chord import NO_CHORD, Chord
from miles_bridge.music.chords.grammar import chord_or_none, parse_chord, plain_signs
from miles_bridge.music.form.marks import Sheet, WrittenBar, cell_beats, checked_meter, ending_numbers

MAX_BAR_LENGTH = 400
BARLINE = re.compile(r"((?:: ?)?[|│¦｜‖]+\]?(?: ?:(?! ?[|│¦｜‖]))?|𝄆|𝄇)")

_LABEL = re.compile(
    r"""\[([A-Za-z][^\[\]|]{0,23})\]:?
    |((?![A-G][b\#]?[679]:)[A-Za-z][\w']{0,23}(?:\ \d)?):(?!\ ?\|+$)
    |([A-D][1-4]?'*)\ (?=\|+:)
    |((?i:intro|bridge|outro|tag|solos))\ ?(?=\|)""",
    re.VERBOSE,
)
_MARK = re.compile(
    r"""\s*(?:(?P<meter>\(?\d{1,2}/\d{1,2}\)?)
    |(?P<ending>\[\d[\d.,-]*\]?|N\d|\(\d[\d.,-]*\)|\d(?:[\d.,-]*[.)]|[\d,-]*(?=\ (?![x×]|times)))(?:\ \d\.)*)
    |\[(?P<section>[^\[\]]{1,24})\])""",
    re.VERBOSE | re.ASCII,
)
_DIRECTION = re.compile(
    r"""["“”<](?P<quoted>[^"“”<>]*)["“”>]
    |(?<!\S)\(?(?P<plain>
        (?:D\.\ ?[CS]\.?|D[CS](?=\ al\ )|da\ capo|dal\ segno)(?:\ al\ (?:fine|coda|\d\w\w\ end(?:ing|\.)?))?
        |(?:to\ )?coda|fine|segno|[x×]\ ?\d+|\d+\ ?(?:[x×]|times)|𝄋|𝄌
    )\)?(?!\S)""",
    re.VERBOSE | re.IGNORECASE,
)
_ROW_LETTER = re.compile(r"([A-D][1-4]?'*) ?(?=(?:(?:\|+[^|]+){4}){1,2}\|+$)")
_COMMENT = re.compile(r"(?<=[|:]) (?:#(?!\d)|;).*| (?:#(?!\d)|;)[^|]{0,400}+$")
_WORD = re.compile(r"(?:no chord|n\. c\.?)|(?:[^\s(]|\([^()]*\)?)+", re.IGNORECASE)
_COPIES = {"%": 1, "x": 1, "𝄎": 1, "./.": 1, "%%": 2, "𝄏": 2}
_HOLDS = re.compile(r"[/.\-_]+")
_GOES_ON = re.compile(r"\(?[b#]\d|/[A-Ga-g]|\((?![A-G])")


class BarLines:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.coming = WrittenBar(1)
        """The next bar, on which marks collect until its chords arrive."""
        self._symbols: list[tuple[WrittenBar, str]] = []
        self._straddles = self._has_sections = False

    def read(self, line: str) -> None:
        """A count such as "x2" after a line that has no repeat sign repeats the line."""
        pieces = BARLINE.split(self._after_label(_COMMENT.sub("", line)))
        first = self.coming
        for place in range(0, len(pieces), 2):
            after_close = place > 0 and pieces[place - 1].startswith((":", "𝄇"))
            is_inner = 0 < place < len(pieces) - 1 and not after_close and not pieces[place + 1].endswith((":", "𝄆"))
            try:
                self._read_bar(pieces[place], is_inner)
            except MilesError as error:
                raise MilesError(f"bar {self.coming.number}: {error}") from error
            if place + 1 < len(pieces):
                self._read_barline(pieces[place + 1])
        if first is not self.coming and _DIRECTION.fullmatch(pieces[-1].strip()):
            last = self._sheet.bars[-1]
            if last.times and not last.closes:
                first.opens = last.closes = True

    def _after_label(self, line: str) -> str:
        """Take a section's name from the front of a line: "[A]", "Bridge:", or a bare one before a repeat or 4 bars."""
        label = _LABEL.match(line)
        lettered = line.startswith(("A", "B")) or self._has_sections
        if not label and lettered and (label := _ROW_LETTER.match(line)):
            self._sheet.guess(self.coming, f"the {label[1]} before the bar line is read as a rehearsal mark")
        name = label[label.lastindex or 0].strip() if label else ""
        if not label or not name or (not label[1] and len(name) > 2 and chord_or_none(name.split()[0])):
            return line
        self.mark_section(name)
        return line[label.end() :]

    def mark_section(self, name: str) -> None:
        self._has_sections = True
        self.coming.section = name[0].upper() + name[1:].lower()
        self.coming.coda |= name.lower() == "coda"

    def read_direction(self, text: str) -> bool:
        """Words outside any bar: a segno or coda sign opens the next bar, and the rest close the last."""
        if not _DIRECTION.fullmatch(text) or text[0] in '"“”':
            return False
        self._between_bars(text)
        return True

    def finish(self) -> None:
        """In a chart typed all in capitals, DM7 could be either chord."""
        letters = "".join(symbol[1:] for _, symbol in self._symbols)
        if re.search("MAJ|[A-G]B(?![A-Z])|DIM|SUS|ALT", " ".join(s for _, s in self._symbols)) and letters.isupper():
            for bar, symbol in self._symbols:
                if re.match(r"[A-G][B#]?M(?![AI])", symbol):
                    raise MilesError(
                        f"bar {bar.number}: among capitals, {symbol} may be major or minor; write m or maj"
                    )

    def _between_bars(self, words: str) -> None:
        opening = re.fullmatch(r"\W*(?:coda|segno)\W*|𝄋|𝄌", words, re.IGNORECASE)
        (self.coming if opening or not self._sheet.bars else self._sheet.bars[-1]).read_words(words)

    def _read_barline(self, barline: str) -> None:
        if self._sheet.bars:
            last = self._sheet.bars[-1]
            last.closes |= barline.startswith((":", "𝄇"))
            last.double |= len(barline.strip(": ")) > 1 or "‖" in barline
        self.coming.opens |= barline.endswith((":", "𝄆"))

    def _read_bar(self, text: str, is_inner: bool) -> None:
        if len(text) > MAX_BAR_LENGTH:
            raise MilesError(f"it is over the limit of {MAX_BAR_LENGTH} characters")
        bar = self.coming
        directions = [
            (match[match.lastgroup or 0], not _MARK.sub("", text[: match.start()]).strip())
            for match in _DIRECTION.finditer(text)
        ]
        symbols = _symbols(self._read_marks(plain_signs(_DIRECTION.sub(" ", text))))
        straddled, self._straddles = self._straddles, False
        if straddled and symbols in ([], ["%%"]) and (symbols or is_inner):
            symbols, is_inner = [], False
        if not symbols and (directions or not is_inner or text.strip()):
            for words, _ in directions:
                self._between_bars(words)
            return
        for words, is_leading in directions:
            bar.read_words("to coda" if words.lower() in ("coda", "𝄌") and not is_leading else words)
        if not symbols:
            self._sheet.guess(bar, "it is empty, so the chord before goes on")
        elif len(symbols) == 1 and symbols[0].lower() in _COPIES:
            bar.copies = _COPIES[symbols[0].lower()]
        else:
            bar.chords = self._changes(bar, symbols)
        self._add()
        if bar.copies == 2:
            self.coming.copies, self._straddles = 2, True
            self._add()

    def _add(self) -> None:
        self._sheet.add(self.coming)
        self.coming = WrittenBar(self.coming.number + 1, self.coming.meter)

    def _read_marks(self, text: str) -> str:
        """Take a meter, ending or section from the front of a bar, and return the rest."""
        while mark := _MARK.match(text):
            if mark["meter"]:
                self.coming.meter = checked_meter(*map(int, mark["meter"].strip("()").split("/")))
            elif mark["ending"]:
                self.coming.ending = ending_numbers(mark["ending"])
            else:
                self.mark_section(mark["section"])
            text = text[mark.end() :]
        return text

    def _changes(self, bar: WrittenBar, symbols: list[str]) -> list[Change]:
        chords: dict[int, Chord] = {}
        for cell, symbol in enumerate(symbols):
            if symbol != "/":
                chords[cell] = _chord(symbol)
                self._symbols += [(bar, symbol)] * (chords[cell] != NO_CHORD)
        beats = cell_beats(list(chords), len(symbols), bar.meter)
        if any(abs(beat - cell * bar.beats / len(symbols)) > 1e-6 for cell, beat in zip(chords, beats, strict=True)):
            places = " and ".join(f"{beat + 1:g}" for beat in beats)
            self._sheet.guess(
                bar, f"its chords are put on beats {places}; a slash for each further beat says otherwise"
            )
        return list(map(Change, beats, chords.values()))


def _chord(symbol: str) -> Chord:
    """Brackets round a whole chord mark it as optional; it is played."""
    return parse_chord(symbol[1:-1] if symbol.startswith("(") and symbol.endswith(")") else symbol)


def _symbols(text: str) -> list[str]:
    """One entry a cell, with "/" where a chord is held. A chord may have spaces in it: "C maj7", "G7 (b9)"."""
    symbols: list[str] = []
    words = [word.strip(",") for word in _WORD.findall(text) if word.strip(",")]
    if len(words) == 1 and words[0].lower() in _COPIES:
        return words
    for word in words:
        last = symbols[-1] if symbols else "/"
        if word == "%" or _HOLDS.fullmatch(word):
            symbols += ["/"] * len(word)
        elif last != "/" and _continues(last, word):
            symbols[-1] += word
        else:
            chord = word.rstrip("/")
            symbols += [chord, *["/"] * (len(word) - len(chord))]
    return symbols


def _continues(chord: str, word: str) -> bool:
    """After a root in capitals, "b9" is an alteration and not a chord on B."""
    if chord[0].isupper() and _GOES_ON.match(word):
        return True
    return not chord_or_none(word.strip("()")) and chord_or_none(chord + word) is not None
