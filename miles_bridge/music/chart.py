"""A chart: the chorus that is played round and round."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.notes import Note
from miles_bridge.music.swing import Feel

Style = str
"""The name of a file in `band/styles`."""


@dataclass(frozen=True, slots=True)
class Change:
    """A chord and the beat, from 0 within its bar, on which it starts."""

    beat: float
    chord: Chord
    doubtful: bool = False
    """Whether it was recognised from notes that might as well spell another chord."""

    @property
    def text(self) -> str:
        """As it is typed, with a question mark if it is doubtful."""
        return self.chord.symbol + "?" * self.doubtful


@dataclass(frozen=True, slots=True)
class Bar:
    """One bar. Its first change is on beat 0, even if that chord was already sounding."""

    chords: tuple[Change, ...]
    meter: tuple[int, int] = (4, 4)
    section: str = ""
    """The rehearsal mark that stands on this bar."""
    number: int | None = field(default=None, compare=False, repr=False)
    """Its number on the page, if it was read from one."""

    @property
    def beats(self) -> float:
        """Length in quarter notes."""
        return self.meter[0] * 4 / self.meter[1]


def chords_in(bars: Iterable[Bar]) -> list[Chord]:
    """Each change's chord, less those that say "no chord"."""
    return [change.chord for bar in bars for change in bar.chords if change.chord.root is not None]


@dataclass(frozen=True)
class Changes:
    """A stretch of bars, with beats counted from its first downbeat."""

    bars: tuple[Bar, ...]
    following: tuple[Bar, ...] = ()
    """The bars that come next, for looking ahead."""

    @cached_property
    def barlines_beats(self) -> tuple[float, ...]:
        """Each bar's downbeat, then the closing barline."""
        return tuple(accumulate((bar.beats for bar in self.bars), initial=0.0))

    @property
    def length_beats(self) -> float:
        return self.barlines_beats[-1]

    @cached_property
    def chord_starts(self) -> tuple[tuple[float, Chord], ...]:
        """(beat, chord) for every change, those of `following` included."""
        bars = self.bars + self.following
        downbeats = accumulate((bar.beats for bar in bars), initial=0.0)
        return tuple((start + c.beat, c.chord) for start, bar in zip(downbeats, bars, strict=False) for c in bar.chords)

    def chord_at(self, beat: float) -> Chord:
        """The chord that sounds at `beat`; the first and last extend outwards."""
        return self.chord_starts[max(bisect_right(self.chord_starts, beat, key=lambda start: start[0]) - 1, 0)][1]

    def bar_at(self, beat: float) -> int:
        """Index of the bar that holds `beat`; the first and last extend outwards."""
        return min(max(bisect_right(self.barlines_beats, beat) - 1, 0), len(self.bars) - 1)


@dataclass(frozen=True, slots=True)
class Key:
    tonic: int
    """Pitch class."""
    minor: bool = False


@dataclass(frozen=True)
class Chart:
    """One chorus at concert pitch, repeats unrolled.

    A song bar counts from 0 at the start of the first chorus and runs on through later ones;
    negative song bars lie before the start.
    """

    title: str
    bars: tuple[Bar, ...]
    key: Key | None = None
    tempo_bpm: float | None = None
    feel: Feel = "swing"
    style: Style = "swing"
    composer: str = ""
    melody: tuple[Note, ...] = ()
    guesses: tuple[str, ...] = ()
    """One sentence, naming the bar, for each place where the source was unclear."""

    @cached_property
    def chorus(self) -> Changes:
        return self.changes(0, len(self.bars))

    @property
    def written_bars(self) -> tuple[int, ...]:
        return tuple(map(self.written_bar, range(len(self.bars))))

    def bar(self, song_bar: int) -> Bar:
        return self.bars[song_bar % len(self.bars)]

    def written_bar(self, song_bar: int) -> int:
        """The number that users see for a song bar, and that `--bars` takes. A repeated bar has the same each time."""
        number = self.bar(song_bar).number
        return song_bar % len(self.bars) + 1 if number is None else number

    def place(self, song_bar: int) -> str:
        """Such as "chorus 2, bar 5"."""
        return f"chorus {song_bar // len(self.bars) + 1}, bar {self.written_bar(song_bar)}"

    def changes(self, first_song_bar: int, count: int) -> Changes:
        """`count` bars round the form."""
        bars = tuple(self.bar(first_song_bar + i) for i in range(count + 2))
        return Changes(bars[:count], bars[count:])

    def beat_of(self, song_bar: int) -> float:
        """The song beat of a bar's downbeat."""
        choruses, bar = divmod(song_bar, len(self.bars))
        return choruses * self.chorus.length_beats + self.chorus.barlines_beats[bar]

    def bar_at(self, song_beat: float) -> int:
        """The song bar that holds a song beat."""
        choruses, beat = divmod(song_beat, self.chorus.length_beats)
        return int(choruses) * len(self.bars) + self.chorus.bar_at(beat)
