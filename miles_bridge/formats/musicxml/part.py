"""One MusicXML part, parsed bar by bar with music21."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from music21 import bar, key, meter, note
from music21.exceptions21 import Music21Exception
from music21.musicxml.xmlToM21 import MeasureParser, PartParser

from miles_bridge.errors import MilesError
from miles_bridge.formats.musicxml.file import number_in
from miles_bridge.formats.musicxml.tidy import tidied_measure
from miles_bridge.music.chart import Key
from miles_bridge.music.form.marks import WrittenBar, checked_meter
from miles_bridge.music.notes import Note

FAULTS = (Music21Exception, ValueError, TypeError, LookupError, AttributeError, ArithmeticError, AssertionError)
"""What music21 raises on markup that it cannot read."""


@dataclass(frozen=True, slots=True)
class Attributes:
    """What holds until a later bar changes it."""

    meter: tuple[int, int] | None = None
    fifths: int = 0
    written_key: Key | None = None
    mode: str = ""
    semitones: int = 0
    """From written to sounding pitch."""
    shift_fifths: int = 0
    """The same interval along the line of fifths."""
    copies: int = 0
    slashes: bool = False


@dataclass(slots=True)
class Placed:
    """A <harmony>, <direction> or <sound>."""

    element: Element
    beat: float
    note_beats: float = 0.0
    """The length of the note that it stands on."""


@dataclass(eq=False, slots=True)
class Measure:
    element: Element
    attributes: Attributes
    beats: float = 0.0
    """How long its notes and rests are, without a rest for the whole bar."""
    rest_beats: float = 0.0
    placed: list[Placed] = field(default_factory=list)
    barlines: list[tuple[bar.Barline, Element]] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    """The top line of the top staff, at concert pitch."""
    tied_in: bool = False


def read_part(part: Element) -> list[Measure]:
    parent, attributes = PartParser(), Attributes()
    measures = []
    for place, element in enumerate(part.iterfind("measure"), 1):
        try:
            if place == 1:
                # Some programs state the divisions only after the first note.
                parent.lastDivisions = max(round(number_in(part, "measure/attributes/divisions", 1.0)), 1)
            with warnings.catch_warnings(action="ignore"):
                measure, attributes = _BarParser(element, parent, attributes).read()
        except (MilesError, *FAULTS) as error:
            cause = str(error)[:200] if isinstance(error, MilesError) else f"music21 cannot read it: {error!s:.200}"
            raise MilesError(f"bar {element.get('number', str(place))[:20]}: {cause}") from error
        measures.append(measure)
    return measures


class _BarParser(MeasureParser):
    """music21's parser, keeping what it would drop: bar repeats, and the markup of chords, endings and jumps."""

    def __init__(self, element: Element, parent: PartParser, attributes: Attributes) -> None:
        super().__init__(tidied_measure(element), parent)
        self._measure = Measure(element, attributes)
        self._attributes = attributes
        self._with_length = 0
        self._slashed: set[float] = set()

    def read(self) -> tuple[Measure, Attributes]:
        """The bar, and what holds after it: attributes that follow its last note are the next bar's."""
        self.parse()  # type: ignore[no-untyped-call]
        measure = self._measure
        if not (measure.beats or measure.rest_beats):
            measure.attributes = self._attributes
        strikes = [strike for strike in self.stream.notes if float(strike.offset) not in self._slashed]
        measure.notes, measure.tied_in = _top_line(strikes, measure.attributes.semitones)
        return measure, self._attributes

    def _set(self, **changes: object) -> None:
        self._attributes = replace(self._attributes, **changes)  # type: ignore[arg-type]

    def _passed(self, start: float, is_bar_rest: bool = False) -> None:
        measure, end = self._measure, float(self.offsetMeasureNote)
        measure.attributes = self._attributes
        if is_bar_rest:
            measure.rest_beats = end
        else:
            measure.beats = max(measure.beats, end)
        if end > start:
            for placed in measure.placed[self._with_length :]:
                placed.note_beats = end - start
            self._with_length = len(measure.placed)

    def xmlToNote(self, mxNote: Element) -> None:
        start = float(self.offsetMeasureNote)
        super().xmlToNote(mxNote)
        if self._attributes.slashes:
            self._slashed.add(start)
        self._passed(start)

    def xmlForward(self, mxObj: Element) -> None:
        start = float(self.offsetMeasureNote)
        super().xmlForward(mxObj)
        self._passed(start, "bar-rest" in mxObj.attrib)

    def xmlHarmony(self, mxHarmony: Element) -> None:
        """An offset on the rhythmic grid is kept; one that only nudges the print goes to the nearest half beat."""
        number_in(mxHarmony, "offset")
        offset = float(self.xmlToOffset(mxHarmony))
        on_grid = any(abs(offset * parts - round(offset * parts)) < 1e-6 for parts in (3, 4))
        beat = float(self.offsetMeasureNote) + (offset if on_grid else round(offset * 2) / 2)
        self._measure.placed.append(Placed(mxHarmony, beat))

    def xmlDirection(self, mxDirection: Element) -> None:
        self.xmlHarmony(mxDirection)

    def xmlSound(self, mxSound: Element) -> None:
        self.xmlHarmony(mxSound)

    def xmlBarline(self, mxBarline: Element) -> None:
        parse = self.xmlToBarline if mxBarline.find("repeat") is None else self.xmlToRepeat
        self._measure.barlines.append((parse(mxBarline), mxBarline))  # type: ignore[no-untyped-call]

    def parseAttributesTag(self, mxAttributes: Element) -> None:
        super().parseAttributesTag(mxAttributes)  # type: ignore[no-untyped-call]
        if (interval := self.transposition) is not None:
            fifths = 7 * interval.semitones - 12 * interval.generic.staffDistance
            self._set(semitones=interval.semitones, shift_fifths=fifths if abs(fifths) <= 7 else (fifths + 6) % 12 - 6)

    def handleTimeSignature(self, mxTime: Element) -> None:
        if isinstance(time := self.xmlToTimeSignature(mxTime), meter.TimeSignature):
            self._set(meter=checked_meter(time.numerator, time.denominator))

    def handleKeySignature(self, mxKey: Element) -> None:
        signature = self.xmlToKeySignature(mxKey)
        named = signature if isinstance(signature, key.Key) else signature.asKey("major")
        minor = (named.pitchFromDegree(3).pitchClass - named.tonic.pitchClass) % 12 == 3
        mode = signature.mode if isinstance(signature, key.Key) else ""
        self._set(fifths=signature.sharps, written_key=Key(named.tonic.pitchClass, minor), mode=mode)

    def handleMeasureStyle(self, mxMeasureStyle: Element) -> None:
        if (sign := mxMeasureStyle.find("measure-repeat")) is not None:
            self._set(copies=0 if sign.get("type") == "stop" else min(max(int(number_in(sign, ".", 1)), 1), 16))
        if (slash := mxMeasureStyle.find("slash")) is not None:
            self._set(slashes=slash.get("type") == "start")


def _top_line(strikes: list[note.NotRest], semitones: int) -> tuple[list[Note], bool]:
    """One note at a time, and whether the first is tied over from the bar before."""
    tops = [(strike, max(getattr(strike, "notes", [strike]), key=lambda n: n.pitch.ps)) for strike in strikes]
    line = WrittenBar(0)
    for strike, top in sorted(tops, key=lambda pair: (pair[0].offset, -pair[1].pitch.ps)):
        new = Note(float(strike.offset), float(strike.quarterLength), round(top.pitch.ps) + semitones)
        line.add_note(new, top.tie is not None and top.tie.type in ("stop", "continue"))
    return line.notes, line.tied_in
