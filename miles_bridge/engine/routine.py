"""A chart played round and round, with the key, tempo and turns that the settings give each chorus."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache
from random import Random
from typing import NamedTuple

from miles_bridge.band.styles import feel_of
from miles_bridge.music.bars import Side, TakeBar
from miles_bridge.music.chart import Changes, Chart
from miles_bridge.music.grid import feel_over
from miles_bridge.music.notes import FASTEST_BPM, SLOWEST_BPM, Note
from miles_bridge.music.swing import Feel
from miles_bridge.music.transpose import shortest_way, transposed
from miles_bridge.protocol.settings import SOLO, Settings

_SOLO_BARS = 4
"""A solo is asked for in turns of this length."""


class Span(NamedTuple):
    """The bars of one turn."""

    first: int
    end: int
    side: Side
    head: bool = False
    solo: bool = False


class _InKey(NamedTuple):
    chart: Chart
    melodies: dict[int, list[Note]]


def other(side: Side) -> Side:
    return "miles" if side == "player" else "player"


@cache
def _shuffled_keys(seed: int) -> list[int]:
    return Random(seed).sample(range(1, 12), 11)


def shapes_form(settings: Settings) -> tuple[object, ...]:
    """The settings on which a routine's bars depend, but for the band's style and the feel."""
    turns = (settings.trade_bars, settings.later_trades, settings.head_choruses, settings.choruses)
    return (
        *turns,
        settings.head_out_choruses,
        settings.swap_lead,
        settings.random_key,
        settings.key_step,
        settings.tempo_step_bpm,
    )


@dataclass(frozen=True)
class Routine:
    """Bars count from 0 at the top of its first chorus. Any one can be asked for, so that a locate lands right."""

    chart: Chart
    settings: Settings
    tempo_bpm: float | None = None
    """The first chorus's, if MILES sets the tempo."""
    semitones: int = 0
    """The first chorus's distance from the chart's key."""
    seed: int = 0
    """Of the order of random keys."""
    _keys: dict[int, _InKey] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def varies(self) -> bool:
        """Whether one chorus differs from the next by design."""
        settings = self.settings
        return bool(settings.key_step or settings.random_key or settings.later_trades or settings.swap_lead)

    @property
    def feel(self) -> Feel:
        return self.settings.feel or feel_of(self.settings.band_style, self.chart.style, self.chart.feel)

    def semitones_in(self, chorus: int) -> int:
        """Random keys go through all the others before one comes again."""
        if self.settings.random_key and chorus:
            return shortest_way(self.semitones + _shuffled_keys(self.seed)[(chorus - 1) % 11])
        return shortest_way(self.semitones + self.settings.key_step * chorus)

    def tempo_in(self, chorus: int) -> float | None:
        if self.tempo_bpm is None:
            return None
        return min(max(self.tempo_bpm + self.settings.tempo_step_bpm * chorus, SLOWEST_BPM), FASTEST_BPM)

    def span(self, bar: int) -> Span:
        """The turn that holds a bar. A chorus with a trade length of its own starts and ends its own turns."""
        settings, length = self.settings, len(self.chart.bars)
        top, side = settings.head_choruses * length, settings.first
        if bar < 0:
            return Span(bar, 0, "player", head=True)
        if bar < top:
            return Span(bar - bar % length, bar - bar % length + length, "player", head=True)
        trades, chorus = (settings.trade_bars, *settings.later_trades), (bar - top) // length
        passed = chorus if settings.swap_lead else min(chorus, len(trades) - 1)
        trade = trades[min(passed, len(trades) - 1)]
        if settings.swap_lead:
            side = other(side) if chorus % 2 else side
        else:
            for bars in trades[:passed]:
                side = "player" if bars == SOLO else other(side) if math.ceil(length / (bars or length)) % 2 else side
        top, bars = top + passed * length, _SOLO_BARS if trade == SOLO else trade or length
        index = (bar - top) // bars
        first, end = top + index * bars, top + (index + 1) * bars
        if settings.swap_lead or chorus < len(trades) - 1:
            end = min(end, top + length)
        return Span(first, end, "miles" if trade == SOLO else other(side) if index % 2 else side, solo=trade == SOLO)

    def bar(self, index: int) -> TakeBar:
        """Without its side, which `span` gives."""
        length = len(self.chart.bars)
        chorus, form_bar = divmod(index, length)
        semitones = self.semitones_in(max(chorus, 0))
        chart, melodies = self._in_key(semitones)
        bar = chart.bars[form_bar]
        return TakeBar(
            self.chart.beat_of(index),
            bar,
            index,
            chorus,
            form_bar,
            length,
            title=chart.title,
            key=chart.key,
            semitones=semitones,
            feel=feel_over(Changes((bar,)), self.feel),
            style=chart.style,
            tempo_bpm=self.tempo_in(max(chorus, 0)),
            melody=tuple(melodies.get(form_bar, ())),
        )

    def _in_key(self, semitones: int) -> _InKey:
        if semitones not in self._keys:
            chart, chorus = transposed(self.chart, semitones), self.chart.chorus
            melodies: dict[int, list[Note]] = defaultdict(list)
            for note in chart.melody:
                bar = chorus.bar_at(note.onset_beats)
                melodies[bar].append(replace(note, onset_beats=note.onset_beats - chorus.barlines_beats[bar]))
            self._keys[semitones] = _InKey(chart, melodies)
        return self._keys[semitones]
