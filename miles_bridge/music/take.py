"""A take: everything that both sides played. Its beats count from the downbeat on which the form started."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from miles_bridge.music.backing import Part
from miles_bridge.music.bars import Side, TakeBar
from miles_bridge.music.chart import Changes, Chart
from miles_bridge.music.exchange import Controls
from miles_bridge.music.line import CallWindow, line_of
from miles_bridge.music.midi_events import MidiEvent, played_notes
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.swing import Feel

Miss = Literal["draft", "replan", "notes"]
"""A draft or replan that came late or failed, or notes that were dropped because the machine stalled."""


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

    @property
    def end_beats(self) -> float:
        return self.start_beats + self.length_beats


@dataclass(frozen=True)
class Take:
    chart: Chart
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
    band_notes: dict[Part, tuple[Note, ...]] = field(default_factory=dict)
    left_hand: tuple[Note, ...] = ()
    """What MILES played under its line."""
    bars: tuple[TakeBar, ...] = ()
    """The bars of `turns`, as they were played."""

    @cached_property
    def player_notes(self) -> tuple[Note, ...]:
        return played_notes(self.player_events)

    @cached_property
    def changes(self) -> Changes:
        """Every bar in the order played."""
        return Changes(tuple(self.chart.bar(turn.song_bar + i) for turn in self.turns for i in range(turn.bar_count)))

    def tempo_at(self, beat: float) -> float:
        return next((tempo for tempo in reversed(self.tempos) if tempo.beat <= beat), self.tempos[0]).bpm

    def seconds_at(self, beat: float) -> float:
        """Time from beat 0, by the tempo map."""
        seconds, last = 0.0, self.tempos[0]
        for tempo in self.tempos[1:]:
            if tempo.beat >= beat:
                break
            seconds, last = seconds + (tempo.beat - last.beat) * 60 / last.bpm, tempo
        return seconds + (beat - last.beat) * 60 / last.bpm

    def phrase(self, turn: Turn) -> Phrase:
        """The line of one turn: for the player, as MILES hears it."""
        tempo_bpm = self.tempo_at(turn.start_beats)
        if turn.side == "player":
            notes = line_of(self.player_notes, CallWindow(turn.start_beats, turn.end_beats), tempo_bpm)
        else:
            notes = tuple(n for n in self.miles_notes if turn.start_beats <= n.onset_beats < turn.end_beats)
        changes = self.chart.changes(turn.song_bar, turn.bar_count)
        return Phrase(shifted(notes, -turn.start_beats), changes, tempo_bpm, turn.feel)
