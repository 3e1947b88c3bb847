"""The music on screen, built from the session's updates. It knows nothing of Qt."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from miles_bridge.engine.feed import Began, Ended, Played, Position, Sounded, Status, TakeEvent, Touched
from miles_bridge.engine.panel import Blind, Loaded, Update
from miles_bridge.engine.recording import Recording
from miles_bridge.engine.settings import Settings
from miles_bridge.music.chart import Bar, Chart
from miles_bridge.music.keys import Keyboard, MidiEvent
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Side, Turn

_LONGEST_NOTE_BEATS = 64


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
                self.recording, self._placed, self.beat = Recording(update), False, 0.0
            case _ if isinstance(update, TakeEvent) and self.recording and self.running:
                self.recording.apply(update)
                if isinstance(update, Played):
                    self._keyboard.feed(MidiEvent(0.0, update.message))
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
    def turns(self) -> list[Turn]:
        return self.recording.turns if self.recording else []

    def turn_index(self, beat: float) -> int:
        """Index in `turns` of the turn that holds `beat`; -1 before the first."""
        return bisect_right(self.turns, beat, key=lambda turn: turn.start_beats) - 1

    def placed_bars(self, left_beats: float, right_beats: float) -> Iterator[PlacedBar]:
        """The bars that overlap a stretch of the take, in the order played. With no take, those of the next."""
        chart = self.recording.began.chart if self.recording else self.loaded
        if chart is None:
            return
        turns = self._turns_from(left_beats, chart)
        turn = next(turns, None)
        while turn and turn.start_beats < right_beats:
            following = next(turns, None)
            end = min(right_beats, following.start_beats - 1e-6) if following else right_beats
            origin = turn.start_beats - chart.beat_of(turn.song_bar)
            first = max(turn.song_bar, chart.bar_at(left_beats - origin))
            for song_bar in range(first, turn.song_bar + turn.bar_count):
                if (start := origin + chart.beat_of(song_bar)) >= end:
                    break
                yield PlacedBar(start, chart.bar(song_bar), song_bar, turn)
            turn = following

    def bar_now(self) -> PlacedBar | None:
        """None while waiting and in the count-in."""
        return next(self.placed_bars(self.beat, self.beat + 1e-5), None) if self.running else None

    def owner(self, song_bar: int) -> Side | None:
        """Who has a bar near the present; None if the take does not reach it."""
        chart = self.chart
        if chart is None:
            return None
        near = self.turns[max(self.turn_index(self.beat), 0) :] if self.running else []
        near += self.turns[-len(near) - 1 : -len(near) - 64 : -1] if near else []
        for turn in near:
            if turn.song_bar <= song_bar < turn.song_bar + turn.bar_count:
                return turn.side
        return self._foreseen(song_bar, chart).side

    def _foreseen(self, song_bar: int, chart: Chart) -> Turn:
        bars = self.settings.trade_bars or len(chart.bars)
        first = song_bar // bars * bars
        side: Side = "player" if song_bar // bars % 2 == (self.settings.first == "miles") else "miles"
        return Turn(side, chart.beat_of(first), chart.beat_of(first + bars) - chart.beat_of(first), first, bars)

    def _turns_from(self, beat: float, chart: Chart) -> Iterator[Turn]:
        if self.recording:
            for index in range(max(self.turn_index(beat), 0), len(self.turns)):
                yield self.turns[index]
            return
        song_bar = 0
        while True:
            yield (turn := self._foreseen(song_bar, chart))
            song_bar += turn.bar_count

    def notes(self, side: Side, left_beats: float, right_beats: float) -> list[Note]:
        """One side's notes that overlap a stretch, without the keys that the player still holds."""
        if not self.recording:
            return []
        if side == "player":
            notes = self.recording.player_notes
            first = bisect_left(notes, left_beats, key=lambda note: note.end_beats)
            last = bisect_right(notes, right_beats + _LONGEST_NOTE_BEATS, key=lambda note: note.end_beats)
        else:
            notes = self.recording.sounded["miles"]
            first = bisect_left(notes, left_beats - _LONGEST_NOTE_BEATS, key=lambda note: note.onset_beats)
            last = bisect_right(notes, right_beats, key=lambda note: note.onset_beats)
        return [note for note in notes[first:last] if note.onset_beats <= right_beats and note.end_beats > left_beats]

    def held(self) -> list[Note]:
        """The player's notes that are still growing."""
        return self.recording.keyboard.held(self.beat) if self.recording and self.running else []

    def sounding(self) -> dict[int, Side]:
        """Who holds each key that is down."""
        keys: dict[int, Side] = {}
        if self.recording and self.running:
            keys = {note.pitch: "miles" for note in self.recording.sounded["miles"][-16:] if note.end_beats > self.beat}
        return keys | {note.pitch: "player" for note in self._keyboard.held(0.0)}
