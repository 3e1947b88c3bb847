"""Cutting a MusicXML bar down to what a chart needs, so that no layout or ornament can trip or slow music21."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element, SubElement

from miles_bridge.errors import MilesError
from miles_bridge.formats.musicxml.file import number_in
from miles_bridge.music.form.marks import checked_meter

_NOT_MELODY = ("slash", "x", "none")


def only(element: Element, *tags: str) -> Element:
    """A copy without attributes that has just these children, each trimmed of white space. Empty ones go."""
    copy = Element(element.tag)
    for child in element:
        if child.tag in tags and (len(child) or (child.text or "").strip()):
            copy.append(child)
            for inner in child.iter():
                inner.text = (inner.text or "").strip() or None
    return copy


def tidied_measure(measure: Element) -> Element:
    tidy = Element("measure")
    head = None
    for child in measure:
        if child.tag == "note" and child.find("grace") is None:
            if child.find("chord") is None:
                head = len(tidy) if _is_melody(child) else None
                tidy.append(_note(child, stacked=False))
            elif head is not None and _is_melody(child):
                # music21 needs the notes of a chord side by side.
                tidy.insert(head + 1, _note(child, stacked=True))
        elif child.tag in ("backup", "forward"):
            tidy.append(_timed(child))
        elif child.tag == "attributes":
            tidy.append(_attributes(child))
        elif child.tag == "barline":
            tidy.append(_barline(child))
        elif child.tag in ("harmony", "direction", "sound"):
            tidy.append(child)
    return tidy


def _is_melody(note: Element) -> bool:
    return (
        note.find("pitch") is not None
        and note.find("cue") is None
        and note.get("print-object") != "no"
        and note.findtext("staff", "1").strip() == "1"
        and note.findtext("notehead", "").strip() not in _NOT_MELODY
    )


def _timed(element: Element) -> Element:
    timed = Element(element.tag)
    SubElement(timed, "duration").text = str(max(number_in(element, "duration"), 0.0))
    return timed


def _note(note: Element, stacked: bool) -> Element:
    """Rests, slashes, cues and other staves only take up time."""
    tidy = _timed(note)
    if not _is_melody(note):
        tidy.tag = "forward"
        if note.find("rest[@measure='yes']") is not None:
            tidy.set("bar-rest", "yes")
        return tidy
    pitch = SubElement(tidy, "pitch")
    pitch.extend(only(note.findall("pitch")[0], "step"))
    for tag in ("alter", "octave"):
        SubElement(pitch, tag).text = str(round(number_in(note, f"pitch/{tag}")))
    tidy.extend([Element("chord")] * stacked)
    if any(note.find(f"{path}[@type='stop']") is not None for path in ("tie", "notations/tied")):
        SubElement(tidy, "tie", type="stop")
    return tidy


def _attributes(of_all_staves: Element) -> Element:
    attributes = Element("attributes")
    attributes.extend(child for child in of_all_staves if child.get("number", "1").strip() == "1")
    tidy = only(attributes, "divisions")
    if number_in(tidy, "divisions", 1.0) < 1e-3:
        raise MilesError("<divisions> must be more than 0")
    if (time := attributes.find("time[beats]")) is not None:
        tidy.append(_time(time))
    if (key := attributes.find("key[fifths]")) is not None and abs(number_in(key, "fifths")) <= 12:
        tidy.append(only(key, "fifths", "mode"))
    if (transpose := attributes.find("transpose")) is not None:
        semitones = int(number_in(transpose, "chromatic"))
        steps = int(number_in(transpose, "diatonic", round(semitones * 7 / 12)))
        octaves = int(number_in(transpose, "octave-change"))
        interval = SubElement(tidy, "transpose")
        SubElement(interval, "chromatic").text = str(semitones + 12 * octaves)
        if abs(7 * semitones - 12 * steps) <= 7:
            SubElement(interval, "diatonic").text = str(steps + 7 * octaves)
    tidy.extend(attributes.iterfind("measure-style"))
    return tidy


def _time(time: Element) -> Element:
    """music21 builds every beat of a meter, so its size is checked first."""
    tidy = only(time, "beats", "beat-type")
    text = "/".join(child.text or "" for child in tidy)
    if not re.fullmatch(r"(?:\d{1,2}(?: ?\+ ?\d{1,2}){0,8}/\d{1,2}/?){1,4}", text, re.ASCII):
        raise MilesError(f"{text[:40]} is not a meter")
    for count, unit in re.findall(r"(\d+)/(\d+)/?", text):
        checked_meter(int(count), int(unit))
    return tidy


def _barline(barline: Element) -> Element:
    tidy = Element("barline", barline.attrib)
    if barline.findtext("bar-style", "").strip() in ("light-light", "light-heavy"):
        tidy.extend(only(barline, "bar-style"))
    for repeat in barline.findall("repeat")[:1]:
        kept = SubElement(tidy, "repeat", direction=repeat.get("direction", "backward").strip())
        if times := re.search(r"\d{1,9}", repeat.get("times", "")):
            kept.set("times", times[0])
        kept.set("after-jump", repeat.get("after-jump", "no"))
    tidy.extend(child for child in barline if child.tag in ("ending", "segno", "coda"))
    return tidy
