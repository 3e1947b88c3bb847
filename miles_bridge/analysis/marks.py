"""Where a take's tune, key and tempo change, as a score or a picture marks it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from miles_bridge.music.chart import Key
from miles_bridge.music.take import Take

_TEMPO_DRIFT = 0.03
"""A tempo that follows a DAW's clock is an estimate, so a smaller change is marked only if a routine made it."""


class Mark(NamedTuple):
    """What is new in one bar. The rest is empty."""

    beat: float
    title: str
    key: Key | None
    bpm: int | None


def title_of(take: Take) -> str:
    """Every tune in it."""
    return " / ".join(dict.fromkeys(bar.title for bar in take.bars)) or take.chart.title


def marks_of(take: Take) -> Iterator[Mark]:
    """The changes after the first bar."""
    marked_bpm = round(take.tempos[0].bpm)
    for before, bar in zip(take.bars, take.bars[1:], strict=False):
        bpm = round(take.tempo_at((bar.start_beats + bar.end_beats) / 2))
        stepped = bar.tempo_bpm != before.tempo_bpm and bpm != marked_bpm
        new_tempo = stepped or abs(bpm / marked_bpm - 1) > _TEMPO_DRIFT
        marked_bpm = bpm if new_tempo else marked_bpm
        title, key = bar.title * (bar.title != before.title), bar.key if bar.key != before.key else None
        if title or key or new_tempo:
            yield Mark(bar.start_beats, title, key, bpm if new_tempo else None)
