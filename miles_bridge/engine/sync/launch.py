"""Where a DAW starts under Link.

Link shares the moment at which play was pressed. Each peer then waits for the next multiple of its own quantum, which
Link does not share. Only the user, or the DAW's MIDI clock, can say what that is.
"""

from __future__ import annotations

_FURTHEST_BEATS = 32
"""Eight bars, the longest launch quantization in Live. A start beyond that is another event."""
_REMEDY = "set the DAW's launch quantization to one bar, or give it in beats with --launch-quantum"

UNCONFIRMED = (
    f"Link does not say where the DAW starts, so MILES takes the next downbeat. If their bars differ, {_REMEDY}."
)


def shift_of(link_beat: float) -> str:
    """How a DAW's start missed MILES's, which was at beat 0; nothing if it did not."""
    beats = round(link_beat)
    if not 0 < abs(beats) <= _FURTHEST_BEATS:
        return ""
    side = "after" if beats > 0 else "before"
    return f"The DAW started {abs(beats)} beat{'s' * (abs(beats) > 1)} {side} MILES's Link downbeat."


SHIFT_FIX = f"MILES moves to its song position. To start together, {_REMEDY}."
