"""Playing a saved take through the ports, with the same feed as when it was live."""

from __future__ import annotations

import heapq
from collections import deque
from collections.abc import Callable, Iterable
from itertools import repeat

from miles_bridge.engine.scheduler import Scheduler, Send
from miles_bridge.engine.sync.timeline import Timeline
from miles_bridge.music.midi_events import CONTROL, SUSTAIN, MidiEvent
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Take, Tempo
from miles_bridge.protocol.events import Began, Ended, Performer, Played, TakeEvent, Turns
from miles_bridge.takes.replay import feed_of, notes_from, parts_of, start_of

_AHEAD_BEATS = 4.0
_LEAD_IN_S = 0.3


class Replay:
    """The take's own tempo map is the clock. Notes join the schedule a bar or so ahead, whatever the take's length."""

    def __init__(
        self,
        take: Take,
        turn_index: int,
        now_s: float,
        send: Send,
        emit: Callable[[TakeEvent], None],
        listening: bool = False,
    ) -> None:
        index = min(max(turn_index, 0), len(take.turns) - 1)
        start = start_of(take, take.turns[index])
        self.over, self.listening = False, listening
        self.timeline = Timeline(take.tempo_at(start), start, now_s + _LEAD_IN_S)
        self._emit = emit
        self.scheduler = Scheduler(send, lambda performer, note: None)
        ends = [note.end_beats for _, notes in parts_of(take) for note in notes_from(notes, take.turns[-1].start_beats)]
        self._end_beats = max([take.turns[-1].end_beats, *ends, *(event.beat for event in take.player_events[-1:])])
        parts: list[tuple[Performer, tuple[Note, ...]]] = [("player", take.player_notes), *parts_of(take)]
        self._notes = heapq.merge(*(zip(notes_from(notes, start), repeat(who)) for who, notes in parts))
        self._next_note = next(self._notes, None)
        pedals = (e for e in take.player_events if e.message[0] & 0xF0 == CONTROL and e.message[1] == SUSTAIN)
        controls: dict[Performer, Iterable[MidiEvent]] = {"player": pedals, "miles": take.miles_expression}
        self._controls = {who: deque(e for e in events if e.beat >= start) for who, events in controls.items()}
        self._feed = feed_of(take, band_from_beats=start)
        self._next_event = next(self._feed, None)
        emit(Began(take.chart, take.partner, take.seed, take.started, take.tempos[0].bpm, replay=True))
        while self._next_event and self._next_event[0] < start:
            emit(self._next_event[1])
            self._next_event = next(self._feed, None)
        emit(Turns(take.turns[index : index + 2]))

    @property
    def next_send_beats(self) -> float:
        return self.scheduler.next_beats

    def play(self, now_beats: float) -> None:
        self.scheduler.play(now_beats)

    def hear(self, time_s: float, message: tuple[int, ...]) -> None:
        self._emit(Played(self.timeline.beat_at(time_s), message))

    def step(self, now_s: float) -> None:
        now = self.timeline.beat_at(now_s)
        while self._next_note and self._next_note[0].onset_beats < now + _AHEAD_BEATS:
            (note, performer), self._next_note = self._next_note, next(self._notes, None)
            self.scheduler.add(performer, [note])
        for performer, events in self._controls.items():
            while events and events[0].beat < now + _AHEAD_BEATS:
                self.scheduler.add_messages(performer, [events.popleft()])
        self.play(now)
        while self._next_event and self._next_event[0] <= now:
            event, self._next_event = self._next_event[1], next(self._feed, None)
            if isinstance(event, Tempo):
                self.timeline = Timeline(event.bpm, event.beat, self.timeline.time_at(event.beat))
            self._emit(event)
        if now >= self._end_beats:
            self.stop(now_s, complete=True)

    def stop(self, now_s: float, complete: bool = False) -> None:
        self.over = True
        self.scheduler.clear()
        self._emit(Ended(self.timeline.beat_at(now_s), complete))
