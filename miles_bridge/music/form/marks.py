"""A chart as it stands on the page, in any format: bars, signs and words, before a repeat is taken."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal

from miles_bridge.errors import MilesError
from miles_bridge.music.chart import Change, Key
from miles_bridge.music.notes import HIGHEST_KEY, LOWEST_KEY, Note, folded

MAX_BARS = 2000
MAX_CHORDS_IN_BAR = 32
MAX_WORDS_LENGTH = 200

# The last of each are what the signs look like when typed in a music font.
_CODA_SIGNS = ("𝄌", "⊕", "\ue048", "ø", "þ")
_SEGNO_SIGNS = ("segno", "𝄋", "\ue047", "$")
_JUMP = re.compile(
    r"(?:^\W*|\b(?:solos?|time|x|then|and|cue|out|head|chorus|only|take|end(?:ing)?)\W+|: )"
    r"(?:d(?:\. ?)?([cs])\b|da (c)apo|dal (s)egno)"
)
LAST_TIME = (
    r"after (?:the |all |last )*solo|(?:last|final) (?:time|x|chorus|head)|on cue|head[- ]?out|out[- ]?(?:head|chorus)"
    r"|way out|to (?:end|finish)\b"
)
"""Words that keep a jump for the end of a performance."""
_TO_CODA = re.compile(
    r"^\W*(?:(?:(?:last (?:time|x)|head out|out head)(?: only)?\W+)?(?:to|al) (?:the )?(?:coda|[𝄌⊕øþ\ue048]))"
)
_TIMES = re.compile(
    r"^\W*(?:(?:play|repeat) )?(?:[x×] ?(\d{1,4})|(\d{1,4}|two|three|four) ?(?:[x×]'?s?|times)|(twice))(?:\W*$| \()"
)
_COUNTS = {"two": 2, "twice": 2, "three": 3, "four": 4}


@dataclass(frozen=True, slots=True)
class Jump:
    """A D.C. or D.S."""

    to_segno: bool
    until: Literal["", "fine", "coda"] = ""
    ending: int = 0
    """The ending to take, as in "D.C. al 2nd ending"."""
    with_repeats: bool = False
    last_time: bool = False
    """Whether it is taken only after the solos."""


@dataclass(slots=True)
class WrittenBar:
    """A reader fills in what it finds. Beats count from the bar's own start."""

    number: int
    """As the musician sees it."""
    meter: tuple[int, int] = (4, 4)
    chords: list[Change] = field(default_factory=list)
    copies: int = 0
    """For a bar-repeat sign, how many bars back its model stands."""
    short_beats: float | None = None
    """The length of a bar that holds less than its meter."""
    notes: list[Note] = field(default_factory=list)
    tied_in: bool = False
    """Whether the first note is held over from the bar before."""
    section: str = ""
    words: list[str] = field(default_factory=list)
    key: Key | None = None
    tempo_bpm: float | None = None
    opens: bool = False
    closes: bool = False
    times: int = 0
    repeats_after_jump: bool = False
    """Whether the repeat that closes here is taken again after a D.C. or D.S."""
    ending: tuple[int, ...] = ()
    """The numbers of the ending that starts here."""
    ending_stops: bool = False
    double: bool = False
    final: bool = False
    segno: bool = False
    coda: bool = False
    """A coda sign at the start of the bar: the coda itself, or the place to leave for it."""
    to_coda: bool = False
    fine: bool = False
    jump: Jump | None = None
    jump_passes: tuple[int, ...] = ()
    leave_passes: tuple[int, ...] = ()
    """The times through this bar on which its jump, or its Fine or To Coda, is taken, if the source counts them."""
    names: dict[str, str] = field(default_factory=dict)
    """What its "segno", "dalsegno", "coda" and "tocoda" are called, where a chart has more than one of each."""

    @property
    def beats(self) -> float:
        return self.meter[0] * 4 / self.meter[1]

    @property
    def ends_section(self) -> bool:
        return self.double or self.final or self.closes

    def add_note(self, note: Note, tied: bool = False) -> None:
        """Notes come by onset, the highest first, and the melody keeps the top one. `tied` holds over the last."""
        line, pitch = self.notes, folded(note.pitch, LOWEST_KEY, HIGHEST_KEY)
        overlaps = bool(line) and line[-1].end_beats > note.onset_beats + 0.01
        if note.length_beats <= 0 or (overlaps and pitch <= line[-1].pitch):
            return
        if tied and line and line[-1].pitch == pitch:
            line[-1] = line[-1].spanning(line[-1].onset_beats, note.end_beats)
            return
        if overlaps:
            line[-1] = line[-1].spanning(line[-1].onset_beats, note.onset_beats)
        self.tied_in |= tied and not line
        line.append(Note(note.onset_beats, note.length_beats, pitch))

    def read_words(self, text: str) -> None:
        """Take in text that stands on the bar: a direction about the form, or other words."""
        text = " ".join(text[:MAX_WORDS_LENGTH].split())
        words = text.lower()
        if jump := _JUMP.search(words):
            ending = re.search(r"al (\d)(?:st|nd|rd|th)", words)
            self.jump = Jump(
                to_segno="s" in jump.groups(),
                until="coda" if re.search("coda|[𝄌⊕øþ\ue048]", words) else "fine" if "fine" in words else "",
                ending=int(ending[1]) if ending else 0,
                with_repeats=re.search(r"\b(?:with|con|w/) ?rep", words) is not None,
                last_time=re.search(LAST_TIME, words) is not None,
            )
        elif _TO_CODA.search(words):
            self.to_coda = True
        elif re.fullmatch(r"[\W_]*fine[\W_]*", words):
            self.fine = True
        elif words.strip("().: 𝄌⊕\ue048") == "coda" or words in _CODA_SIGNS:
            self.coda = True
        elif words in _SEGNO_SIGNS:
            self.segno = True
        elif times := _TIMES.search(words):
            count = times[times.lastindex or 0]
            self.times = self.times or _COUNTS.get(count) or int(count)
        elif text:
            self.words.append(text)

    def is_marked(self, pattern: str) -> bool:
        """Whether the rehearsal mark or some words here are just `pattern`, whatever their case and punctuation."""
        return any(re.fullmatch(rf"\W*(?:{pattern})\W*", text, re.IGNORECASE) for text in (self.section, *self.words))


