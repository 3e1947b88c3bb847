"""A take's bars as its file holds them: each distinct bar once, and the runs in which they were played."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import msgspec

from miles_bridge.music.bars import Side, TakeBar
from miles_bridge.music.chart import Bar, Key
from miles_bridge.music.notes import Note
from miles_bridge.music.swing import Feel


class FormBar(msgspec.Struct, frozen=True, omit_defaults=True):
    """What stays the same each time that a bar comes round."""

    bar: Bar
    form_bar: int
    form_bars: int
    title: str = ""
    key: Key | None = None
    semitones: int = 0
    feel: Feel = "swing"
    style: str = "swing"
    melody: tuple[Note, ...] = ()


class Run(msgspec.Struct, omit_defaults=True):
    """Bars that follow each other in the song, within one chorus and one turn."""

    song_bar: int
    chorus: int
    side: Side
    bars: list[int]
    """Places in the list of distinct bars."""
    opens_turn: bool = True
    head: bool = False
    tempo_bpm: float | None = None

    def leads_to(self, bar: TakeBar) -> bool:
        own = (self.song_bar + len(self.bars), self.chorus, self.side, self.head, self.tempo_bpm)
        return not bar.opens_turn and own == (bar.song_bar, bar.chorus, bar.side, bar.head, bar.tempo_bpm)


def packed(bars: Iterable[TakeBar]) -> tuple[tuple[FormBar, ...], tuple[Run, ...]]:
    places: dict[tuple[FormBar, int | None], int] = {}
    runs: list[Run] = []
    for bar in bars:
        if not (runs and runs[-1].leads_to(bar)):
            runs.append(Run(bar.song_bar, bar.chorus, bar.side, [], bar.opens_turn, bar.head, bar.tempo_bpm))
        form_bar = FormBar(*(getattr(bar, name) for name in FormBar.__struct_fields__))
        # Bars that differ only in their written number are equal.
        runs[-1].bars.append(places.setdefault((form_bar, bar.bar.number), len(places)))
    return tuple(form_bar for form_bar, _ in places), tuple(runs)


def unpacked(form_bars: Sequence[FormBar], runs: Iterable[Run]) -> tuple[TakeBar, ...]:
    fields = [msgspec.structs.asdict(form_bar) for form_bar in form_bars]
    bars: list[TakeBar] = []
    for run in runs:
        if not all(0 <= place < len(fields) for place in run.bars):
            raise ValueError("it plays a bar that it does not hold")
        for index, place in enumerate(run.bars):
            bar = TakeBar(
                bars[-1].end_beats if bars else 0.0,
                song_bar=run.song_bar + index,
                chorus=run.chorus,
                side=run.side,
                opens_turn=run.opens_turn and not index,
                head=run.head,
                tempo_bpm=run.tempo_bpm,
                **fields[place],
            )
            bars.append(bar)
    return tuple(bars)
