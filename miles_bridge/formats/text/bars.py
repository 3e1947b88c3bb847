"""The lines of a typed chart that hold bars."""

from __future__ import annotations

import re

from miles_bridge.errors import MilesError
from miles_bridge.formats.text.cells import COPIES, HOLD, Cell, ChordReader, changes_of, symbols_in
from miles_bridge.formats.text.rows import BARLINE, COUNT, is_mostly_chords, words_in
from miles_bridge.formats.text.sections import Section, count_in, section_name
from miles_bridge.formats.text.spelling import Spelling, could_be_chord
from miles_bridge.music.chords.grammar import chord_or_none, plain_signs
from miles_bridge.music.chords.steps import read_steps
from miles_bridge.music.form.chorus import LOOP_ALL
from miles_bridge.music.form.marks import Sheet, WrittenBar, checked_meter, ending_numbers

MAX_BAR_LENGTH = 400
SECTION_WORDS = (
    r"intro(?:duction)?|verse|(?:pre-? ?)?chorus|refrain|bridge|head|solos?|outro|ending|tag|coda|interlude|vamp"
    r"|(?:section|part) [A-H]\d?|[A-H]\d? (?:section|part)"
)
LABEL = re.compile(
    rf"""(?:\[([A-Za-z][^\[\]|]{{0,23}})\]:?
    |((?![A-G][b\#]?[679]:)[^\W\d][\w'’-]{{0,23}}(?:\ [\w'’]{{1,12}}){{0,2}}?)(?:\ ({COUNT}))?:(?!\ ?\|+$)
    |\(((?i:intro|verse|chorus|bridge|outro|tag))\)
    |([A-D][1-4]?'*)\ (?=\|+:|\d{{1,3}}\ \|)
    |[*@]([A-H]\d?)\b|\(?([A-H]\d?'*)[.)]\ ?(?=\|)
    |((?i:(?!coda|ending){SECTION_WORDS.replace(" ", "[ ]")})(?:\ \d\b)?)\ ?(?=[\d ]*\|))
    (?:\ ?(?P<count>{COUNT})(?=\ ?\|))?""",
    re.VERBOSE,
)
ORDINAL = r"\(?[1-4](?:st|nd|rd|th)(?: (?i:ending|end\.?|time|x))?\)?:?|(?i:ending) [1-4]:?"

