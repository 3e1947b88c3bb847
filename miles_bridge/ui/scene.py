"""The music on screen, built from the session's updates. It knows nothing of Qt."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from miles_bridge.engine.turns import TurnPlan, other
from miles_bridge.music.bars import Side
from miles_bridge.music.chart import Bar, Chart
from miles_bridge.music.midi_events import Keyboard, MidiEvent
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Turn
from miles_bridge.protocol.events import Began, Ended, Played, Position, Sounded, Status, TakeEvent, Touched, Turns
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import Blind, Loaded, Update
from miles_bridge.takes.recording import Recording

_LONGEST_NOTE_BEATS = 64
_TURNS_REMEMBERED = 48


class PlacedBar(NamedTuple):
    start_beats: float
    bar: Bar
    song_bar: int
    turn: Turn


class Scene:
    """Every query costs the same however long the take has run."""

    def __init__(self) -> None:
        self.settings = Settings()
        self.status = Status()
        self.loaded: Chart | None = None
        self.recording: Recording | None = None
        """The take that is running, or else the last one until another chart is loaded."""
        self.blind: Blind | None = None
        self.final = False
        """Whether the last turn announced ends the take."""
        self.beat = 0.0
        self.revision = 0
        """Changes whenever anything but the time does."""
        self._position = Position(0.0, 0.0, 0.0)
        self._placed = False
        self._keyboard = Keyboard()

    def apply(self, update: Update) -> None:
        match update:
            case Position():
                self._position, self._placed = update, True
                return
            case Sounded(voice) if voice != "miles":
                return
            case Touched(message):
                self._keyboard.feed(MidiEvent(0.0, message))
                return
            case Settings():
                self.settings = update
            case Status():
                self.status = update
            case Blind():
                self.blind = update
            case Loaded(chart):
                if not self.running and chart != self.loaded:
                    self.recording = None
                self.loaded = chart
            case Began():
                self.recording, self.beat = Recording(update), 0.0
                self._placed = self.final = False
            case _ if isinstance(update, TakeEvent) and self.recording and self.running:
                self.recording.apply(update)
                if isinstance(update, Played):
                    self._keyboard.feed(MidiEvent(0.0, update.message))
                elif isinstance(update, Turns):
                    self.final = len(update.turns) == 1
                elif isinstance(update, Ended):
                    self._keyboard = Keyboard()
        self.revision += 1

    def advance(self, now_s: float) -> None:
        """Move `beat` to where the take is when `time.perf_counter()` reads `now_s`."""
        if not self.recording:
            self.beat = 0.0
        elif self.recording.ended:
            self.beat = self.recording.reached_beats
        elif self._placed:
            self.beat = self._position.beat + (now_s - self._position.at_s) * self._position.tempo_bpm / 60

    @property
    def running(self) -> bool:
        return self.recording is not None and not self.recording.ended

    @property
    def moving(self) -> bool:
        return self.running and self._placed and self._position.tempo_bpm > 0

    @property
    def paused(self) -> bool:
        return self.running and self._placed and not self.moving

    @property
    def replaying(self) -> bool:
        return self.recording is not None and self.running and self.recording.began.replay

    @property
    def chart(self) -> Chart | None:
        """The chart being played, or else the next take's."""
        return self.recording.began.chart if self.recording and self.running else self.loaded

    @property
    def turns(self) -> Sequence[Turn]:
        return self.recording.turns if self.recording else []

    def turn_index(self, beat: float) -> int:
        """Index in `turns` of the turn that holds `beat`; -1 before the first."""
        return self.recording.turns.count_to(beat) - 1 if self.recording else -1

    def placed_bars(self, left_beats: float, right_beats: float) -> Iterator[PlacedBar]:
        """The bars that overlap a stretch of the take, in the order played. With no take, those of the next."""
        chart = self.recording.began.chart if self.recording else self.loaded
        if chart is None:
            return
        if self.recording:
            turns = self.turns[max(self.turn_index(left_beats), 0) : self.turn_index(right_beats) + 1]
        else:
            turns = TurnPlan.of(chart, self.settings).turns(right_beats)
        for turn, following in zip_longest(turns, turns[1:]):
            end = min(right_beats, following.start_beats - 1e-6) if following else right_beats
            origin = turn.start_beats - chart.beat_of(turn.song_bar)
            first = max(turn.song_bar, chart.bar_at(left_beats - origin))
            for song_bar in range(first, turn.song_bar + turn.bar_count):
                if (start := origin + chart.beat_of(song_bar)) >= end:
                    break
                yield PlacedBar(start, chart.bar(song_bar), song_bar, turn)

    def bar_now(self) -> PlacedBar | None:
        """None while waiting, in the count-in and under the closing chord."""
        return next(self.placed_bars(self.beat, self.beat + 1e-5), None) if self.running else None

    def owner(self, song_bar: int) -> Side | None:
        """Who has, or just had, a bar near the present; None if the take does not reach it."""
        if (chart := self.chart) is None:
            return None
        turns = self.turns if self.running else []
        now = max(self.turn_index(self.beat), 0) if turns else 0
        for index in (*range(now, len(turns)), *reversed(range(now)[-_TURNS_REMEMBERED:])):
            turn = turns[index]
            if turn.song_bar <= song_bar < turn.song_bar + turn.bar_count:
                return turn.side
        if turns and (self.final or song_bar < turns[-1].song_bar):
            return None
        foreseen = self._plan(chart, turns).turn_from(song_bar)
        return foreseen.side if foreseen else None

    def _plan(self, chart: Chart, turns: Sequence[Turn]) -> TurnPlan:
        """The settings' plan, made to agree with the last turn that was announced."""
        if not turns:
            return TurnPlan.of(chart, self.settings)
        last, chorus, settings = turns[-1], len(chart.bars), self.settings
        if self.replaying:
            bars = max(turn.bar_count for turn in turns[-2:] if turn.head == last.head)
            heads = range(last.song_bar // chorus + 1)
            head = next((count for count in heads if (last.song_bar - count * chorus) % bars == 0), 0)
            settings = Settings(trade_bars=bars, head_choruses=head)
        elif self.status.last_chorus:
            settings = replace(settings, choruses=math.ceil((last.song_bar + last.bar_count) / chorus))
        plan = TurnPlan.of(chart, settings)
        if (planned := plan.turn_from(last.song_bar)) and planned.side != last.side:
            return TurnPlan.of(chart, replace(settings, first=other(settings.first)))
        return plan

    def notes(self, side: Side, left_beats: float, right_beats: float) -> list[Note]:
        """One side's notes that overlap a stretch, without the keys that the player still holds."""
        if not self.recording:
            return []
        if side == "player":
            notes, first, last = self.recording.player_notes, left_beats, right_beats + _LONGEST_NOTE_BEATS
        else:
            notes, first, last = self.recording.sounded["miles"], left_beats - _LONGEST_NOTE_BEATS, right_beats
        near = notes[notes.count_to(first) : notes.count_to(last)]
        return [note for note in near if note.onset_beats <= right_beats and note.end_beats > left_beats]

    def held(self) -> list[Note]:
        """The player's notes that are still growing."""
        return self.recording.keyboard.held(self.beat) if self.recording and self.running else []

    def sounding(self) -> dict[int, Side]:
        """Who holds each key that is down."""
        keys: dict[int, Side] = {}
        if self.recording and self.running:
            keys = {note.pitch: "miles" for note in self.recording.sounded["miles"][-16:] if note.end_beats > self.beat}
        return keys | {note.pitch: "player" for note in self._keyboard.held(0.0)}
