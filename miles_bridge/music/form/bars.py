"""From written bars, in an order of play, to the bars and melody of a chart."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import isclose

from miles_bridge.music.chart import Bar, Change
from miles_bridge.music.chords.chord import NO_CHORD
from miles_bridge.music.form.marks import Sheet, WrittenBar
from miles_bridge.music.form.unroll import Form
from miles_bridge.music.notes import Note, shifted


@dataclass(frozen=True, slots=True)
class UnrolledBars:
    bars: tuple[Bar, ...]
    melody: tuple[Note, ...]


def played(sheet: Sheet, form: Form, order: list[int], *, with_pickup: bool = False) -> UnrolledBars:
    written = _spelled_out(sheet, form)
    bars = _whole_bars(sheet, [written[index] for index in order], written[0], with_pickup)
    melody: list[Note] = []
    downbeat = 0.0
    for bar in bars:
        notes = list(shifted((note for note in bar.notes if note.onset_beats < bar.beats), downbeat))
        held = melody and notes and melody[-1].pitch == notes[0].pitch
        if bar.tied_in and held and melody[-1].end_beats > notes[0].onset_beats - 0.01:
            melody[-1] = melody[-1].spanning(melody[-1].onset_beats, notes.pop(0).end_beats)
        melody += notes
        downbeat += bar.beats
    return UnrolledBars(
        tuple(Bar(_without_echoes(bar.chords), bar.meter, bar.section, bar.number) for bar in bars),
        tuple(melody),
    )


def _without_echoes(changes: list[Change]) -> tuple[Change, ...]:
    return tuple(change for i, change in enumerate(changes) if not i or change.chord != changes[i - 1].chord)


def _spelled_out(sheet: Sheet, form: Form) -> list[WrittenBar]:
    """The bars with repeat signs filled in, and the chord that carries on written on each first beat."""
    before = {route.coda: route.leave for _, route in form.taken}
    for repeat in form.repeats:
        before |= {ending.first: repeat.endings[0].first - 1 for ending in repeat.endings + repeat.detached}

    def back(index: int, count: int) -> WrittenBar | None:
        for _ in range(count):
            earlier = before.get(index)
            index = index - 1 if earlier is None or earlier >= index else earlier
        return bars[index] if index >= 0 else None

    bars: list[WrittenBar] = []
    for index, bar in enumerate(sheet.bars):
        chords = bar.chords
        if bar.copies and (model := back(index, bar.copies)):
            chords = chords or [change for change in model.chords if change.beat < bar.beats]
            bar = bar if bar.notes else replace(bar, notes=model.notes)
        elif bar.copies and not chords:
            sheet.guess(bar, "this bar-repeat sign has nothing to repeat")
        if not chords or chords[0].beat > 0:
            previous = back(index, 1)
            chords = [replace(previous.chords[-1], beat=0.0) if previous else Change(0.0, NO_CHORD), *chords]
        bars.append(replace(bar, chords=chords))
    return bars


def _later(bar: WrittenBar, beats: float) -> tuple[list[Change], list[Note]]:
    return [replace(change, beat=change.beat + beats) for change in bar.chords], list(shifted(bar.notes, beats))


def _whole_bars(sheet: Sheet, bars: list[WrittenBar], opening: WrittenBar, with_pickup: bool) -> list[WrittenBar]:
    """Join the halves of a bar that a sign splits, and drop or fill up a pickup."""
    whole: list[WrittenBar] = []
    for bar in bars:
        last = whole[-1] if whole else None
        if last and last.short_beats and _completes(last, bar):
            chords, notes = _later(bar, last.short_beats)
            chords = chords[1:] if bar is opening and chords[0].chord == NO_CHORD else chords
            whole[-1] = replace(last, chords=last.chords + chords, notes=last.notes + notes, short_beats=None)
        elif bar is not opening or not bar.short_beats or len(bars) == 1:
            whole.append(bar)
        elif with_pickup and not whole:
            chords, notes = _later(bar, bar.beats - bar.short_beats)
            chords = [change for change in chords if change.beat < bar.beats]
            whole.append(replace(bar, chords=[Change(0.0, NO_CHORD), *chords], notes=notes, short_beats=None))
    return [_short_or_full(sheet, bar, opening) for bar in whole] or bars[:1]


def _completes(first: WrittenBar, second: WrittenBar) -> bool:
    halves = [bar.short_beats for bar in (first, second) if bar.short_beats and bar.chords[-1].beat < bar.short_beats]
    return len(halves) == 2 and isclose(sum(halves), first.beats)


def _short_or_full(sheet: Sheet, bar: WrittenBar, opening: WrittenBar) -> WrittenBar:
    """A bar that is whole beats short is meant so, unless it ends the piece or lends those beats to the pickup."""
    if not bar.short_beats or bar.number >= sheet.bars[-1].number:
        return bar
    if isclose(bar.short_beats + (opening.short_beats or 0), bar.beats):
        return bar
    count = bar.short_beats * bar.meter[1] / 4
    holds = f"it holds only {bar.short_beats:g} of its {bar.beats:g} beats"
    if count.is_integer() and not bar.copies and bar.chords[-1].beat < bar.short_beats:
        sheet.guess(bar, f"{holds}, so it is played as {count:g}/{bar.meter[1]}")
        return replace(bar, meter=(int(count), bar.meter[1]))
    sheet.guess(bar, f"{holds}, and is filled up")
    return bar
