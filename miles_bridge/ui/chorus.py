"""One chorus as a lead sheet sets it out: the bars that were published, and the chart's where none was."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from miles_bridge.music.bars import Side, TakeBar
from miles_bridge.music.chart import Bar, Chart, Key
from miles_bridge.ui.scene import Scene

BARS_A_LINE = 4
_UNKNOWN_BAR = Bar(())


@dataclass(frozen=True, slots=True)
class Cell:
    song_bar: int
    form_bar: int
    written_bar: int
    bar: Bar
    owner: Side | None
    opens_turn: bool
    new_meter: bool
    title: str
    key: Key | None


Line = tuple[Cell, ...]


def line_starts(bars: Sequence[Bar]) -> list[int]:
    """The first bar of each line. A section starts a new one."""
    starts: list[int] = []
    for index, bar in enumerate(bars):
        if not starts or bar.section or index - starts[-1] == BARS_A_LINE:
            starts.append(index)
    return starts


class Chorus:
    def __init__(self, chart: Chart, first_song_bar: int = 0, published: Sequence[TakeBar] = (), now: int = 0) -> None:
        """Of two bars published for one place, the later is shown. Those before `now` read as the chart does now."""
        self.first_song_bar, self._chart, self._now = first_song_bar, chart, now if chart.bars else 0
        self._published = {one.form_bar: one for one in published}
        self.bars = list(chart.bars) or [_UNKNOWN_BAR] * published[0].form_bars
        for form_bar, one in self._published.items():
            if form_bar >= self._now:
                self.bars[form_bar] = one.bar
        self.starts = line_starts(self.bars)

    def line_of(self, form_bar: int) -> int:
        return bisect_right(self.starts, form_bar) - 1

    def line(self, number: int) -> Line:
        end = self.starts[number + 1] if number + 1 < len(self.starts) else len(self.bars)
        cells: list[Cell] = []
        for index in range(self.starts[number], end):
            bar, one = self.bars[index], self._published.get(index)
            owner = one.side if one else None
            opens_turn = not cells or owner != cells[-1].owner or bool(one and one.opens_turn)
            new_meter = bar.meter != (self.bars[index - 1].meter if index else (4, 4))
            key = one.key if one and index >= self._now else self._chart.key
            written = index + 1 if bar.number is None else bar.number
            cells.append(
                Cell(
                    self.first_song_bar + index,
                    index,
                    written,
                    bar,
                    owner,
                    opens_turn,
                    new_meter,
                    self._chart.title,
                    key,
                )
            )
        return tuple(cells)


def choruses_from(scene: Scene, chart: Chart) -> tuple[Chorus, Chorus]:
    """The present chorus, and the next."""
    now, end = _chorus_at(scene, scene.bar_index) if scene.bars else (Chorus(chart), 0)
    return now, _chorus_at(scene, end)[0] if end < len(scene.bars) else now


def _chorus_at(scene: Scene, index: int) -> tuple[Chorus, int]:
    """The chorus of one of the scene's bars, and the index of the first bar after it."""
    bars = scene.bars
    bar = bars[index]
    first_song_bar = bar.song_bar - bar.form_bar

    def belongs(one: TakeBar) -> bool:
        return (one.song_bar - one.form_bar, one.title, one.form_bars) == (first_song_bar, bar.title, bar.form_bars)

    past = list(takewhile(belongs, reversed(bars[max(index - bar.form_bars, 0) : index])))
    coming = list(takewhile(belongs, bars[index : index + bar.form_bars]))
    chorus = Chorus(scene.chart_of(bar), first_song_bar, [*reversed(past), *reversed(coming)], bar.form_bar)
    return chorus, index + len(coming)
