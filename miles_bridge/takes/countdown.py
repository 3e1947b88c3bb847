"""Where a running take is: whose turn it is, and for how long. The window and the terminal both show it."""

from __future__ import annotations

import math
from dataclasses import dataclass

from miles_bridge.music.bars import Side, TakeBar
from miles_bridge.music.take import Turn
from miles_bridge.protocol.events import Position
from miles_bridge.takes.recording import Recording

SIDE_NAMES: dict[Side, str] = {"player": "YOU", "miles": "MILES"}
SLACK_BEATS = 1e-6
_COUNT_IN_BARS_SHOWN = (2, 16)


@dataclass(frozen=True, slots=True)
class Countdown:
    headline: str
    then: str = ""
    """What the countdown leads to."""
    side: Side | None = None
    """Whose turn it is; None outside the turns."""
    next_side: Side | None = None
    beats_left: int = 0
    """The beat that is sounding counts, so the last one is 1."""
    bars_beats: tuple[int, ...] = ()
    """The number of beats in each bar of the turn."""
    caption: str = ""

    @property
    def closing(self) -> bool:
        """Whether the handover comes at the next barline."""
        return bool(self.bars_beats) and self.beats_left <= self.bars_beats[-1]


def beat_at(position: Position, now_s: float) -> float:
    """Where the take is when `time.perf_counter()` reads `now_s`."""
    return position.beat + (now_s - position.at_s) * position.tempo_bpm / 60


def bar_at(recording: Recording, beat: float) -> TakeBar | None:
    """None in the count-in and under the closing chord."""
    count = recording.bars.count_to(beat + SLACK_BEATS)
    return bar if count and (bar := recording.bars[count - 1]).end_beats > beat + SLACK_BEATS else None


def turn_at(recording: Recording, beat: float) -> Turn | None:
    """The last turn that has begun."""
    count = recording.turns.count_to(beat + SLACK_BEATS)
    return recording.turns[count - 1] if count else None


def name_of(owned: Turn | TakeBar) -> str:
    return "HEAD" if owned.head else SIDE_NAMES[owned.side]


def _whole(beats: float) -> int:
    return max(math.ceil(beats - SLACK_BEATS), 1)


def countdown_at(recording: Recording, beat: float) -> Countdown:
    bars, turn = recording.bars, turn_at(recording, beat)
    if turn is None:
        if not bars:
            return Countdown("Count-in")
        first, (fewest, most) = bars[0], _COUNT_IN_BARS_SHOWN
        left, beats = _whole(first.start_beats - beat), _whole(first.bar.beats)
        count_in = (beats,) * min(max(math.ceil(left / beats), fewest), most)
        return Countdown("Count-in", f"then {name_of(first)}", None, first.side, left, count_in)
    following = bar_at(recording, turn.end_beats)
    if following is None and beat >= turn.end_beats:
        return Countdown("The end")
    start = bars.count_to(turn.start_beats - SLACK_BEATS)
    bars_beats = tuple(_whole(one.bar.beats) for one in bars[start : start + turn.bar_count])
    then, next_side = (f"then {name_of(following)}", following.side) if following else ("to the end", None)
    return Countdown(name_of(turn), then, turn.side, next_side, _whole(turn.end_beats - beat), bars_beats)
