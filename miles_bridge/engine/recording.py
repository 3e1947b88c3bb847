"""Building a take from the engine's feed. Saving, crash recovery and the window all use it."""

from __future__ import annotations

from collections import defaultdict

from miles_bridge.engine.feed import Began, Ended, Planned, Played, Silenced, Sounded, TakeEvent, Turns, Voice
from miles_bridge.music.keys import Keyboard, MidiEvent
from miles_bridge.music.notes import TICKS_PER_BEAT, Note
from miles_bridge.music.take import Take, Tempo, Turn


class Recording:
    """A take so far. Its lists only grow or change at their ends."""

    def __init__(self, began: Began) -> None:
        self.began = began
        self.tempos = [Tempo(0.0, began.tempo_bpm)]
        self.turns: list[Turn] = []
        self.player_events: list[MidiEvent] = []
        self.keyboard = Keyboard()
        self.player_notes: list[Note] = []
        """In order of release; `keyboard.held(beat)` has the rest."""
        self.sounded: dict[Voice, list[Note]] = defaultdict(list)
        self.planned: tuple[Note, ...] = ()
        self.reached_beats = 0.0
        self.ended = False

    def apply(self, event: TakeEvent) -> None:
        match event:
            case Played(beat, message):
                self.player_events.append(MidiEvent(beat, message))
                self.player_notes += self.keyboard.feed(self.player_events[-1])
                self.reached_beats = max(self.reached_beats, beat)
            case Sounded(voice, note):
                self.sounded[voice].append(note)
                self.reached_beats = max(self.reached_beats, note.onset_beats + 1 / TICKS_PER_BEAT)
                if voice == "miles":
                    self.planned = tuple(n for n in self.planned if n.onset_beats > note.onset_beats)
            case Planned(notes):
                self.planned = notes
            case Turns(turns):
                while self.turns and self.turns[-1].start_beats >= turns[0].start_beats:
                    self.turns.pop()
                self.turns += turns
            case Tempo(beat, bpm):
                if self.tempos[-1].beat >= beat:
                    beat = self.tempos.pop().beat
                self.tempos.append(Tempo(beat, bpm))
            case Silenced(beat):
                self._cut(beat)
            case Ended(beat):
                self._cut(beat)
                self.reached_beats, self.ended = max(self.reached_beats, beat), True

    def _cut(self, beat: float) -> None:
        self.planned = ()
        for notes in self.sounded.values():
            for index in range(max(len(notes) - 64, 0), len(notes)):
                if (note := notes[index]).end_beats > beat:
                    notes[index] = note.spanning(note.onset_beats, max(beat, note.onset_beats + 1 / TICKS_PER_BEAT))

    def take(self) -> Take:
        """The take up to now, with every key released."""
        events = sorted(self.player_events, key=lambda event: event.beat)
        last = events[-1].beat + 1 / TICKS_PER_BEAT if events else 0.0
        began = self.began
        return Take(
            began.chart,
            began.partner,
            began.seed,
            began.started,
            tuple(self.tempos),
            tuple(self.turns[:1] + [turn for turn in self.turns[1:] if turn.start_beats < self.reached_beats]),
            (*events, *self.keyboard.releases(max(self.reached_beats, last))),
            tuple(self.sounded["miles"]),
            {voice: tuple(sorted(n)) for voice, n in self.sounded.items() if voice != "miles" and n},
        )
