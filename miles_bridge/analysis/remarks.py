"""The figures of a take, or of many, in a musician's words."""

from __future__ import annotations

from cmath import rect
from collections.abc import Iterator, Sequence
from math import tau
from statistics import fmean, median, pstdev
from typing import NamedTuple

from miles_bridge.analysis.features import Observations, pooled
from miles_bridge.analysis.marks import marks_of, title_of
from miles_bridge.analysis.measures import MEASURES, Measure
from miles_bridge.analysis.turns import MeasuredTake, means_of, on_drums
from miles_bridge.music.chords.key import key_name

_NOTICEABLE_MS = 10
_LOOSE_MS, _LOOSE_PULSES = 40, 0.1
_LEAST_NOTES, _LEAST_REPLY_NOTES = 8, 4
_DIVISIONS = (1, 2, 3, 4, 6)
_BEYOND_CHANCE = 7.5
"""Rayleigh's statistic. Random times reach it on one of the divisions in at most 3 takes of 1,000."""
_SCATTERED = 0.5
_CLOSE_EDIT_SHARE = 0.5
"""Random playing lies around 0.75 from what MILES played."""


class Progress(NamedTuple):
    measure: Measure
    earlier: float | None
    later: float | None

    @property
    def change(self) -> float | None:
        return None if self.earlier is None or self.later is None else self.later - self.earlier


def heading(one: MeasuredTake) -> str:
    """Such as "Blues, with sideman, 120 bpm, 24 bars, 2026-01-31 20:15"."""
    take = one.take
    tempos = [round(take.tempos[0].bpm), *(mark.bpm for mark in marks_of(take) if mark.bpm)]
    keys = list(dict.fromkeys(key_name(bar.key) for bar in take.bars if bar.key))
    parts = (
        title_of(take),
        one.partners and f"with {one.partners}",
        f"{len(keys)} keys from {keys[0]}" if keys[1:] else "",
        f"{min(tempos)} to {max(tempos)} bpm" if tempos[1:] else f"{tempos[0]} bpm",
        f"{len(take.bars)} bars",
        one.started and f"{one.started:%Y-%m-%d %H:%M}",
    )
    return ", ".join(part for part in parts if part)


def remarks(one: MeasuredTake) -> list[str]:
    """Only what the notes bear out: playing at random earns no praise, and a handful of notes no verdict."""
    turns = one.traded("player")
    played = sum(turn.features.note_count > 0 for turn in turns)
    drummed = sum(map(on_drums, one.take.turns))
    said = [f"MILES played the drums in {drummed} of its turns, which its figures leave out."] * bool(drummed)
    if not played:
        return ["You played nothing in your turns." if turns else "You had no turn to trade in.", *said]
    if played < len(turns):
        said.append(f"You played in {played} of your {len(turns)} turns.")
    observed = pooled(turn.observed for turn in turns)
    said += _on_timing(observed)
    if len(observed.chord_tones) >= _LEAST_NOTES:
        share, by_chance = fmean(observed.chord_tones), fmean(observed.chord_sizes) / 12
        said.append(f"{share:.0%} of your notes were chord tones. Random keys would give {by_chance:.0%}.")
    replies = [turn for turn in turns if turn.edit_share is not None and turn.features.note_count >= _LEAST_REPLY_NOTES]
    closest = min(replies, key=lambda turn: turn.edit_share or 0, default=None)
    if closest and (closest.edit_share or 0) < _CLOSE_EDIT_SHARE:
        said.append(f"Your closest reply to MILES begins in {closest.first_bar.place}.")
    if late := sum(bool(turn.turn.misses) for turn in one.turns):
        said.append(f"MILES was late in {late} of its turns.")
    return said


def _gathering(places: Sequence[float]) -> float:
    """How tightly notes gather on some division of the beat: 1 if they are all exact, and near 0 if at random."""
    return max(abs(sum(rect(1, tau * division * place) for place in places)) for division in _DIVISIONS) / len(places)


def _on_timing(observed: Observations) -> Iterator[str]:
    """Random notes are on the beat on average, so a place against it is named only once their spread rules that out."""
    count = len(observed.places)
    if count < _LEAST_NOTES:
        return
    gathering = _gathering(observed.places)
    if count * gathering**2 < _BEYOND_CHANCE:
        if count >= 2 * _LEAST_NOTES and gathering < _SCATTERED:
            yield "Your notes were spread too widely to show a steady time."
        return
    if len(observed.lateness_ms) >= _LEAST_NOTES:
        late_ms, spread_ms = median(observed.lateness_ms), pstdev(observed.lateness_ms)
        noticeable = abs(late_ms) >= _NOTICEABLE_MS
        place = f"{abs(late_ms):.0f} ms {'behind' if late_ms > 0 else 'ahead of'}"
        if spread_ms > _LOOSE_MS or pstdev(observed.lateness_pulses) > _LOOSE_PULSES:
            yield f"Your timing was loose, with a spread of {spread_ms:.0f} ms."
        else:
            yield f"You sat {place if noticeable else 'on'} the beat, give or take {spread_ms:.0f} ms."
    if len(observed.swing_ratios) >= _LEAST_NOTES / 2:
        ratio = median(observed.swing_ratios)
        kinds = ((1.2, "straight"), (1.7, "lightly swung"), (2.4, "swung like triplets"))
        kind = next((name for limit, name in kinds if ratio < limit), "almost dotted")
        yield f"Your eighths were {kind}, at {ratio:.1f} to 1."


def progress(takes: Sequence[MeasuredTake]) -> list[Progress]:
    """The player's figures over the earlier half of the takes and over the later half. A middle take is in neither."""
    half = len(takes) // 2
    earlier, later = (
        means_of([turn for one in some for turn in one.traded("player")])
        for some in (takes[:half], takes[len(takes) - half :])
    )
    return [Progress(measure, earlier[measure.key], later[measure.key]) for measure in MEASURES]
