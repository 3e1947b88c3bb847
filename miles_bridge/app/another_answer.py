"""Asking a partner to answer a take's last call again. It is a fresh partner, so the live one is never disturbed."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from miles_bridge.app.partner_runner import Lesson, PartnerRunner, Question, Result
from miles_bridge.errors import MilesError
from miles_bridge.music.chart import Chart
from miles_bridge.music.exchange import Answer, Controls, Request
from miles_bridge.music.lick import Lick, lick_of
from miles_bridge.music.line import PICKUP_BEATS
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.take import Take
from miles_bridge.partners.chart_key import moved_phrase
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.partner import Prepare, Reply
from miles_bridge.protocol.settings import Settings


def another_answer(take: Take, seed: int, settings: Settings) -> Lick:
    """By the partner and the controls that the turn had, once it has heard the exchanges before."""
    turn, results = take.turns[-1], list[Result]()
    old, name = lick_of(take, turn), turn.partner or take.partner
    runner = PartnerRunner(results.append)
    runner.do(Prepare(_chart(take, old), name, take.seed, settings.solo, settings.artist))
    for before, earlier in pairwise(take.turns[:-1]):
        if earlier.side == "miles":
            answer, semitones = take.phrase(earlier), take.bars_of(earlier)[0].semitones
            call = take.phrase(before) if before.side == "player" else replace(answer, notes=())
            runner.do(Lesson(moved_phrase(call, -semitones), moved_phrase(answer, -semitones)))
    runner.do(Question(0, name, _request(take, seed)))
    reply = results[-1]
    if not isinstance(reply, Reply) or reply.answer is None:
        causes = (one.text for one in results if isinstance(one, Notice) and one.topic == "partner")
        raise MilesError(f"There is no other answer. {next(causes, '')}")
    return _with(old, reply.answer, turn.voice == "drums")


def _chart(take: Take, lick: Lick) -> Chart:
    """A take holds only the chart that it began with."""
    return take.chart if lick.bars[0].title == take.chart.title else lick.moved(-lick.bars[0].semitones).chart


def _request(take: Take, seed: int) -> Request:
    *earlier, turn = take.turns
    bars, changes, tempo_bpm = take.bars_of(turn), take.changes_of(turn), take.tempo_at(turn.start_beats)
    called = earlier and earlier[-1].side == "player"
    call = take.phrase(earlier[-1]) if called else Phrase((), changes, tempo_bpm, turn.feel)
    silence = call.changes.length_beats - max((note.end_beats for note in call.notes), default=0.0)
    return Request(
        call,
        changes,
        seed,
        tempo_bpm,
        turn.feel,
        bars[0].chorus * bars[0].form_bars + bars[0].form_bar,
        turn.controls or Controls(),
        bars=bars,
        pickup_beats=min(max(silence, 0.0), PICKUP_BEATS / 2) if called else 0.0,
    )


def _with(lick: Lick, answer: Answer, on_drums: bool) -> Lick:
    line, drums = ((), answer.notes) if on_drums else (answer.notes, ())
    return replace(lick, notes=line, left_hand=answer.left_hand, drums=drums)
