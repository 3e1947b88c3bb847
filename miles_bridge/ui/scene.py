"""The music on screen, built from the session's updates. It knows nothing of Qt."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from miles_bridge.music.bars import Side, TakeBar
from miles_bridge.music.chart import Chart
from miles_bridge.music.midi_events import Keyboard, MidiEvent
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Turn
from miles_bridge.music.transpose import transposed
from miles_bridge.protocol.events import (
    Bars,
    Began,
    Ended,
    Performer,
    Played,
    Position,
    Preview,
    Sounded,
    Status,
    TakeEvent,
    Touched,
)
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.sound import SoundState
from miles_bridge.protocol.window import Blind, Loaded, Update
from miles_bridge.takes.countdown import SLACK_BEATS, bar_at, beat_at
from miles_bridge.takes.recording import Recording

MILES_HANDS: tuple[Performer, ...] = ("left-hand", "miles")
_DRAWN: tuple[Performer, ...] = (*MILES_HANDS, "drum-solo")
_LONGEST_NOTE_BEATS = 64
_MOST_CHARTS = 16
_LATEST_NOTES = 64
"""How many of a hand's notes are searched for keys that are still down."""


def _holds(chart: Chart, bar: TakeBar) -> bool:
    return (chart.title, len(chart.bars), chart.written_bar(bar.form_bar)) == (
        bar.title,
        bar.form_bars,
        bar.written_bar,
    )


