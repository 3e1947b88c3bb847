"""The melody of a MusicXML part, parsed by music21. Importing this takes longer than reading any chart."""

from __future__ import annotations

import warnings
from xml.etree.ElementTree import Element, SubElement

from music21 import stream
from music21.musicxml.xmlToM21 import MusicXMLImporter

from miles_bridge.errors import MilesError
from miles_bridge.formats.musicxml_part import Measure
from miles_bridge.music.notes import HIGHEST_KEY, LOWEST_KEY, Note, folded

_TIMING = ("chord", "duration", "voice")


def read_melody(measures: list[Measure]) -> list[tuple[list[Note], bool]]:
    """For each bar its top line at concert pitch, and whether the first note is tied over from the bar before."""
    importer = MusicXMLImporter()
    try:
        with warnings.catch_warnings(action="ignore"):
            score = importer.xmlRootToScore(_melody_score(measures), importer.stream)
    except Exception as error:
        raise MilesError(f"music21 cannot read the melody: {str(error)[:200]}") from error
    assert score is None or score is importer.stream
    parsed = importer.stream.parts[0].getElementsByClass(stream.Measure)
    return [_top_line(bar, measure.attributes.semitones) for bar, measure in zip(parsed, measures, strict=True)]


def _melody_score(measures: list[Measure]) -> Element:
    """A score of the melody alone, with rests for other notes, so that no other mark can trip or slow music21."""
    score = Element("score-partwise")
    SubElement(SubElement(SubElement(score, "part-list"), "score-part", id="melody"), "part-name")
    part = SubElement(score, "part", id="melody")
    for number, measure in enumerate(measures, 1):
        bar = SubElement(part, "measure", number=str(number))
        SubElement(SubElement(bar, "attributes"), "divisions").text = str(round(measure.attributes.divisions))
        melody = set(measure.melody)
        for child in measure.element if melody else ():
            if child.tag in ("backup", "forward"):
                bar.append(child)
            elif child in melody:
                note = SubElement(bar, "note")
                note.extend(e for e in child if e.tag in (*_TIMING, "pitch", "tie"))
                if note.find("tie") is None:
                    note.extend(Element("tie", tied.attrib) for tied in child.iterfind("notations/tied[@type='stop']"))
            elif child.tag == "note" and child.find("grace") is None and child.find("chord") is None:
                SubElement(bar, "note").extend([Element("rest"), *(e for e in child if e.tag in _TIMING)])
    return score


def _top_line(bar: stream.Measure, semitones: int) -> tuple[list[Note], bool]:
    strikes = sorted(bar.flatten().notes, key=lambda strike: (strike.offset, -max(p.ps for p in strike.pitches)))
    line: list[Note] = []
    tied_in = False
    for strike in strikes:
        top = max(getattr(strike, "notes", [strike]), key=lambda note: note.pitch.ps)
        pitch = folded(round(top.pitch.ps) + semitones, LOWEST_KEY, HIGHEST_KEY)
        note = Note(float(strike.offset), float(strike.quarterLength), pitch)
        tied = top.tie is not None and top.tie.type in ("stop", "continue")
        overlaps = bool(line) and line[-1].end_beats > note.onset_beats + 0.01
        if not note.length_beats or (overlaps and pitch <= line[-1].pitch):
            continue
        if tied and line and line[-1].pitch == pitch:
            line[-1] = line[-1].spanning(line[-1].onset_beats, note.end_beats)
            continue
        if overlaps:
            line[-1] = line[-1].spanning(line[-1].onset_beats, note.onset_beats)
        tied_in = tied_in or (tied and not line)
        line.append(note)
    return line, tied_in
