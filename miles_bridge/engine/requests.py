"""Turning the engine's asks into what a partner reads. This work is kept out of the timing process."""

from __future__ import annotations

from itertools import takewhile

from miles_bridge.music.exchange import Controls, Request
from miles_bridge.music.line import PICKUP_BEATS, CallWindow, line_of
from miles_bridge.music.notes import shifted
from miles_bridge.music.phrase import Phrase
from miles_bridge.protocol.partner import Ask, Settled
from miles_bridge.takes.recording import Recording

_OUT_OF_ORDER_BEATS = 16
"""Notes that the echo guard held back are recorded a little out of order."""


def heard_call(ask: Ask, recording: Recording) -> Phrase:
    """The player's line as it stood at `ask.heard_beats`, however much has been recorded since."""
    chart, call, until = recording.began.chart, ask.call, ask.heard_beats
    if call is None:
        bars = ask.turn.bar_count
        return Phrase((), chart.changes(ask.turn.song_bar - bars, bars), ask.tempo_bpm, ask.turn.feel)
    earliest = call.start_beats - PICKUP_BEATS - _OUT_OF_ORDER_BEATS
    recent = takewhile(lambda note: note.end_beats >= earliest, reversed(recording.player_notes))
    notes = [
        note.spanning(note.onset_beats, min(note.end_beats, until))
        for note in (*recent, *recording.keyboard.held(until))
        if note.onset_beats < until
    ]
    line = line_of(notes, CallWindow(call.start_beats, call.end_beats), ask.tempo_bpm)
    changes = chart.changes(call.song_bar, call.bar_count)
    return Phrase(shifted(line, -call.start_beats), changes, ask.tempo_bpm, ask.turn.feel)


def request_for(ask: Ask, recording: Recording) -> Request:
    turn = ask.turn
    return Request(
        heard_call(ask, recording),
        recording.began.chart.changes(turn.song_bar, turn.bar_count),
        ask.seed,
        ask.tempo_bpm,
        turn.feel,
        turn.song_bar,
        turn.controls or Controls(),
        shifted(ask.opening, -turn.start_beats),
        ask.free_from_beats - turn.start_beats,
        ask.final,
    )


def exchange_of(settled: Settled, recording: Recording) -> tuple[Phrase, Phrase]:
    """The call and its answer."""
    request = request_for(settled.ask, recording)
    notes = shifted(settled.notes, -settled.ask.turn.start_beats)
    return request.call, Phrase(notes, request.changes, request.tempo_bpm, request.feel)
