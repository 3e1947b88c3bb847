"""Choosing the idea to take from the call."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise

import numpy as np

from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.partners.sideman.devices import Device
from miles_bridge.partners.sideman.hearing import UNSETTLED_BEATS, Call
from miles_bridge.partners.sideman.memory import Memory
from miles_bridge.partners.sideman.sight import BREATH

_MOST_NOTES = 12
_RECALLED_NOTES = 72
_LONG_REST = 3 * STEPS_PER_BEAT
_LEAST_SPAN = 30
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
    tones = call.tones[:count]
    moves = [after.pitch - before.pitch for before, after in pairwise(tones)]
    cells = Counter(zip(moves, moves[1:], moves[2:], strict=False))
    whims = np.random.default_rng(seed).gumbel(size=count) * _WHIM
    windows = [
        range(start, start + length)
        for start in range(max(count - _RECALLED_NOTES, 0), count)
        for length in range(1, min(size + 1, _MOST_NOTES) + 1)
        if start + length <= count and tones[start + length - 1].step - tones[start].step <= span
    ]
    longest = max(len(window) for window in windows)

    def appeal(window: range) -> float:
        inner = moves[window.start : window.stop - 1]
        gaps = [call.gap(i) for i in window[:-1]]
        last_gap = call.gap(window[-1]) if window.stop < count or not call.runs_on else 0
        recurs = [cells[cell] > 1 for cell in zip(inner, inner[1:], inner[2:], strict=False)]
        return float(
            whims[window.start]
            + 1.0 * call.starts_phrase(window.start)
            + 1.0 * min(last_gap // STEPS_PER_BEAT + (last_gap >= BREATH), 2) / 2
            + 0.3 * min(len(set(gaps)), 3)
            + 0.2 * min(len(set(inner)), 4)
            + 0.8 * sum(recurs) / max(len(recurs), 1)
            + 0.4 * window.start / count
            - 0.5 * abs(len(window) - size)
            - 1.5 * sum(gap >= _LONG_REST for gap in gaps)
            - 1.5 * _cuts_a_phrase(call, window)
            - 1.0 * sum(abs(move) > 12 for move in inner)
            - 2.5 * memory.staleness([tone.pitch for tone in tones[window.start : window.stop]] * (1 + device.repeats))
        )

    return max((window for window in windows if len(window) >= min(longest, size) - 3), key=appeal)


def _cuts_a_phrase(call: Call, window: range) -> bool:
    """Whether it takes a scrap from the far side of a rest."""
    rests = [index for index in window[:-1] if call.gap(index) >= 2 * STEPS_PER_BEAT]
    if not rests:
        return False
    scrap_before = rests[0] - window.start < 2 and not call.starts_phrase(window.start)
    return scrap_before or (window[-1] - rests[-1] < 3 and call.gap(window[-1]) < BREATH)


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
