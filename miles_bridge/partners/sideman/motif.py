"""Choosing the idea to take from the call."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from heapq import nlargest
from itertools import pairwise
from statistics import fmean

import numpy as np

from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.partners.sideman.devices import Device
from miles_bridge.partners.sideman.hearing import UNSETTLED_BEATS, Call
from miles_bridge.partners.sideman.memory import Memory
from miles_bridge.partners.sideman.network_input import BREATH

_MOST_NOTES = 12
_RECALLED_NOTES = 72
_LONG_REST = 3 * STEPS_PER_BEAT
_LEAST_SPAN = 30
_SHORTLIST = 40
_WHIM = 0.3


def motif_of(call: Call, device: Device, response: float, room_steps: int, memory: Memory, seed: int) -> range:
    """Indices into the call: an idea short enough to leave room for a reply, and never most of a long call."""
    count = call.settled if call.settled >= 3 else len(call.tones)
    size = round(float(np.interp(count, (3, 8, 20, 40), (3, 5, 8.5, 10.5))) * (0.72 + 0.4 * response))
    if device is Device.PICK_UP:
        return _ending(call, size, max(round(0.6 * room_steps), _LEAST_SPAN))
    if device.repeats:
        size, span = max(round(0.75 * size), 3), round(0.36 * room_steps)
    else:
        span = max(round(0.58 * room_steps), _LEAST_SPAN)
    steps, pitches = zip(*call.tones[:count], strict=True)
    moves = [after - before for before, after in pairwise(pitches)]
    cells = list(zip(moves, moves[1:], moves[2:], strict=False))
    heard = Counter(cells)
    recurs = [heard[cell] > 1 for cell in cells]
    whims = (np.random.default_rng(seed).gumbel(size=count) * _WHIM).tolist()
    starts = range(max(count - _RECALLED_NOTES, 0), count)
    most = {start: min(bisect_right(steps, steps[start] + span) - start, size + 1, _MOST_NOTES) for start in starts}
    fewest = max(min(max(most.values()), size) - 3, 1)
    windows = [range(start, start + length) for start in starts for length in range(fewest, most[start] + 1)]

    def outline(window: range) -> float:
        """A motif is best a whole phrase of about the right size, and fresh in the ear."""
        last_gap = call.gaps[window[-1]] if window.stop < count or not call.runs_on else 0
        ends = 1.0 if last_gap >= BREATH else 0.5 * (last_gap >= STEPS_PER_BEAT)
        whim: float = whims[window.start]
        return whim + call.starts_phrase(window.start) + ends + 0.4 * window.start / count - abs(len(window) - size) / 2

    def appeal(window: range) -> float:
        """It also has a shape and a rhythm of its own, or the player has insisted on it."""
        inner, gaps = moves[window.start : window.stop - 1], call.gaps[window.start : window.stop - 1]
        return (
            outline(window)
            + 0.3 * min(len(set(gaps)), 3)
            + 0.2 * min(len(set(inner)), 4)
            + 0.8 * fmean(recurs[window.start : max(window.stop - 3, 0)] or [0])
            - 1.5 * (sum(gap >= _LONG_REST for gap in gaps) + _cuts_a_phrase(call, window))
            - 1.0 * sum(abs(move) > 12 for move in inner)
            - 2.5 * memory.staleness(pitches[window.start : window.stop] * (1 + device.repeats))
        )

    return max(nlargest(_SHORTLIST, windows, key=outline), key=appeal)


def _cuts_a_phrase(call: Call, window: range) -> bool:
    """Whether it takes a scrap from the far side of a rest."""
    rests = [index for index in window[:-1] if call.gaps[index] >= 2 * STEPS_PER_BEAT]
    if not rests:
        return False
    scrap_before = rests[0] - window.start < 2 and not call.starts_phrase(window.start)
    return scrap_before or (window[-1] - rests[-1] < 3 and call.gaps[window[-1]] < BREATH)


def _ending(call: Call, size: int, span_steps: int) -> range:
    """The call's last notes. Where they begin depends only on what a draft has heard."""
    tones, settled = call.tones, call.settled or len(call.tones)
    unsettled_steps = round(UNSETTLED_BEATS * STEPS_PER_BEAT)
    end_step, expected = tones[settled - 1].step, 0
    if call.runs_on:
        expected = sum(tone.step > end_step - STEPS_PER_BEAT for tone in tones[:settled])
        end_step = call.length_steps - unsettled_steps // 2
    starts = [i for i in range(max(settled - _MOST_NOTES, 0), settled) if end_step - tones[i].step <= span_steps]
    start = max(
        starts or [settled - 1],
        key=lambda i: (
            1.6 * call.starts_phrase(i)
            - 1.5 * _cuts_a_phrase(call, range(i, settled))
            + 0.6 * (tones[i].step % (STEPS_PER_BEAT // 2) == 0)
            - abs(settled + expected - i - size - 0.3)
        ),
    )
    stop = start + 1
    while stop < min(len(tones), start + _MOST_NOTES) and tones[stop].step - tones[start].step <= 1.2 * span_steps:
        stop += 1
    return range(start, stop)