class Scene:
    """Every query costs the same however long the take has run."""

    def __init__(self) -> None:
        self.settings = Settings()
        self.status = Status()
        self.loaded: Chart | None = None
        self.passage: tuple[int, int] | None = None
        self.alone = False
        """Whether MILES makes its own sound, with no DAW there."""
        self.recording: Recording | None = None
        """The take that is running, or else the last one until another chart is loaded."""
        self.blind: Blind | None = None
        self.beat = 0.0
        self.revision = 0
        """Changes whenever anything but the time does."""
        self.redrawing_revision = 0
        """The same, but for notes that are only added."""
        self.bars_revision = 0
        """Changes whenever `bars` or a chart does."""
        self._preview: tuple[TakeBar, ...] = ()
        self._charts: dict[tuple[str, tuple[int, ...]], Chart] = {}
        """Those that the take may play, by title and written bars."""
        self._moved: dict[tuple[object, ...], Chart] = {}
        self._position = Position(0.0, 0.0, 0.0)
        self._placed = False
        self._keyboard = Keyboard()

    def apply(self, update: Update) -> None:
        match update:
            case Position():
                self._position, self._placed = update, True
                return
            case Sounded(performer) if performer not in _DRAWN:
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
            case Preview(bars):
                self._preview = bars
            case SoundState(device):
                self.alone = bool(device)
            case Loaded(chart, passage):
                self.passage = passage
                self._load(chart)
            case Began():
                self.recording, self.beat, self._placed = Recording(update), 0.0, False
                self._keep_charts(update.chart)
            case _ if isinstance(update, TakeEvent) and self.recording and self.running:
                self.recording.apply(update)
                if isinstance(update, Played):
                    self._keyboard.feed(MidiEvent(0.0, update.message))
                elif isinstance(update, Ended):
                    self._keyboard = Keyboard()
                    self._keep_charts()
        self.revision += 1
        self.redrawing_revision += not isinstance(update, Played | Sounded)
        self.bars_revision += isinstance(update, Bars | Preview | Loaded | Began | Ended)

    def _load(self, chart: Chart) -> None:
        """A chart that differs only in its chords leaves the last take on show."""
        old = self.loaded
        if old is None or (old.title, old.key, old.written_bars) != (chart.title, chart.key, chart.written_bars):
            self.recording = self.recording if self.running else None
            if self._preview and not (_holds(chart, self._preview[0]) and self._preview[0].key == chart.key):
                self._preview = ()
        self.loaded = chart
        self._keep_charts(*self._charts.values(), *[chart] * (not self.replaying))

    def _keep_charts(self, *playing: Chart) -> None:
        """Of two with the same title and bars, the later is kept."""
        charts = (self.loaded, *playing[-_MOST_CHARTS:])
        self._charts = {(chart.title, chart.written_bars): chart for chart in charts if chart}
        self._moved = {}

    def advance(self, now_s: float) -> None:
        """Move `beat` to where the take is when `time.perf_counter()` reads `now_s`."""
        if not self.recording:
            self.beat = 0.0
        elif self.recording.ended:
            self.beat = self.recording.reached_beats
        elif self._placed:
            self.beat = beat_at(self._position, now_s)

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
    def bars(self) -> Sequence[TakeBar]:
        """Those published for the take that is running, or else for the next."""
        return self.recording.bars if self.recording and self.running else self._preview

    @property
    def bar_index(self) -> int:
        """Index in `bars` of the bar being played, or else of the nearest."""
        if self.recording and self.running:
            return max(self.recording.bars.count_to(self.beat + SLACK_BEATS) - 1, 0)
        return 0

    def bar_now(self) -> TakeBar | None:
        """None while waiting, in the count-in and under the closing chord."""
        return bar_at(self.recording, self.beat) if self.recording and self.running else None

    @property
    def chart(self) -> Chart | None:
        """The tune and the key that are being played, or else those of the next take."""
        if self.bars:
            return self.chart_of(self.bars[self.bar_index])
        return self.recording.began.chart if self.recording and self.running else self.loaded

    def chart_of(self, bar: TakeBar) -> Chart:
        """A bar's chart, in that bar's key and feel. It has no bars if the window has never been sent it."""
        name = (bar.title, bar.form_bars, bar.written_bar - bar.form_bar, bar.key, bar.semitones, bar.feel)
        if name not in self._moved:
            known = (chart for chart in reversed(self._charts.values()) if _holds(chart, bar))
            chart = next(known, Chart(bar.title, (), bar.key))
            semitones = bar.key.tonic - chart.key.tonic if bar.key and chart.key else bar.semitones
            self._moved[name] = replace(transposed(chart, semitones % 12), key=bar.key, feel=bar.feel)
        return self._moved[name]

    def bars_between(self, left_beats: float, right_beats: float) -> list[TakeBar]:
        """The bars that overlap a stretch of the take, in the order played. With no take, those of the next."""
        near: Sequence[TakeBar] = self._preview
        if self.recording:
            bars = self.recording.bars
            near = bars[max(bars.count_to(left_beats) - 1, 0) : bars.count_to(right_beats)]
        return [bar for bar in near if bar.end_beats > left_beats and bar.start_beats < right_beats]

    def turns_between(self, left_beats: float, right_beats: float) -> list[Turn]:
        """The turns that overlap a stretch, and the one after them."""
        if not self.recording:
            return []
        turns = self.recording.turns
        return turns[max(turns.count_to(left_beats) - 1, 0) : turns.count_to(right_beats) + 1]

    def notes(self, performer: Performer, left_beats: float, right_beats: float) -> list[Note]:
        """A performer's notes that overlap a stretch, without the keys that the player still holds."""
        if not self.recording:
            return []
        if performer == "player":
            notes, first, last = self.recording.player_notes, left_beats, right_beats + _LONGEST_NOTE_BEATS
        else:
            notes, first, last = self.recording.sounded[performer], left_beats - _LONGEST_NOTE_BEATS, right_beats
        near = notes[notes.count_to(first) : notes.count_to(last)]
        return [note for note in near if note.onset_beats <= right_beats and note.end_beats > left_beats]

    def held(self) -> list[Note]:
        """The player's notes that are still growing."""
        return self.recording.keyboard.held(self.beat) if self.recording and self.running else []

    def sounding(self) -> dict[int, Side]:
        """Who holds each key that is down."""
        keys: dict[int, Side] = {}
        if self.recording and self.running:
            latest = (note for hand in MILES_HANDS for note in self.recording.sounded[hand].recent[-_LATEST_NOTES:])
            keys = {note.pitch: "miles" for note in latest if note.end_beats > self.beat}
        return keys | {note.pitch: "player" for note in self._keyboard.held(0.0)}
