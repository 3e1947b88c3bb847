"""A take: everything that both sides played. Its beats count from the downbeat on which the form started."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import Literal

from miles_bridge.music.backing import Part
from miles_bridge.music.bars import Side, TakeBar, changes_of
from miles_bridge.music.chart import Bar, Changes, Chart
from miles_bridge.music.exchange import Controls
from miles_bridge.music.expression import Voice, expression_of
from miles_bridge.music.line import LANDING_BEATS, PICKUP_BEATS, CallWindow, line_of
from miles_bridge.music.midi_events import MidiEvent, played_notes
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.swing import Feel

Miss = Literal["draft", "replan", "notes"]
"""A draft or replan that came late or failed, or notes that were dropped because the machine stalled."""
FOLLOWING_BARS = 2
"""How far past a turn its changes look ahead."""
_ROLLED_S = 0.04


@dataclass(frozen=True, slots=True)
class Tempo:
    beat: float
    bpm: float


@dataclass(frozen=True, slots=True)
class Turn:
    """Whole bars that belong to one side. A take's turns follow each other without gaps."""

    side: Side
    start_beats: float
    length_beats: float
    song_bar: int
    bar_count: int
    feel: Feel = "swing"
    head: bool = False
    """Whether the player has the melody here, and is not trading."""
    jump: bool = False
    """Whether a locate or a loop led here."""
    partner: str = ""
    controls: Controls | None = None
    device: str = ""
    call_motif: tuple[Note, ...] = ()
    answer_motif: tuple[Note, ...] = ()
    """Both motifs are in the take's beats."""
    misses: tuple[Miss, ...] = ()
    cut: bool = False
    """Whether the take was stopped in this turn, more than a beat before its end."""
    source: str = ""
    """Where the answer's idea came from, if not from its own call."""

    @property
    def voice(self) -> Voice:
        return self.controls.voice if self.controls else "line"

    @property
    def end_beats(self) -> float:
        return self.start_beats + self.length_beats


def bars_over(chart: Chart, turns: Iterable[Turn]) -> tuple[TakeBar, ...]:
    """The bars of turns over one repeated chart."""
    melody: dict[int, tuple[Note, ...]] = defaultdict(tuple)
    for note in chart.melody:
        form_bar = chart.chorus.bar_at(note.onset_beats)
        melody[form_bar] += shifted([note], -chart.beat_of(form_bar))
    return tuple(
        TakeBar(
            turn.start_beats + chart.beat_of(song_bar) - chart.beat_of(turn.song_bar),
            chart.bar(song_bar),
            song_bar,
            chorus=song_bar // len(chart.bars),
            form_bar=song_bar % len(chart.bars),
            form_bars=len(chart.bars),
            side=turn.side,
            opens_turn=song_bar == turn.song_bar,
            head=turn.head,
            title=chart.title,
            key=chart.key,
            feel=turn.feel,
            style=chart.style,
            melody=melody[song_bar % len(chart.bars)],
        )
        for turn in turns
        for song_bar in range(turn.song_bar, turn.song_bar + turn.bar_count)
    )