_MARK = re.compile(
    rf"""\s*(?:(?P<meter>[(\[]?\d{{1,2}}/\d{{1,2}}[)\]]?)
    |(?P<ending>{ORDINAL.replace(" ", "[ ]")}|\[\d[\d.,-]*\]?|N\d|\(\d[\d.,-]*\)
        |\d(?:[\d.,-]*[.)]|[\d,-]*(?=\ (?![x×]|times)))(?:\ \d\.)*)
    |\[(?P<section>[^\[\]]{{1,24}})\])""",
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
_ROW_NUMBER = re.compile(
    r" ?(?P<named>(?i:bars?|measures?|mm?\.?) ?|#)?[(\[]?(?P<first>\d{1,3})(?P<span> ?[-–] ?\d{1,3})?"
    r"(?P<dot>[.:)\]]*) ?(?=\|)"
)
_COMMENT = re.compile(r"(?<=[|:]) (?:#(?![\dIViv])|;).*| (?:#(?![\dIViv])|;)[^|]{0,400}+$")
_COULD_MATTER = re.compile(r"(?i)step|modulat|transpos|\bkey\b|repeat|back to|\d/\d|\bbars?\b|time|bpm")
_BRACKETED = re.compile(r"(?<!\S)\(([^()]*[^\W\d]{3}[^()]*)\)")


class BarLines:
    def __init__(self, sheet: Sheet, spelling: Spelling) -> None:
        self._sheet, self._spelling, self._chords = sheet, spelling, ChordReader(sheet, spelling)
        self.coming = WrittenBar(1)
        """The next bar, on which marks collect until its chords arrive."""
        self.sections = [Section("")]
        self._cells: list[tuple[WrittenBar, list[Cell]]] = []
        self._symbols: list[tuple[WrittenBar, str]] = []
        self._straddles = False

    def read(self, line: str) -> None:
        """A count such as "x2" after a line that has no repeat sign repeats the line."""
        self._spelling.key = self.coming.key or self._spelling.key
        pieces = BARLINE.split(self._after_number(self._after_label(_COMMENT.sub("", line))))
        remark = pieces[-1].strip() if pieces[1:] and self._is_remark(pieces[-1].strip(), pieces[0]) else ""
        pieces[-1] = "" if remark else pieces[-1]
        first = self.coming
        for place in range(0, len(pieces), 2):
            after_close = place > 0 and pieces[place - 1].startswith(":")
            is_inner = 0 < place < len(pieces) - 1 and not after_close and not pieces[place + 1].endswith(":")
            try:
                self._read_bar(pieces[place], is_inner)
            except MilesError as error:
                raise MilesError(f"bar {self.coming.number}: {error}") from error
            if place + 1 < len(pieces):
                self._read_barline(pieces[place + 1])
        if remark and not self.read_direction(remark):
            self._sheet.guess(first, f"the remark {remark[:60]!r} is passed over")
        if first is not self.coming and (remark or _DIRECTION.fullmatch(pieces[-1].strip())):
            last = self._sheet.bars[-1]
            if last.times and not last.closes:
                first.opens = last.closes = True

    def _is_remark(self, text: str, opening: str) -> bool:
        """Whether what follows a row's last barline is prose, or in brackets after a row ruled on both sides."""
        rest = _DIRECTION.sub(" ", text).strip()
        if not rest or _MARK.fullmatch(rest):
            return False
        if re.fullmatch(r"\(.*\)", rest) and not opening.strip():
            return True
        words = words_in(_MARK.sub(" ", rest, count=1))
        prose = [word for word in words if re.match(r"\W*[^\W\d]{3,}\W*$", word) and not could_be_chord(word)]
        return bool(prose) and (words[0].lower() in ("a", "as", "do", "go", "i") or not self._spelling.chord(words[0]))

    def _after_label(self, line: str) -> str:
        """Take a section's name from the front of a line: "[A]", "Bridge:", or a bare one before a repeat or 4 bars."""
        if self.sections[-1].name == "Intro" and self.sections[-1].bars and (cue := re.match(r'"([^"]+)" ?\|', line)):
            self.mark_section(cue[1][:24])
        label = LABEL.match(line)
        lettered = line.startswith(("A", "B")) or len(self.sections) > 1
        if not label and lettered and (label := _ROW_LETTER.match(line)):
            self._sheet.guess(self.coming, f"the {label[1]} before the bar line is read as a rehearsal mark")
        name, *count = filter(None, label.groups()) if label else ("",)
        is_chords = len(name) > 2 and (is_mostly_chords(name) or re.match(r"[A-G][b#m\d]\S* (?i:fine|x|to)", name))
        if not label or not name.strip() or (is_chords and not line.startswith("[")):
            return line
        if re.fullmatch(rf"{ORDINAL}|(?i:bars?|measures?) \d", name):
            return line
        self.mark_section(name, count_in("".join(count)))
        return line[label.end() :]

    def _after_number(self, line: str) -> str:
        """Take a bar's or row's number from the front of a line, unless it numbers an ending."""
        if ordinal := re.match(rf" ?(?:{ORDINAL}) ?(?=\|)", line):
            self.coming.ending = ending_numbers(ordinal[0])
            return line[ordinal.end() :]
        number = _ROW_NUMBER.match(line)
        if number is None:
            return line
        first, bars = int(number["first"]), self._sheet.bars
        last_sign = next((bar for bar in reversed(bars) if bar.opens or bar.closes or bar.ending), None)
        is_open = last_sign is not None and not last_sign.closes
        starts = first == 1 and bars and not number["span"] and (":|" in line or (is_open and number["dot"]))
        goes_on = any(first - 1 in bar.ending for bar in bars[-16:]) and bars[-1].closes
        if not number["named"] and "|:" not in line and (starts or goes_on):
            self.coming.ending = (first,)
        return line[number.end() :]

    def mark_section(self, label: str, times: int = 1, same_as: str = "") -> None:
        counted = re.fullmatch(rf"(.+?) ?({COUNT})", label.strip())
        name = section_name(counted[1] if counted else label)
        self.sections.append(Section(name, times=count_in(counted[2]) if counted else times, same_as=same_as))
        self.coming.section = name
        self.coming.coda |= name == "Coda"

    def read_direction(self, text: str) -> bool:
        """Words outside any bar: a segno or coda sign opens the next bar, and the rest close the last."""
        trial = WrittenBar(0)
        text = "twice" if re.fullmatch(r"(?i)\W*repeat\W*", text) else text
        trial.read_words(text)
        if trial.words or text[0] in '"“”':
            return False
        self._between_bars(text)
        return True

    def finish(self, has_meter: bool) -> None:
        self._refuse_capitals()
        if not has_meter:
            self._find_meter()
        for bar, cells in self._cells:
            bar.chords = changes_of(self._sheet, bar, cells)

    def _find_meter(self) -> None:
        """With no meter given, a waltz is in three, and so is a chart that has three signs in every bar."""
        bars = self._sheet.bars
        if not bars or any(bar.meter != (4, 4) for bar in bars):
            return
        counts = {len(cells) for _, cells in self._cells}
        has_holds = any(not cells[-1].changes for _, cells in self._cells)
        if len(counts) == 1 and counts <= {3, 5, 6, 7} and has_holds and self._cells[1:]:
            count, cause = counts.pop(), "every bar has as many signs"
        elif any(re.search("(?i)waltz", words) for words in bars[0].words):
            count, cause = 3, "it is a waltz"
        else:
            return
        for bar in bars:
            bar.meter = (count, 8 if count == 6 else 4)
        self._sheet.guess(bars[0], "no meter is given, so it is played in {}/{}, as {}".format(*bars[0].meter, cause))

    def _refuse_capitals(self) -> None:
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
            last.closes |= barline.startswith(":")
            last.double |= len(barline.strip(": ")) > 1
        self.coming.opens |= barline.endswith(":")

    def _read_bar(self, text: str, is_inner: bool) -> None:
        if len(text) > MAX_BAR_LENGTH:
            raise MilesError(f"it is over the limit of {MAX_BAR_LENGTH} characters")
        bar = self.coming
        directions = [
            (match[match.lastgroup or 0], not _MARK.sub("", text[: match.start()]).strip())
            for match in _DIRECTION.finditer(text)
        ]
        chords = _BRACKETED.sub(self._without_remark, self._read_marks(plain_signs(_DIRECTION.sub(" ", text))))
        symbols = symbols_in(chords, self._spelling)
        straddled, self._straddles = self._straddles, False
        if straddled and set(symbols) <= {HOLD, "%%"} and (symbols or is_inner):
            symbols, is_inner = [], False
        if not symbols and (directions or not is_inner or text.strip()):
            for words, _ in directions:
                self._between_bars(words)
            return
        for words, is_leading in directions:
            bar.read_words("to coda" if words.lower() in ("coda", "𝄌") and not is_leading else words)
            if words in bar.words and _COULD_MATTER.search(words) and words != LOOP_ALL:
                self._sheet.guess(bar, f"the words {words[:60]!r} are passed over")
        if not symbols:
            self._sheet.guess(bar, "it is empty, so the chord before goes on")
        elif len(symbols) == 1 and symbols[0] in COPIES:
            bar.copies = COPIES[symbols[0]]
        else:
            self._cells.append((bar, [self._chords.cell(bar, symbol) for symbol in symbols]))
            self._symbols += [(bar, symbol) for symbol in symbols if symbol[:1].upper() not in "/N"]
        self._add()
        if bar.copies == 2:
            self.coming.copies, self._straddles = 2, True
            self._add()

    def _without_remark(self, bracketed: re.Match[str]) -> str:
        if is_mostly_chords(bracketed[1]) or chord_or_none(bracketed[1]) or read_steps(bracketed[1]):
            return bracketed[0]
        self._sheet.guess(self.coming, f"the remark {bracketed[0][:60]!r} is passed over")
        return " "

    def _add(self) -> None:
        self._sheet.add(self.coming)
        self.sections[-1].bars.append(self.coming)
        self.coming = WrittenBar(self.coming.number + 1, self.coming.meter)

    def _read_marks(self, text: str) -> str:
        """Take a meter, ending or section from the front of a bar, and return the rest."""
        while mark := _MARK.match(text):
            if mark["meter"]:
                self.coming.meter = checked_meter(*map(int, mark["meter"].strip("()[]").split("/")))
            elif mark["ending"]:
                self.coming.ending = ending_numbers(mark["ending"])
            else:
                self.mark_section(mark["section"])
            text = text[mark.end() :]
        return text
