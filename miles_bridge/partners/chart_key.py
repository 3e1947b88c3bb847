"""Moving a request back into its chart's key, so that what a partner has learned holds in every key of a routine."""

from __future__ import annotations

from dataclasses import replace

from miles_bridge.music.chart import Changes
from miles_bridge.music.exchange import Request
from miles_bridge.music.notes import shifted
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.transpose import moved_bar, moved_key, shortest_way


def _moved_changes(changes: Changes, semitones: int) -> Changes:
    fifths = shortest_way(7 * semitones)
    return Changes(*(tuple(moved_bar(bar, fifths) for bar in bars) for bars in (changes.bars, changes.following)))


def moved_phrase(phrase: Phrase, semitones: int) -> Phrase:
    if not semitones:
        return phrase
    return replace(phrase, notes=shifted(phrase.notes, 0, semitones), changes=_moved_changes(phrase.changes, semitones))


def moved_request(request: Request, semitones: int) -> Request:
    if not semitones:
        return request
    changes, controls = _moved_changes(request.changes, semitones), request.controls
    bars = (
        replace(one, bar=bar, key=moved_key(one.key, semitones), melody=shifted(one.melody, 0, semitones))
        for one, bar in zip(request.bars, changes.bars, strict=True)
    )
    lowest, highest = controls.lowest_pitch + semitones, controls.highest_pitch + semitones
    return replace(
        request,
        call=moved_phrase(request.call, semitones),
        changes=changes,
        controls=replace(controls, lowest_pitch=lowest, highest_pitch=highest),
        opening=shifted(request.opening, 0, semitones),
        bars=tuple(bars),
    )
