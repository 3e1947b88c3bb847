"""Trading with recorded playing, faster than real time, through the live engine."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from miles_bridge.app.dispatcher import Dispatcher
from miles_bridge.app.partner_runner import Job, PartnerRunner, Result
from miles_bridge.engine.performance import Lineup, Performance
from miles_bridge.engine.plan import Plan
from miles_bridge.errors import MilesError
from miles_bridge.music.chart import Chart
from miles_bridge.music.midi_events import MidiEvent, is_press
from miles_bridge.music.notes import FASTEST_BPM, SLOWEST_BPM
from miles_bridge.music.take import Take, Tempo
from miles_bridge.partners.registry import is_built_in
from miles_bridge.protocol.band import BandReply
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.partner import Prepare, Reply
from miles_bridge.protocol.settings import Settings

MAX_TURNS = 5000


def trade(
    chart: Chart,
    settings: Settings,
    player_events: Sequence[MidiEvent],
    tempos: Sequence[Tempo],
    band: bool = False,
    notify: Callable[[Notice], None] = lambda notice: None,
) -> Take:
    """Play to the end of `settings.choruses`, or else of the MILES turn that follows the last call.

    Events and tempos are sorted, the first tempo is on beat 0, and no seed means seed 0. A tempo step takes the place
    of all tempos but the first.
    """
    end_beats = _end_beats(chart, settings, player_events)
    if settings.head_out_choruses and settings.choruses is None:
        traded = math.ceil(end_beats / chart.chorus.length_beats)
        settings, end_beats = replace(settings, choruses=traded + settings.head_out_choruses), math.inf
    replies: deque[Reply | BandReply] = deque()

    def take_result(result: Result) -> None:
        if isinstance(result, Reply):
            replies.append(result)
        elif isinstance(result, Notice):
            notify(result)
        elif result.error and dispatcher.recording is None:
            raise MilesError(result.error)

    def run_to(beat: float) -> None:
        while not performance.over:
            while replies:
                performance.receive(replies.popleft())
            if (due := performance.due_beats) > beat or due >= end_beats:
                return
            performance.step(due)

    with _partner(settings.partner, take_result) as ask_partner:
        dispatcher, seed, stepped = Dispatcher(replies.append, ask_partner), settings.seed or 0, settings.tempo_step_bpm
        dispatcher.take_in(Prepare(chart, settings.partner, seed, settings.solo, settings.artist))
        first, *later = (Tempo(tempo.beat, min(max(tempo.bpm, SLOWEST_BPM), FASTEST_BPM)) for tempo in tempos)
        inputs: list[MidiEvent | Tempo] = sorted([*later * (not stepped), *player_events], key=lambda event: event.beat)
        lineup = Lineup(chart, settings, seed, band, lead_tempo=(lambda tempo: True) if stepped else None)
        start = min([0.0, *(event.beat for event in inputs[:1])])
        performance = Performance(lineup, start, first.bpm, lambda outlet, message: None, dispatcher.take_in)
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
            performance.position.now_beats = end_beats
            performance.stop(complete=True)
    assert dispatcher.recording is not None
    return dispatcher.recording.take()


def _end_beats(chart: Chart, settings: Settings, events: Sequence[MidiEvent]) -> float:
    plan = Plan.of(chart, settings)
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


@contextmanager
def _partner(name: str, tell: Callable[[Result], None]) -> Iterator[Callable[[Job], None]]:
    """Does each job before it returns. A plug-in runs in a process of its own."""
    if is_built_in(name):
        yield PartnerRunner(tell).do
        return
    from miles_bridge.app.processes.partner import PartnerProcess

    process = PartnerProcess(tell)

    def do(job: Job) -> None:
        process.do(job)
        process.wait()

    try:
        yield do
    finally:
        process.end()
