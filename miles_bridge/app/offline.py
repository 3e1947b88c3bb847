"""Trading with recorded playing, faster than real time, through the live engine."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from miles_bridge.app.partner_runner import Job, PartnerRunner, Prepared, Result, job_for
from miles_bridge.engine.performance import Lineup, Performance
from miles_bridge.engine.turns import TurnPlan
from miles_bridge.errors import MilesError
from miles_bridge.music.backing import Backing
from miles_bridge.music.chart import Chart
from miles_bridge.music.midi_events import MidiEvent, is_press
from miles_bridge.music.notes import FASTEST_BPM, SLOWEST_BPM
from miles_bridge.music.take import Take, Tempo
from miles_bridge.partners.registry import is_built_in
from miles_bridge.protocol.events import Began, Notice, TakeEvent
from miles_bridge.protocol.partner import PartnerOrder, Prepare, Reply
from miles_bridge.protocol.settings import Settings
from miles_bridge.takes.recording import Recording

MAX_TURNS = 5000


def trade(
    chart: Chart,
    settings: Settings,
    player_events: Sequence[MidiEvent],
    tempos: Sequence[Tempo],
    backing: Backing | None = None,
    notify: Callable[[Notice], None] = lambda notice: None,
) -> Take:
    """Play to the end of `settings.choruses`, or else of the MILES turn that follows the last call.

    Events and tempos are sorted, the first tempo is on beat 0, and no seed means seed 0.
    """
    end_beats = _end_beats(chart, settings, player_events)
    with ExitStack() as stack:
        desk = _Desk(notify, stack, in_process=is_built_in(settings.partner))
        seed = settings.seed or 0
        desk.take_in(Prepare(chart, settings.partner, seed, settings.solo, settings.artist))
        tempos = [Tempo(tempo.beat, min(max(tempo.bpm, SLOWEST_BPM), FASTEST_BPM)) for tempo in tempos]
        inputs: list[MidiEvent | Tempo] = sorted([*tempos[1:], *player_events], key=lambda event: event.beat)
        lineup = Lineup(chart, settings, seed, backing, keep_band=True)
        start = min([0.0, *(event.beat for event in inputs[:1])])
        performance = Performance(lineup, start, tempos[0].bpm, lambda outlet, message: None, desk.take_in)

        def run_to(beat: float) -> None:
            while not performance.over and (due := performance.due_beats) <= beat and due < end_beats:
                performance.step(due)
                while desk.replies:
                    performance.receive(desk.replies.popleft())

        for event in inputs:
            run_to(event.beat)
            if event.beat >= end_beats or performance.over:
                break
            if isinstance(event, Tempo):
                performance.set_tempo(event.beat, event.bpm)
            else:
                performance.hear(*event)
        run_to(end_beats)
        if not performance.over:
            performance.now_beats = end_beats
            performance.stop(complete=True)
    assert desk.recording is not None
    return desk.recording.take()


def _end_beats(chart: Chart, settings: Settings, events: Sequence[MidiEvent]) -> float:
    plan = TurnPlan.of(chart, settings)
    last_press = next((event.beat for event in reversed(events) if is_press(event.message)), 0.0)
    turn = plan.turn_from(0)
    for _ in range(MAX_TURNS):
        if turn is None:
            return math.inf
        answers_a_call = turn.side == "miles" and turn.song_bar > 0
        if settings.choruses is None and answers_a_call and turn.end_beats > last_press:
            return turn.end_beats
        turn = plan.turn_from(turn.song_bar + turn.bar_count)
    raise MilesError(f"that take would be longer than the limit of {MAX_TURNS:,} turns")


class _Desk:
    """Records the engine's feed, and has its orders carried out at once. A plug-in runs in a process of its own."""

    def __init__(self, notify: Callable[[Notice], None], stack: ExitStack, in_process: bool) -> None:
        self.recording: Recording | None = None
        self.replies: deque[Reply] = deque()
        self._notify = notify
        self._do: Callable[[Job], None] = PartnerRunner(self._result).do
        if not in_process:
            from miles_bridge.app.processes.partner import PartnerProcess

            process = PartnerProcess(self._result)
            stack.callback(process.end)

            def do(job: Job) -> None:
                process.do(job)
                process.wait()

            self._do = do

    def take_in(self, event: TakeEvent | PartnerOrder) -> None:
        if isinstance(event, PartnerOrder):
            self._do(job_for(event, self.recording))
        elif isinstance(event, Began):
            self.recording = Recording(event)
        elif self.recording is not None:
            self.recording.apply(event)

    def _result(self, result: Result) -> None:
        if isinstance(result, Reply):
            self.replies.append(result)
        elif isinstance(result, Notice):
            self._notify(result)
        elif isinstance(result, Prepared) and result.error and self.recording is None:
            raise MilesError(result.error)
