"""The figures of a take, or of many, in a musician's words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from miles_bridge.analysis.features import mean
from miles_bridge.analysis.measures import MEASURES, Measure
from miles_bridge.analysis.turns import MeasuredTake

_NOTICEABLE_MS = 10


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
    parts = (
        take.chart.title,
        one.partners and f"with {one.partners}",
        f"{take.tempos[0].bpm:.0f} bpm",
        f"{len(take.changes.bars)} bars",
        one.started and f"{one.started:%Y-%m-%d %H:%M}",
    )
    return ", ".join(part for part in parts if part)


def remarks(one: MeasuredTake) -> list[str]:
    turns, means = one.traded("player"), one.means["player"]
    played = sum(turn.features.note_count > 0 for turn in turns)
    if not played:
        return ["You played nothing in your turns." if turns else "You had no turn to trade in."]
    said = []
    if played < len(turns):
        said.append(f"You played in {played} of your {len(turns)} turns.")
    if (late_ms := means["timing_ms"]) is not None:
        place = f"{abs(late_ms):.0f} ms {'behind' if late_ms > 0 else 'ahead of'}"
        spread = "" if means["timing_spread_ms"] is None else f", give or take {means['timing_spread_ms']:.0f} ms"
        said.append(f"You sat {place if abs(late_ms) >= _NOTICEABLE_MS else 'on'} the beat{spread}.")
    if (ratio := means["swing_ratio"]) is not None:
        kinds = ((1.2, "straight"), (1.7, "lightly swung"), (2.4, "swung like triplets"))
        kind = next((name for limit, name in kinds if ratio < limit), "almost dotted")
        said.append(f"Your eighths were {kind}, at {ratio:.1f} to 1.")
    if (share := means["chord_tone_share"]) is not None:
        said.append(f"{share:.0%} of your notes were chord tones.")
    echoes = [(turn.edit_share, turn.turn.start_beats) for turn in turns if turn.edit_share is not None]
    if len(echoes) > 1:
        bar = one.take.changes.bar_at(min(echoes)[1]) + 1
        said.append(f"Your closest reply to MILES begins in bar {bar}.")
    if late := sum(bool(turn.turn.misses) for turn in one.turns):
        said.append(f"MILES was late in {late} of its turns.")
    return said


def progress(takes: Sequence[MeasuredTake]) -> list[Progress]:
    """The player's means over the earlier half of the takes and over the later half. A middle take is in neither."""
    half = len(takes) // 2

    def over(some: Sequence[MeasuredTake], key: str) -> float | None:
        return mean([value for one in some if (value := one.means["player"][key]) is not None])

    return [Progress(m, over(takes[:half], m.key), over(takes[len(takes) - half :], m.key)) for m in MEASURES]
