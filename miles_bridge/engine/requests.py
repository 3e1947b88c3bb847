"""Turning the engine's asks into what a partner or the band reads. This work is kept out of the timing process."""

from __future__ import annotations

from itertools import takewhile

from miles_bridge.music.backing import BandRequest
from miles_bridge.music.bars import changes_of
from miles_bridge.music.exchange import Controls, Request
from miles_bridge.music.line import PICKUP_BEATS, CallWindow, line_of
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.phrase import Phrase
from miles_bridge.protocol.band import AskBand
from miles_bridge.protocol.partner import Ask, Settled
from miles_bridge.takes.recording import Recording

_OUT_OF_ORDER_BEATS = 16
"""Notes that the echo guard held back are recorded a little out of order."""
_BARS_IN_VIEW, _BARS_HEARD = 8, 4
_SENT_BEATS = 0.25
"""MILES's notes of this long ago are sure to have been reported."""


def _played(recording: Recording, first: float, until: float) -> list[Note]:
    """The player's notes that began in a stretch, as they stood at its end, however much has been recorded since."""
    recent = takewhile(lambda note: note.end_beats >= first - _OUT_OF_ORDER_BEATS, reversed(recording.player_notes))
    return sorted(
        note.spanning(note.onset_beats, min(note.end_beats, until))
        for note in (*recent, *recording.keyboard.held(until))
        if first <= note.onset_beats < until
    )


def heard_call(ask: Ask, recording: Recording) -> Phrase:
    start, changes, _ = ask.call
    if start is None:
        return Phrase((), changes, ask.tempo_bpm, ask.turn.feel)
    notes = _played(recording, start - PICKUP_BEATS, ask.heard_beats)
    line = line_of(notes, CallWindow(start, start + changes.length_beats), ask.tempo_bpm)
    return Phrase(shifted(line, -start), changes, ask.tempo_bpm, ask.turn.feel)


def request_for(ask: Ask, recording: Recording) -> Request:
    turn = ask.turn
    return Request(
        heard_call(ask, recording),
        changes_of(ask.bars, turn.bar_count),
        ask.seed,
        ask.tempo_bpm,
        turn.feel,
        ask.bars[0].chorus * ask.bars[0].form_bars + ask.bars[0].form_bar,
        turn.controls or Controls(),
        shifted(ask.opening, -turn.start_beats),
        ask.free_from_beats - turn.start_beats,
        ask.final,
        ask.bars[: turn.bar_count],
        ask.pickup_beats,
        ask.bars_left,
    )


def exchange_of(settled: Settled, recording: Recording) -> tuple[Phrase, Phrase]:
    """The call and its answer's line."""
    request = request_for(settled.ask, recording)
    notes = () if request.controls.voice == "drums" else shifted(settled.notes, -settled.ask.turn.start_beats)
    return request.call, Phrase(notes, request.changes, request.tempo_bpm, request.feel)


def band_request(ask: AskBand, recording: Recording) -> BandRequest:
    bars, start = recording.bars, ask.start_beats
    index = max(bars.count_to(start + 1e-6) - 1, 0)
    if ask.occasion == "count-in":
        index = min(index + max(-bars[index].song_bar, 0), len(bars) - 1)
    bar = bars[index]
    first = start - _BARS_HEARD * bar.bar.beats
    own = (recording.sounded[hand] for hand in ("miles", "left-hand", "drum-solo"))
    sent = (
        note for notes in own for note in notes[notes.count_to(first) : notes.count_to(ask.heard_beats - _SENT_BEATS)]
    )
    return BandRequest(
        ask.occasion,
        bar,
        tuple(bars[max(index - _BARS_IN_VIEW, 0) : index]),
        tuple(bars[index + 1 : index + 1 + _BARS_IN_VIEW]),
        ask.tempo_bpm,
        shifted(_played(recording, first, ask.heard_beats), -start),
        shifted(sorted(sent), -start),
        ask.heard_beats - start,
        voice=ask.voice,
        follow=ask.follow,
        solo=ask.solo,
    )
