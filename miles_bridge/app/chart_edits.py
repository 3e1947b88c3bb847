"""What the user does to a chart: correcting its chords, and cutting a passage from it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from miles_bridge.errors import MilesError
from miles_bridge.music.chart import Bar, Change, Chart
from miles_bridge.music.chords.grammar import chord_or_none, parse_chord
from miles_bridge.music.notes import shifted
from miles_bridge.music.transpose import moved_bar, moved_chord
from miles_bridge.protocol.settings.window import Correction


def _tonic(chart: Chart) -> int:
    return chart.key.tonic if chart.key else 0


def _spelled(bar: Bar) -> list[tuple[float, str]]:
    return [(change.beat, change.text) for change in bar.chords]


def _sounds(bar: Bar) -> list[object]:
    return [(one.beat, one.chord.root, set(one.chord.tones), one.chord.bass) for one in bar.chords]


def _fifths(semitones: int, bar: Bar, model: Bar) -> int:
    """The move along the line of fifths that spells `bar` as `model` is spelled, or else the shortest."""
    ways = (7 * semitones % 12, 7 * semitones % 12 - 12)
    return min(ways, key=lambda fifths: (_spelled(moved_bar(bar, fifths)) != _spelled(model), abs(fifths)))


def _read(chords: Sequence[tuple[float, str]], like: Bar) -> Bar | None:
    """None for what does not make a bar, since the settings file may have been edited."""
    changes = tuple(
        Change(beat, chord, text.endswith("?")) for beat, text in chords if (chord := chord_or_none(text.rstrip("?")))
    )
    beats = [change.beat for change in changes]
    fits = len(changes) == len(chords) and beats[:1] == [0] and beats == sorted(set(beats)) and beats[-1] < like.beats
    return replace(like, chords=changes) if fits else None


def _applied(correction: Correction, chart: Chart, bar: Bar) -> Bar | None:
    """None unless the bar still reads as it did when it was corrected."""
    was, now = _read(correction["was"], bar), _read(correction["now"], bar)
    if was is None or now is None:
        return None
    fifths = _fifths(_tonic(chart) - correction["tonic"], was, bar)
    return moved_bar(now, fifths) if _sounds(moved_bar(was, fifths)) == _sounds(bar) else None


def corrected(chart: Chart, corrections: Iterable[Correction]) -> tuple[Chart, list[int]]:
    """The chart with the corrections, in whatever key it is, and the written bars whose correction fits no longer."""
    bars, numbers, unfit = list(chart.bars), chart.written_bars, []
    for correction in corrections:
        places = [index for index, number in enumerate(numbers) if number == correction["bar"]]
        fitting = {index: bar for index in places if (bar := _applied(correction, chart, chart.bars[index]))}
        for index, bar in fitting.items():
            bars[index] = bar
        if places and not fitting:
            unfit.append(correction["bar"])
    return replace(chart, bars=tuple(bars)), unfit


def with_correction(corrections: Iterable[Correction], chart: Chart, index: int, bar: Bar) -> list[Correction]:
    """`bar` takes the place of a bar of the uncorrected chart, and of its repeats."""
    number, was = chart.written_bar(index), chart.bars[index]
    others = [one for one in corrections if one["bar"] != number]
    if bar.chords == was.chords:
        return others
    return [*others, Correction(bar=number, tonic=_tonic(chart), was=_spelled(was), now=_spelled(bar))]


def retyped(bar: Bar, beat: float, text: str, semitones: int = 0) -> Bar:
    """The bar with the chords of `text`, typed `semitones` higher, sharing the time of its chord on `beat`.

    With no text, a neighbouring chord takes that time.
    """
    before = [change for change in bar.chords if change.beat < beat]
    after = [change for change in bar.chords if change.beat > beat]
    length, words = (after[0].beat if after else bar.beats) - beat, text.split()
    if not (words or before or after):
        raise MilesError("a bar needs a chord; type N.C. for none")
    if len(words) > 2 * length and words[1:] and not chord_or_none(text):
        raise MilesError(f"{len(words)} chords do not fit in the place of this one")
    chords = [whole] if (whole := chord_or_none(text.strip())) else [parse_chord(word) for word in words]
    step = 1 if len(chords) <= length else 0.5
    fifths = (6 - 7 * semitones) % 12 - 6
    typed = [
        Change(beat + -(-index * length / len(chords) // step) * step, moved_chord(chord, fifths))
        for index, chord in enumerate(chords)
    ]
    first, *rest = *before, *typed, *after
    return replace(bar, chords=(replace(first, beat=0.0), *rest))


def passage_of(chart: Chart, passage: range) -> Chart:
    """Those bars alone, with their melody and their written numbers."""
    start, end = chart.beat_of(passage.start), chart.beat_of(passage.stop)
    bars = tuple(replace(chart.bars[index], number=chart.written_bar(index)) for index in passage)
    melody = [note for note in chart.melody if start <= note.onset_beats < end]
    return replace(chart, bars=bars, melody=shifted(melody, -start))


def written_passage(chart: Chart, first: int, last: int) -> range:
    """The shortest stretch of the chorus from one written bar to another."""
    numbers = chart.written_bars
    starts = (index for index, number in enumerate(numbers) if number == first and last in numbers[index:])
    if not (stretches := [range(start, numbers.index(last, start) + 1) for start in starts]):
        raise MilesError(f"{chart.title} has no bars {first} to {last}: they run from {min(numbers)} to {max(numbers)}")
    return min(stretches, key=len)