@dataclass(frozen=True)
class Take:
    chart: Chart
    """The one that it started with. `bars` says what was played."""
    partner: str
    seed: int
    started: str
    """ISO 8601 date and time with offset; empty if unknown."""
    tempos: tuple[Tempo, ...]
    """At least one, the first on beat 0."""
    turns: tuple[Turn, ...]
    player_events: tuple[MidiEvent, ...]
    """Both hands and the pedals, in order. Pickups before the form have negative beats."""
    miles_notes: tuple[Note, ...]
    """In order of onset."""
    band_notes: dict[Part, tuple[Note, ...]] = field(default_factory=dict)
    left_hand: tuple[Note, ...] = ()
    """What MILES played under its line."""
    bars: tuple[TakeBar, ...] = ()
    """The bars of `turns`, as they were played. If none are given, they are those of `chart`, repeated."""
    following: tuple[Bar, ...] = ()
    """The bars that would have come next."""
    drum_solo: tuple[Note, ...] = ()
    """MILES's turns on the drums, as General MIDI notes."""
    melody: tuple[Note, ...] = ()
    """The head, where it was played for the pianist."""

    def __post_init__(self) -> None:
        if self.turns and not self.bars:
            last = self.turns[-1]
            object.__setattr__(self, "bars", bars_over(self.chart, self.turns))
            object.__setattr__(self, "following", self.chart.changes(last.song_bar, last.bar_count).following)

    @cached_property
    def player_notes(self) -> tuple[Note, ...]:
        return played_notes(self.player_events)

    @cached_property
    def changes(self) -> Changes:
        """Every bar in the order played."""
        return changes_of(self.bars)

    @cached_property
    def miles_expression(self) -> tuple[MidiEvent, ...]:
        """The controllers and pitch bend that go with `miles_notes`."""
        return tuple(
            event
            for turn in self.turns
            if turn.side == "miles"
            for note in self.miles_notes_in(turn)
            for event in expression_of(note, turn.voice, self.tempo_at(note.onset_beats))
        )

    def bars_of(self, turn: Turn) -> tuple[TakeBar, ...]:
        first = self._first_bar(turn)
        return self.bars[first : first + turn.bar_count]

    def changes_of(self, turn: Turn) -> Changes:
        """A turn's chords, with the bars that follow it."""
        end = self._first_bar(turn) + turn.bar_count
        following = (*(one.bar for one in self.bars[end : end + FOLLOWING_BARS]), *self.following)
        return Changes(tuple(one.bar for one in self.bars_of(turn)), following[:FOLLOWING_BARS])

    def _first_bar(self, turn: Turn) -> int:
        return bisect_right(self.bars, turn.start_beats + 1e-3, key=attrgetter("start_beats")) - 1

    def tempo_at(self, beat: float) -> float:
        return self.tempos[max(bisect_right(self.tempos, beat, key=attrgetter("beat")) - 1, 0)].bpm

    def seconds_at(self, beat: float) -> float:
        """Time from beat 0, by the tempo map."""
        seconds, last = 0.0, self.tempos[0]
        for tempo in self.tempos[1:]:
            if tempo.beat >= beat:
                break
            seconds, last = seconds + (tempo.beat - last.beat) * 60 / last.bpm, tempo
        return seconds + (beat - last.beat) * 60 / last.bpm

    def miles_notes_in(self, turn: Turn) -> tuple[Note, ...]:
        """All notes of one of MILES's turns, with its pickup and landing note where the player has the bars beside."""
        index = bisect_left(self.turns, turn.start_beats, key=attrgetter("start_beats"))
        start, end = turn.start_beats, turn.end_beats
        if not index:
            start -= PICKUP_BEATS
        elif (before := self.turns[index - 1]).side != "miles":
            start = max(start - PICKUP_BEATS, before.start_beats + LANDING_BEATS)
        if index + 1 >= len(self.turns) or self.turns[index + 1].side != "miles":
            end += LANDING_BEATS
        return _starting(self.miles_notes, start, end)

    def phrase(self, turn: Turn) -> Phrase:
        """The line of one turn, with its pickup and landing note: for the player, as MILES hears it."""
        tempo_bpm = self.tempo_at(turn.start_beats)
        if turn.side == "player":
            near = _starting(self.player_notes, turn.start_beats - PICKUP_BEATS, turn.end_beats + LANDING_BEATS)
            notes = line_of(near, CallWindow(turn.start_beats, turn.end_beats), tempo_bpm)
        else:
            notes = _top_line(self.miles_notes_in(turn), tempo_bpm)
        return Phrase(shifted(notes, -turn.start_beats), self.changes_of(turn), tempo_bpm, turn.feel)


def _starting(notes: tuple[Note, ...], start_beats: float, end_beats: float) -> tuple[Note, ...]:
    first, last = (bisect_left(notes, beat, key=attrgetter("onset_beats")) for beat in (start_beats, end_beats))
    return notes[first:last]


def _top_line(notes: Iterable[Note], tempo_bpm: float) -> tuple[Note, ...]:
    """The highest note of each chord, held no longer than to the next."""
    tops: list[Note] = []
    for note in notes:
        if tops and note.onset_beats - tops[-1].onset_beats < min(
            _ROLLED_S * tempo_bpm / 60, tops[-1].length_beats / 2
        ):
            tops[-1] = max(tops[-1], note, key=attrgetter("pitch"))
        else:
            tops.append(note)
    held = (
        n.spanning(n.onset_beats, after.onset_beats) if n.end_beats > after.onset_beats else n
        for n, after in pairwise(tops)
    )
    return (*held, *tops[-1:])
