"""A chart as a MusicXML lead sheet."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from music21 import expressions, key, layout, metadata, meter, note, stream, tempo, tie
from music21.musicxml.m21ToXml import GeneralObjectExporter

from miles_bridge.formats.musicxml.chord_symbols import chord_symbol, music21_name
from miles_bridge.music.chart import Bar, Chart
from miles_bridge.music.chords.key import key_name
from miles_bridge.music.notes import Note, folded
from miles_bridge.music.transpose import note_name

_BARS_IN_A_ROW = 4
_FINEST = 96


def chart_musicxml(chart: Chart, words: Sequence[str]) -> bytes:
    """`words` stand over the first bar."""
    tonic, mode = key_name(chart.key).split() if chart.key else ("C", "major")
    signature = key.Key(music21_name(tonic), mode)
    part = stream.Part()
    for index, (bar, downbeat) in enumerate(zip(chart.bars, chart.chorus.barlines_beats, strict=False)):
        measure = stream.Measure(number=index + 1)
        if not index:
            measure.insert(0, signature)
            for text in words:
                measure.insert(0, expressions.TextExpression(text))
            if chart.tempo_bpm:
                measure.insert(0, tempo.MetronomeMark(number=chart.tempo_bpm))
        elif index % _BARS_IN_A_ROW == 0:
            measure.insert(0, layout.SystemLayout(isNew=True))
        if not index or bar.meter != chart.bars[index - 1].meter:
            measure.insert(0, meter.TimeSignature("{}/{}".format(*bar.meter)))
        if bar.section:
            measure.insert(0, expressions.RehearsalMark(bar.section))
        for change in bar.chords:
            measure.insert(_exact(change.beat), chord_symbol(change.chord))
        for beat, written in _line(chart.melody, bar, downbeat, signature.sharps):
            measure.insert(beat, written)
        part.insert(_exact(downbeat), measure)
    score = stream.Score([part])
    score.metadata = metadata.Metadata(title=chart.title, composer=chart.composer)
    return GeneralObjectExporter(score).parse()


def _exact(beats: float) -> Fraction:
    return Fraction(beats).limit_denominator(_FINEST)


def _line(
    melody: Sequence[Note], bar: Bar, downbeat: float, sharps: int
) -> Iterator[tuple[Fraction, note.GeneralNote]]:
    """The bar's notes, and rests that break where a chord starts."""
    length, at = _exact(bar.beats), Fraction()
    near = [one for one in melody if one.end_beats > downbeat and one.onset_beats < downbeat + bar.beats]
    onsets = [*(_exact(one.onset_beats - downbeat) for one in near), length]

    def rests(until: Fraction) -> Iterator[tuple[Fraction, note.GeneralNote]]:
        breaks = (beat for change in bar.chords if at < (beat := _exact(change.beat)) < until)
        return ((a, note.Rest(quarterLength=b - a)) for a, b in pairwise([at, *breaks, until]) if a < b)

    for one, (onset, following) in zip(near, pairwise(onsets), strict=True):
        release = _exact(one.end_beats - downbeat)
        if (start := max(onset, at)) < (end := min(release, following)):
            yield from rests(start)
            name = music21_name(note_name(folded(7 * one.pitch, sharps - 4, sharps + 7)))
            written = note.Note(f"{name}{max(one.pitch // 12 - 1, 0)}", quarterLength=end - start)
            if onset < 0 or release > length:
                written.tie = tie.Tie("start" if onset >= 0 else "continue" if release > length else "stop")
            yield start, written
            at = end
    yield from rests(length)
