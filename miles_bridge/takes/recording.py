"""Building a take from the engine's feed. Saving, crash recovery and the window all use it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from miles_bridge.music.backing import CHANNELS
from miles_bridge.music.bars import TakeBar
from miles_bridge.music.midi_events import Keyboard, MidiEvent, until
from miles_bridge.music.notes import TICKS_PER_BEAT, Note
from miles_bridge.music.take import FOLLOWING_BARS, Take, Tempo, Turn, bars_over
from miles_bridge.protocol.events import (
    Bars,
    Began,
    Ended,
    Performer,
    Planned,
    Played,
    Silenced,
    Sounded,
    TakeEvent,
    Turns,
)
from miles_bridge.takes.compressed_list import CompressedList


class Recording:
    """A take so far."""

    def __init__(self, began: Began) -> None:
        self.began = began
        self.tempos: CompressedList[Tempo] = CompressedList(attrgetter("beat"))
        self.tempos.append(Tempo(0.0, began.tempo_bpm))
        self.bars: CompressedList[TakeBar] = CompressedList(attrgetter("start_beats"))
        """Those played, and those to come."""
        self.turns: CompressedList[Turn] = CompressedList(attrgetter("start_beats"))
        self.player_events: CompressedList[MidiEvent] = CompressedList(attrgetter("beat"))
        self.keyboard = Keyboard()
        self.player_notes: CompressedList[Note] = CompressedList(attrgetter("end_beats"))
        """In order of release; `keyboard.held(beat)` has the rest."""
        self.sounded: dict[Performer, CompressedList[Note]] = defaultdict(
            lambda: CompressedList(attrgetter("onset_beats"))
        )
        self.planned: tuple[Note, ...] = ()
        self.reached_beats = 0.0
        self.ended = False

    def apply(self, event: TakeEvent) -> None:
        match event:
            case Played(beat, message):
                self.player_events.append(played := MidiEvent(beat, message))
                for note in self.keyboard.feed(played):
                    self.player_notes.append(note)
                self.reached_beats = max(self.reached_beats, beat)
            case Sounded(performer, note):
                self.sounded[performer].append(note)
                self.reached_beats = max(self.reached_beats, note.onset_beats + 1 / TICKS_PER_BEAT)
                if performer in ("miles", "drum-solo"):
                    self.planned = tuple(n for n in self.planned if n.onset_beats > note.onset_beats)
            case Planned(notes):
                self.planned = notes
            case Bars(bars):
                self.bars.drop_from(bars[0].start_beats)
                for bar in bars:
                    self.bars.append(bar)
            case Turns(turns):
                self.turns.drop_from(turns[0].start_beats)
                for turn in turns:
                    self.turns.append(turn)
            case Tempo(beat, bpm):
                beat = max(beat, self.tempos[-1].beat)
                self.tempos.drop_from(beat)
                self.tempos.append(Tempo(beat, bpm))
            case Silenced(beat, performers):
                self._cut(beat, performers)
            case Ended(beat):
                self._cut(beat)
                self.reached_beats, self.ended = max(self.reached_beats, beat), True

    def _cut(self, beat: float, performers: tuple[Performer, ...] = ()) -> None:
        if not performers or "miles" in performers:
            self.planned = ()
        for notes in (self.sounded[performer] for performer in performers or self.sounded):
            notes.recent = [until(note, beat) if note.end_beats > beat else note for note in notes.recent]

    def take(self) -> Take:
        """The take up to now, with every key released."""
        events = sorted(self.player_events, key=lambda event: event.beat)
        last = events[-1].beat + 1 / TICKS_PER_BEAT if events else 0.0
        turns = self.turns[:1] + [turn for turn in self.turns[1:] if turn.start_beats < self.reached_beats]
        if turns and self.reached_beats < turns[-1].end_beats - 1:
            turns[-1] = replace(turns[-1], cut=True)
        began, played = self.began, self._bars_before(turns[-1].end_beats) if turns else 0
        return Take(
            began.chart,
            began.partner,
            began.seed,
            began.started,
            tuple(self.tempos),
            tuple(turns),
            (*events, *self.keyboard.releases(max(self.reached_beats, last))),
            tuple(sorted(self.sounded["miles"])),
            {part: tuple(sorted(self.sounded[part])) for part in CHANNELS if self.sounded[part]},
            tuple(sorted(self.sounded["left-hand"])),
            tuple(bar for turn in turns for bar in self._bars_of(turn)) if self.bars else (),
            tuple(one.bar for one in self.bars[played : played + FOLLOWING_BARS]),
            tuple(sorted(self.sounded["drum-solo"])),
            tuple(sorted(self.sounded["melody"])),
        )

    def _bars_of(self, turn: Turn) -> Sequence[TakeBar]:
        """Where a damaged journal has lost them, the first chart stands in."""
        bars = self.bars[self._bars_before(turn.start_beats) : self._bars_before(turn.end_beats)]
        return bars if len(bars) == turn.bar_count else bars_over(self.began.chart, [turn])

    def _bars_before(self, beat: float) -> int:
        return self.bars.count_to(beat - 1 / TICKS_PER_BEAT)
