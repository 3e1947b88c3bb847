"""Between bars and the pulses on which chords are recognised."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from miles_bridge.music.chart import Bar, Change

Meter = tuple[int, int]


def pulses_of(meter: Meter) -> list[float]:
    """The beats of a bar on which a chord may start: dotted quarters in 6/8 and its like, and otherwise quarters."""
    count, unit = meter
    pulse = 1.5 if unit == 8 and count % 3 == 0 else 1.0
    return [index * pulse for index in range(math.ceil(count * 4 / unit / pulse))]


def barred(changes: Sequence[Change], meters: Sequence[Meter]) -> list[Bar]:
    """Changes whose beats count from the start, the first on beat 0, cut into bars."""
    starts, bars, downbeat = [change.beat for change in changes], [], 0.0
    for meter in meters:
        end = downbeat + meter[0] * 4 / meter[1]
        chords: list[Change] = []
        for change in changes[bisect_right(starts, downbeat) - 1 : bisect_right(starts, end - 1e-6)]:
            if not chords or change.chord != chords[-1].chord:
                chords.append(replace(change, beat=max(change.beat - downbeat, 0.0)))
        bars.append(Bar(tuple(chords), meter))
        downbeat = end
    return bars
