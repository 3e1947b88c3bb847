"""One chorus as a lead sheet sets it out: the bars that were published, and the chart's where none was."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from miles_bridge.music.bars import Side, TakeBar
from miles_bridge.music.chart import Bar, Chart
from miles_bridge.ui.scene import Scene

BARS_A_LINE = 4
_UNKNOWN_BAR = Bar(())


@dataclass(frozen=True, slots=True)
class Cell:
    song_bar: int
    written_bar: int
    bar: Bar
    owner: Side | None
    opens_turn: bool
    new_meter: bool


Line = tuple[Cell, ...]


def line_starts(bars: Sequence[Bar]) -> list[int]:
    """The first bar of each line. A section starts a new one."""
    starts: list[int] = []
    for index, bar in enumerate(bars):
        if not starts or bar.section or index - starts[-1] == BARS_A_LINE:
            starts.append(index)
    return starts


class Chorus:
    def __init__(self, written: Sequence[Bar], first_song_bar: int = 0, published: Sequence[TakeBar] = ()) -> None:
        """Of two bars published for one place, the later in `published` is shown."""
        self.first_song_bar = first_song_bar
        self._published = {one.form_bar: one for one in published}
        self.bars = list(written)
        for form_bar, one in self._published.items():
            self.bars[form_bar] = one.bar
        self.starts = line_starts(self.bars)

    @property
    def played(self) -> bool:
        """Whether the take reaches it."""
        return bool(self._published)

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
            written = index + 1 if bar.number is None else bar.number
            cells.append(Cell(self.first_song_bar + index, written, bar, owner, opens_turn, new_meter))
        return tuple(cells)


def choruses_around(scene: Scene, chart: Chart) -> tuple[Chorus, Chorus, Chorus]:
    """The chorus before the present one, that one, and the next."""
    bars, index = scene.bars, scene.bar_index
    now, first, end = _chorus_at(scene, index) if bars else (Chorus(chart.bars), 0, 0)
    length = len(now.bars)
    before = _chorus_at(scene, first - 1)[0] if first else Chorus(now.bars, now.first_song_bar - length)
    after = _chorus_at(scene, end)[0] if end < len(bars) else Chorus(now.bars, now.first_song_bar + length)
    return before, now, after


def _chorus_at(scene: Scene, index: int) -> tuple[Chorus, int, int]:
    """The chorus of one of the scene's bars, and the range of those bars that it was made from."""
    bars = scene.bars
    bar = bars[index]
    first_song_bar = bar.song_bar - bar.form_bar

    def belongs(one: TakeBar) -> bool:
        return (one.song_bar - one.form_bar, one.title, one.form_bars) == (first_song_bar, bar.title, bar.form_bars)

    past = list(takewhile(belongs, reversed(bars[max(index - bar.form_bars, 0) : index])))
    coming = list(takewhile(belongs, bars[index : index + bar.form_bars]))
    written = scene.chart_of(bar).bars or (_UNKNOWN_BAR,) * bar.form_bars
    chorus = Chorus(written, first_song_bar, [*reversed(past), *reversed(coming)])
    return chorus, index - len(past), index + len(coming)
