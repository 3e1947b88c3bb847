"""Building a take from the engine's feed. Saving, crash recovery and the window all use it."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from operator import attrgetter

from miles_bridge.engine.feed import Began, Ended, Planned, Played, Silenced, Sounded, TakeEvent, Turns, Voice
from miles_bridge.engine.shelf import Shelf
from miles_bridge.music.keys import Keyboard, MidiEvent, until
from miles_bridge.music.notes import TICKS_PER_BEAT, Note
from miles_bridge.music.take import Take, Tempo, Turn


class Recording:
    """A take so far."""

    def __init__(self, began: Began) -> None:
        self.began = began
        self.tempos: Shelf[Tempo] = Shelf(attrgetter("beat"))
        self.tempos.append(Tempo(0.0, began.tempo_bpm))
        self.turns: Shelf[Turn] = Shelf(attrgetter("start_beats"))
        self.player_events: Shelf[MidiEvent] = Shelf(attrgetter("beat"))
        self.keyboard = Keyboard()
        self.player_notes: Shelf[Note] = Shelf(attrgetter("end_beats"))
        """In order of release; `keyboard.held(beat)` has the rest."""
        self.sounded: dict[Voice, Shelf[Note]] = defaultdict(lambda: Shelf(attrgetter("onset_beats")))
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
            case Sounded(voice, note):
                self.sounded[voice].append(note)
                self.reached_beats = max(self.reached_beats, note.onset_beats + 1 / TICKS_PER_BEAT)
                if voice == "miles":
                    self.planned = tuple(n for n in self.planned if n.onset_beats > note.onset_beats)
            case Planned(notes):
                self.planned = notes
            case Turns(turns):
                self.turns.drop_from(turns[0].start_beats)
                for turn in turns:
                    self.turns.append(turn)
            case Tempo(beat, bpm):
                beat = max(beat, self.tempos[-1].beat)
                self.tempos.drop_from(beat)
                self.tempos.append(Tempo(beat, bpm))
            case Silenced(beat):
                self._cut(beat)
            case Ended(beat):
                self._cut(beat)
                self.reached_beats, self.ended = max(self.reached_beats, beat), True

    def _cut(self, beat: float) -> None:
        self.planned = ()
        for notes in self.sounded.values():
            notes.recent = [until(note, beat) if note.end_beats > beat else note for note in notes.recent]

    def take(self) -> Take:
        """The take up to now, with every key released."""
        events = sorted(self.player_events, key=lambda event: event.beat)
        last = events[-1].beat + 1 / TICKS_PER_BEAT if events else 0.0
        turns = self.turns[:1] + [turn for turn in self.turns[1:] if turn.start_beats < self.reached_beats]
        if turns and self.reached_beats < turns[-1].end_beats - 1:
            turns[-1] = replace(turns[-1], cut=True)
        began = self.began
        return Take(
            began.chart,
            began.partner,
            began.seed,
            began.started,
            tuple(self.tempos),
            tuple(turns),
            (*events, *self.keyboard.releases(max(self.reached_beats, last))),
            tuple(self.sounded["miles"]),
            {voice: tuple(sorted(n)) for voice, n in self.sounded.items() if voice != "miles" and n},
        )
