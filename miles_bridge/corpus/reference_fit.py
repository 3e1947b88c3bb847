"""Fitting a solo to a chart: the key to move it to, and which of its bars goes where in the form."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from miles_bridge.music.chart import Bar, Chart
from miles_bridge.music.notes import shifted
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.splice import notes_of_bar, spliced

_SHIFTS = (0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5, 6)
"""In semitones, the smallest first so that it wins a tie."""
_LONGEST_BARS = 1024
_JUMP_COST = 3.0
"""Leaving the solo's own order must gain this many bars of perfect agreement."""
_DRIFT_COST = 1e-5
"""For each bar between a bar's place in the solo and its place in the result: it decides between like choruses."""
_SAME_KEY_BONUS = 0.05
"""For each bar, where only the notes tell the key."""

_Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Fit:
    phrase: Phrase
    """Whole choruses over the chart's own changes."""
    semitones: int
    agreement: float
    """Mean correlation between the solo's harmony and the chart's: 1 if they are the same, near 0 if unrelated."""
    by_chords: bool
    """False if the solo has no chords, so that its notes stood in for them and `agreement` says less."""


def fit_to_chart(solo: Phrase, chart: Chart) -> Fit:
    """Lay the solo over the form in its own order, jumping only where that follows the changes much better.

    So a solo that starts at the bridge, has a tag or stops in mid-chorus still has every bar over its own chords.
    A solo without chords is fitted by its notes.
    """
    bars = solo.changes.bars[:_LONGEST_BARS]
    has_chords = any(change.chord.tones for bar in bars for change in bar.chords)
    played = _unit([_harmony(bar) if has_chords else _sounding(solo, index) for index, bar in enumerate(bars)])
    form = _unit([_harmony(bar) for bar in chart.bars])
    likeness = np.stack([form @ np.roll(played, shift, axis=1).T for shift in _SHIFTS], axis=1)
    rewards = np.where(_in_long_rests(solo, len(bars)), -1.0, likeness)
    rewards[:, 0] += 0.0 if has_chords else _SAME_KEY_BONUS

    count = max(round(len(bars) / len(chart.bars)), 1) * len(chart.bars)
    key, path = _best_path(rewards, count)
    changes = chart.changes(0, count)
    notes = shifted(spliced(solo, path, changes), semitones=_SHIFTS[key])
    agreement = likeness[np.arange(count) % len(chart.bars), key, path].mean()
    return Fit(replace(solo, notes=notes, changes=changes), _SHIFTS[key], float(agreement), has_chords)


def _harmony(bar: Bar) -> _Floats:
    """The time for which each pitch class is in the chord; the root counts twice."""
    weights = np.zeros(12)
    ends = [change.beat for change in bar.chords[1:]] + [bar.beats]
    for change, end in zip(bar.chords, ends, strict=True):
        for pitch_class in change.chord.core + change.chord.core[:1]:
            weights[pitch_class] += end - change.beat
    return weights


def _sounding(solo: Phrase, bar: int) -> _Floats:
    weights = np.zeros(12)
    for note in notes_of_bar(solo, bar):
        weights[note.pitch % 12] += note.length_beats
    return weights


def _unit(rows: list[_Floats]) -> _Floats:
    """Centred and scaled, so that the product of two rows is their correlation."""
    centred = np.array(rows) - np.mean(rows, axis=1, keepdims=True)
    return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9))


def _in_long_rests(solo: Phrase, bar_count: int) -> NDArray[np.bool_]:
    """The bars of silences that last two bars or more, such as the other side's turns in a take."""
    silent = np.array([False, *(not notes_of_bar(solo, bar) for bar in range(bar_count)), False])
    return np.asarray(silent[1:-1] & (silent[:-2] | silent[2:]))


def _best_path(rewards: _Floats, count: int) -> tuple[int, list[int]]:
    """Viterbi over rewards[bar of the form, shift, bar of the solo]: the best shift, and its `count` solo bars."""
    places = np.arange(rewards.shape[2])
    totals = np.zeros(rewards.shape[1:])
    jumps = []
    for step in range(count):
        onward = np.full_like(totals, -np.inf)
        onward[:, 1:] = totals[:, :-1]
        leaping = totals.max(axis=1, keepdims=True) - _JUMP_COST
        jumps.append((leaping > onward, totals.argmax(axis=1)))
        before = np.maximum(onward, leaping) if step else totals
        totals = before + rewards[step % len(rewards)] - _DRIFT_COST * np.abs(places - step)
    key = int(totals.max(axis=1).round(6).argmax())
    path = [int(totals[key].argmax())]
    for jumped, origins in reversed(jumps[1:]):
        path.append(int(origins[key]) if jumped[key, path[-1]] else path[-1] - 1)
    return key, path[::-1]
