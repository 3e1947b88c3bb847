"""Walking one MusicXML part, bar by bar, to place its chords and directions in time."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from miles_bridge.errors import MilesError
from miles_bridge.formats.musicxml_file import number_in
from miles_bridge.music.form_marks import checked_meter

_NOT_MELODY = ("slash", "x", "none")


@dataclass(frozen=True, slots=True)
class Attributes:
    """What holds until a later bar changes it."""

    divisions: float = 1.0
    meter: tuple[int, int] | None = None
    fifths: int | None = None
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


@dataclass(slots=True)
class Measure:
    element: Element
    attributes: Attributes
    beats: float = 0.0
    """How long its notes and rests are."""
    placed: list[Placed] = field(default_factory=list)
    melody: list[Element] = field(default_factory=list)
    """The notes of the top staff that are not slashes, cues or graces."""
    entry_beats: float | None = None


def read_part(part: Element) -> list[Measure]:
    attributes = Attributes(divisions=number_in(part, "measure/attributes/divisions", 1.0))
    measures = []
    for place, element in enumerate(part.iterfind("measure"), 1):
        try:
            measures.append(_measure(element, attributes))
        except MilesError as error:
            raise MilesError(f"bar {element.get('number', str(place))[:20]}: {error}") from error
        attributes = measures[-1].attributes
    return measures


def _measure(element: Element, attributes: Attributes) -> Measure:
    measure = Measure(element, attributes)
    beat = onset = 0.0
    waiting = 0
    whole_rests_only = True
    for child in element:
        if child.tag == "attributes":
            measure.attributes = _changed(measure.attributes, child)
        elif child.tag in ("harmony", "direction", "sound"):
            measure.placed.append(Placed(child, beat + _offset(child, measure.attributes)))
        elif child.tag == "backup":
            beat = max(beat - _beats(child, "duration", measure.attributes), 0.0)
        elif child.tag in ("note", "forward") and child.find("grace") is None:
            if child.find("chord") is None:
                length = max(_beats(child, "duration", measure.attributes), 0.0)
                onset, beat = beat, round(beat + length, 9)
                measure.beats = max(measure.beats, beat)
                whole_rests_only = whole_rests_only and child.find("rest[@measure='yes']") is not None
                for placed in measure.placed[waiting:]:
                    placed.note_beats = length
                waiting = len(measure.placed)
            if _is_melody(child) and not measure.attributes.slashes:
                measure.melody.append(child)
                measure.entry_beats = onset if measure.entry_beats is None else min(measure.entry_beats, onset)
    if whole_rests_only and element.get("implicit") != "yes":
        measure.beats = 0.0
    return measure


def _beats(element: Element, tag: str, attributes: Attributes) -> float:
    if attributes.divisions < 1e-3:
        raise MilesError("<divisions> must be more than 0")
    return number_in(element, tag) / attributes.divisions


def _offset(element: Element, attributes: Attributes) -> float:
    """An offset on the rhythmic grid is kept; one that only nudges the print goes to the nearest half beat."""
    beats = _beats(element, "offset", attributes)
    on_grid = any(abs(beats * parts - round(beats * parts)) < 1e-6 for parts in (3, 4))
    return beats if on_grid else round(beats * 2) / 2


def _is_melody(note: Element) -> bool:
    return (
        note.find("pitch") is not None
        and note.find("cue") is None
        and note.get("print-object") != "no"
        and note.findtext("staff", "1").strip() == "1"
        and note.findtext("notehead", "").strip() not in _NOT_MELODY
    )


def _changed(attributes: Attributes, element: Element) -> Attributes:
    attributes = replace(attributes, divisions=number_in(element, "divisions", attributes.divisions))
    if (time := element.find("time[beats]")) is not None:
        attributes = replace(attributes, meter=_meter(time))
    if (key := element.find("key[fifths]")) is not None:
        attributes = replace(attributes, fifths=int(number_in(key, "fifths")), mode=key.findtext("mode", "").strip())
    if (transpose := element.find("transpose")) is not None:
        chromatic = int(number_in(transpose, "chromatic"))
        fifths = 7 * chromatic - 12 * int(number_in(transpose, "diatonic"))
        attributes = replace(
            attributes,
            semitones=chromatic + 12 * int(number_in(transpose, "octave-change")),
            shift_fifths=fifths if abs(fifths) <= 7 else (fifths + 6) % 12 - 6,
        )
    for sign in element.iterfind("measure-style/measure-repeat"):
        copies = 0 if sign.get("type") == "stop" else min(max(int(number_in(sign, ".", 1)), 1), 16)
        attributes = replace(attributes, copies=copies)
    for slash in element.iterfind("measure-style/slash"):
        attributes = replace(attributes, slashes=slash.get("type") == "start")
    return attributes


def _meter(time: Element) -> tuple[int, int]:
    """Also the sum of one such as 3+2/8 or 2/4 + 3/8."""
    counts, units = ([(e.text or "")[:40] for e in time.iterfind(tag)] for tag in ("beats", "beat-type"))
    try:
        terms = [checked_meter(sum(map(int, c.split("+"))), int(u)) for c, u in zip(counts, units, strict=True)]
    except ValueError as error:
        raise MilesError(f"{counts[0]}/{''.join(units[:1])} is not a meter") from error
    unit = max(unit for _, unit in terms)
    return checked_meter(sum(count * unit // own for count, own in terms), unit)