@dataclass(slots=True)
class Sheet:
    title: str = ""
    composer: str = ""
    style_words: str = ""
    bars: list[WrittenBar] = field(default_factory=list)
    key_is_signature: bool = False
    """Whether the bars' keys come from signatures that do not say major or minor."""
    chorus: range | None = None
    """The bars that go round, as indices, if the source itself says which."""
    semitones: int = 0
    """How far from the written key it is played."""
    guesses: list[str] = field(default_factory=list)

    def guess(self, bar: WrittenBar, sentence: str) -> None:
        self.guesses.append(f"Bar {bar.number}: {sentence}.")

    def add(self, bar: WrittenBar) -> None:
        if len(self.bars) >= MAX_BARS:
            raise MilesError(f"it has more than {MAX_BARS} bars, which is the limit")
        self.bars.append(bar)


def checked_meter(count: int, unit: int) -> tuple[int, int]:
    if not 1 <= count <= 64 or unit not in (1, 2, 4, 8, 16, 32):
        raise MilesError(f"{count}/{unit} is not a meter that MILES can play")
    return count, unit


def ending_numbers(text: str) -> tuple[int, ...]:
    """The passes that a bracket such as "1, 2" or "1.-3." names."""
    spans = re.findall(r"(\d{1,2})\.?(?: ?[-–] ?(\d{1,2}))?", text[:MAX_WORDS_LENGTH])
    return tuple(sorted({n for first, last in spans for n in range(int(first), int(last or first) + 1)}))


def check_chord_count(count: int, bar: WrittenBar | None = None) -> None:
    if count > MAX_CHORDS_IN_BAR:
        where = f"bar {bar.number}: " if bar else ""
        raise MilesError(f"{where}more than {MAX_CHORDS_IN_BAR} chords in one bar, which is the limit")


def cell_beats(cells: list[int], cell_count: int, meter: tuple[int, int]) -> list[float]:
    """The beats of chords that stand in some of a bar's equal cells: whole beats, with earlier chords the longer."""
    check_chord_count(len(cells))
    pulse_beats = min(1.0, 4 / meter[1])
    pulses = round(meter[0] * 4 / meter[1] / pulse_beats)
    if len(cells) > pulses:
        return [cell * pulses * pulse_beats / cell_count for cell in cells]
    starts: list[int] = []
    for index, cell in enumerate(cells):
        earliest = starts[-1] + 1 if starts else 0
        starts.append(min(max(-(-cell * pulses // cell_count), earliest), pulses - len(cells) + index))
    return [start * pulse_beats for start in starts]
