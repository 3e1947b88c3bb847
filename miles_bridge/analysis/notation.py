"""Takes as MusicXML, with chord symbols."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from statistics import median

from music21 import bar, clef, expressions, harmony, instrument, key, layout, metadata, meter, note, stream, tempo
from music21.musicxml.m21ToXml import GeneralObjectExporter

from miles_bridge.analysis.features import chord_under
from miles_bridge.analysis.marks import marks_of, title_of
from miles_bridge.analysis.measures import SIDE_NAMES
from miles_bridge.analysis.note_values import BEAT, Span, neighbours, staff_of, steps_of, values_by_bar
from miles_bridge.analysis.report_files import SCORE_SOFTWARE
from miles_bridge.analysis.spelling import name_of, signatures_of, written_chord, written_note, written_slash
from miles_bridge.analysis.strokes import Strokes
from miles_bridge.analysis.turns import SIDES, on_drums, phrases_of
from miles_bridge.errors import MilesError
from miles_bridge.formats.musicxml.chord_symbols import chord_symbol
from miles_bridge.music.bars import Side
from miles_bridge.music.chart import Bar, Change, Changes
from miles_bridge.music.chords.chord import NO_CHORD
from miles_bridge.music.take import Take

MAX_BARS = 4000
_BARS_IN_A_ROW = 4
_BASS_CLEF_BELOW = 58
_CLEF_MARGIN = 4
"""Semitones by which a turn must cross that border before the clef changes."""
_NOT_XML = re.compile("[\\x00-\\x1f\\ud800-\\udfff\\ufffe\\uffff]")

_Measures = dict[int, stream.Measure]
"""By the step of their downbeat."""


def take_musicxml(take: Take) -> bytes:
    """A staff for the player's line unless MILES is alone, one for MILES's, and one for any left hand of MILES."""
    sides = SIDES if any(turn.side == "player" for turn in take.turns) else SIDES[1:]
    passage = _Passage(take, [(side,) for side in sides])
    parts = [_part(SIDE_NAMES[side], one) for side, one in zip(sides, passage.staves("", {}), strict=True)]
    if take.left_hand:
        parts.append(_part("MILES left hand", passage.left_hand()))
    return _exported(title_of(take), parts)


def passages_musicxml(
    title: str, passages: Sequence[tuple[str, Take]], names: tuple[str, str] = ("Call", "Answer")
) -> bytes:
    """Short (label, take) pairs one after another on one staff, each from a new line. `names` mark the sides."""
    marks = dict(zip(SIDES, names, strict=True))
    measures = [one for label, take in passages for one in _Passage(take, [SIDES]).staves(label, marks)[0]]
    for number, measure in enumerate(measures, measures[0].number):
        measure.number = number
    return _exported(title, [_part("", measures)])


class _Passage:
    """A take laid out in bars. Pickups get a short bar before the first, and a last landing note one more."""

    def __init__(self, take: Take, voices: Sequence[tuple[Side, ...]]) -> None:
        changes = take.changes
        if len(changes.bars) > MAX_BARS:
            raise MilesError(f"the take is longer than the limit for notation, {MAX_BARS:,} bars")
        if odd := next((one for one in changes.bars if one.meter[1] > 16), None):
            raise MilesError("a bar of {}/{} cannot be written in sixteenths".format(*odd.meter))
        self._take, self._signatures = take, signatures_of(take.bars)
        drums = Strokes(take.drum_solo)
        self._lines = [
            (turn, drums.rhythm(turn, phrase) if on_drums(turn) else phrase)
            for turn, phrase in zip(take.turns, phrases_of(take), strict=True)
        ]
        self._drummed = set(staff_of([line for line in self._lines if on_drums(line[0])]))
        self._spans = {sides: staff_of([line for line in self._lines if line[0].side in sides]) for sides in voices}
        self._new_feels = {next(run).start_beats for _, run in groupby(take.turns, key=lambda turn: turn.feel)}
        starts = [0, *(span.start for staff in self._spans.values() for span in staff)]
        self._pickup_beats = -(min(starts) // BEAT)
        self._bars = list(changes.bars)
        if self._pickup_beats:
            self._bars.insert(0, Bar((Change(0, NO_CHORD),), (self._pickup_beats, 4)))
            self._signatures.insert(0, self._signatures[0])
        if max(starts) >= steps_of(changes.length_beats):
            self._bars.append(
                take.following[0] if take.following else Bar((Change(0, NO_CHORD),), self._bars[-1].meter)
            )
            self._signatures.append(self._signatures[-1])
        self._changes = Changes(changes.bars, take.following)

    def staves(self, label: str, names: dict[Side, str]) -> list[list[stream.Measure]]:
        staves = [self._measures(spans) for spans in self._spans.values()]
        for sides, measures in zip(self._spans, staves, strict=True):
            self._mark_turns(measures, sides, names)
        self._mark_tunes_and_tempos(staves[0], label)
        self._mark_rows_and_chords(staves[0])
        return [list(measures.values()) for measures in staves]

    def left_hand(self) -> list[stream.Measure]:
        chords = Strokes(self._take.left_hand)
        lines = [(turn, chords.line(turn, phrase)) for turn, phrase in self._lines if turn.side == "miles"]
        measures = list(self._measures(staff_of(lines), chords).values())
        measures[0].clef = clef.BassClef()
        return measures

    def _measures(self, spans: Sequence[Span], chords: Strokes | None = None) -> _Measures:
        changes, onward = self._changes, neighbours(spans)
        measures: _Measures = {}
        signature: tuple[int, int] | None = None
        written_sharps: int | None = None
        filled = values_by_bar(spans, self._bars, -self._pickup_beats * BEAT)
        for one, sharps, values in zip(self._bars, self._signatures, filled, strict=True):
            downbeat = values[0].start
            measure = measures[downbeat] = stream.Measure(number=len(measures) + (not self._pickup_beats))
            if downbeat < 0:
                one = changes.bars[0]
                measure.paddingLeft = max(one.beats - self._pickup_beats, 0)
                measure.showNumber = stream.enums.ShowNumber.NEVER
            if one.meter != signature:
                signature, measure.timeSignature = one.meter, meter.TimeSignature("{}/{}".format(*one.meter))
            if sharps != written_sharps:
                written_sharps, measure.keySignature = sharps, key.KeySignature(sharps)
            for value in values:
                span = value.span
                chord = chord_under(changes, span.start / BEAT, (span.end - span.start) / BEAT)
                alone = len(values) == 1 and downbeat >= 0
                if chords and span.pitch is not None:
                    written = written_chord(value, chords.pitches_near(span.start / BEAT), chord, sharps)
                elif span in self._drummed:
                    written = written_slash(value, sharps, alone)
                else:
                    written = written_note(value, name_of(span, onward.get(span), chord, sharps), alone)
                measure.insert(Fraction(value.start - downbeat, BEAT), written)
        measures[max(measures)].rightBarline = bar.Barline("final")
        return measures

    def _mark_turns(self, measures: _Measures, sides: tuple[Side, ...], names: dict[Side, str]) -> None:
        """Each turn gets its words, and the clef that suits its register."""
        first = measures[min(measures)]
        low: bool | None = None
        for turn, phrase in (line for line in self._lines if line[0].side in sides):
            measure = measures[steps_of(turn.start_beats)]
            role = "Head" if turn.head else ": ".join(filter(None, (names.get(turn.side), turn.device)))
            feel = turn.feel * (turn.start_beats in self._new_feels)
            if words := ", ".join(filter(None, (role, "drums" * on_drums(turn), feel))):
                measure.insert(0, _text(words))
            border = _BASS_CLEF_BELOW + {None: 0, True: _CLEF_MARGIN, False: -_CLEF_MARGIN}[low]
            if phrase.notes and low != (wanted := median(one.pitch for one in phrase.notes) < border):
                (first if low is None else measure).clef = clef.BassClef() if wanted else clef.TrebleClef()
                low = wanted
        if low is None:
            first.clef = clef.TrebleClef()

    def _mark_tunes_and_tempos(self, measures: _Measures, label: str) -> None:
        opening = (min(measures), label, round(self._take.tempos[0].bpm))
        later = ((steps_of(mark.beat), mark.title, mark.bpm) for mark in marks_of(self._take))
        for downbeat, words, bpm in (opening, *later):
            if words:
                measures[downbeat].insert(0, expressions.RehearsalMark(_NOT_XML.sub(" ", words)))
            if bpm:
                metronome = tempo.MetronomeMark(number=bpm)
                metronome.placement = "above"  # type: ignore[assignment]
                measures[downbeat].insert(0, metronome)

    def _mark_rows_and_chords(self, measures: _Measures) -> None:
        """A row holds four bars, or three if a turn ends there. A chord is named where it changes or a row begins."""
        turn_starts = {steps_of(turn.start_beats) for turn in self._take.turns}
        chord, in_row = None, _BARS_IN_A_ROW
        for one, (downbeat, measure) in zip(self._bars, measures.items(), strict=True):
            if in_row >= _BARS_IN_A_ROW - (downbeat in turn_starts):
                measure.insert(0, layout.SystemLayout(isNew=True))
                chord, in_row = None, 0
            in_row += downbeat >= 0
            for change in one.chords if downbeat >= 0 else ():
                if change.chord != chord:
                    chord = change.chord
                    measure.insert(Fraction(steps_of(change.beat), BEAT), chord_symbol(chord))


def _text(words: str) -> expressions.TextExpression:
    text = expressions.TextExpression(_NOT_XML.sub(" ", words))
    text.placement = "below"
    return text


def _beam(measures: Sequence[stream.Measure]) -> None:
    """Bar by bar: music21's `makeBeams` searches the whole part for each bar's meter and clef."""
    signature = None
    for measure in measures:
        signature = measure.timeSignature or signature
        written = [one for one in measure.notesAndRests if not isinstance(one, harmony.Harmony)]
        if signature and len(written) > 1 and measure.highestTime <= signature.barDuration.quarterLength:
            for one, beams in zip(written, signature.getBeams(written, measure.paddingLeft), strict=True):
                if beams and isinstance(one, note.NotRest):
                    one.beams = beams


def _part(name: str, measures: Sequence[stream.Measure]) -> stream.Part:
    part = stream.Part()
    piano = instrument.Piano()
    piano.partName = piano.partAbbreviation = name
    part.insert(0, piano)
    _beam(measures)
    part.append(list(measures))
    stream.makeNotation.makeAccidentalsInMeasureStream(part, cautionaryNotImmediateRepeat=False)
    return part


def _exported(title: str, parts: Sequence[stream.Part]) -> bytes:
    score = stream.Score()
    about = metadata.Metadata(title=_NOT_XML.sub(" ", title), composer="")
    about.add("software", SCORE_SOFTWARE)
    score.insert(0, about)
    for part in parts:
        score.insert(0, part)
    exporter = GeneralObjectExporter(score)
    exporter.makeNotation = False
    # Each kind's text already names its degrees, which music21 has no way to hide.
    return exporter.parse().replace(b"<degree>", b'<degree print-object="no">')
