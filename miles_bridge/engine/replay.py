"""Playing a saved take through the ports, with the same feed as when it was live."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable

from miles_bridge.engine.scheduler import Scheduler, Send
from miles_bridge.engine.sync.timeline import Timeline
from miles_bridge.music.line import PICKUP_BEATS
from miles_bridge.music.midi_events import CONTROL, SUSTAIN
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Take, Tempo
from miles_bridge.protocol.events import Began, Ended, Performer, Planned, Played, Sounded, TakeEvent, Turns

_AHEAD_BEATS = 4.0
_LEAD_IN_S = 0.3


class Replay:
    """The take's own tempo map is the clock. Notes join the schedule a bar or so ahead, whatever the take's length."""

    def __init__(
        self, take: Take, turn_index: int, now_s: float, send: Send, emit: Callable[[TakeEvent], None]
    ) -> None:
        turn = take.turns[min(max(turn_index, 0), len(take.turns) - 1)]
        pickups = [n.onset_beats for n in take.player_notes if 0 < turn.start_beats - n.onset_beats <= PICKUP_BEATS]
        start = min([turn.start_beats, *pickups * (turn.side == "player")])
        self.over = False
        self.timeline = Timeline(take.tempo_at(start), start, now_s + _LEAD_IN_S)
        self._emit = emit
        self._scheduler = Scheduler(send, lambda performer, note: None)
        self._end_beats = max([take.turns[-1].end_beats, *(event.beat for event in take.player_events[-1:])])
        parts: list[tuple[Performer, tuple[Note, ...]]] = [("player", take.player_notes), ("miles", take.miles_notes)]
        parts += take.band_notes.items()
        self._notes = deque(sorted((n, who) for who, notes in parts for n in notes if n.onset_beats >= start))
        pedals = (event for event in take.player_events if event.message[0] & 0xF0 == CONTROL)
        self._pedals = deque(event for event in pedals if event.message[1] == SUSTAIN and event.beat >= start)
        self._feed = deque(sorted(_feed_of(take), key=lambda entry: entry[0]))
        emit(Began(take.chart, take.partner, take.seed, take.started, take.tempos[0].bpm, replay=True))
        while self._feed and self._feed[0][0] < start:
            emit(self._feed.popleft()[1])
        emit(Turns(take.turns[take.turns.index(turn) :][:2]))

    @property
    def next_send_beats(self) -> float:
        return self._scheduler.next_beats

    def play(self, now_beats: float) -> None:
        self._scheduler.play(now_beats)

    def step(self, now_s: float) -> None:
        now = self.timeline.beat_at(now_s)
        while self._notes and self._notes[0][0].onset_beats < now + _AHEAD_BEATS:
            note, performer = self._notes.popleft()
            self._scheduler.add(performer, [note])
        while self._pedals and self._pedals[0].beat < now + _AHEAD_BEATS:
            beat, message = self._pedals.popleft()
            self._scheduler.add_pedal(beat, message[2])
        self.play(now)
        while self._feed and self._feed[0][0] <= now:
            event = self._feed.popleft()[1]
            if isinstance(event, Tempo):
                self.timeline = Timeline(event.bpm, event.beat, self.timeline.time_at(event.beat))
            self._emit(event)
        if now >= self._end_beats:
            self.stop(now_s, complete=True)

    def stop(self, now_s: float, complete: bool = False) -> None:
        self.over = True
        self._scheduler.clear()
        self._emit(Ended(self.timeline.beat_at(now_s), complete))


def _feed_of(take: Take) -> list[tuple[float, TakeEvent]]:
    feed: list[tuple[float, TakeEvent]] = [(tempo.beat, tempo) for tempo in take.tempos[1:]]
    notes = deque(take.miles_notes)
    for index, turn in enumerate(take.turns):
        feed.append((turn.start_beats, Turns(take.turns[index : index + 2])))
        answer = []
        while notes and notes[0].onset_beats < turn.end_beats:
            answer.append(notes.popleft())
        if answer:
            feed.append((turn.start_beats - 1, Planned(tuple(answer))))
    feed += [(event.beat, Played(*event)) for event in take.player_events]
    return feed + [(note.onset_beats, Sounded("miles", note)) for note in take.miles_notes]
