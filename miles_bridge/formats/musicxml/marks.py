"""MusicXML barlines, directions and sounds as marks on a written bar."""

from __future__ import annotations

import re
from dataclasses import replace
from xml.etree.ElementTree import Element

from music21.bar import Barline, Repeat

from miles_bridge.formats.musicxml.file import number_in
from miles_bridge.formats.musicxml.part import Measure, Placed
from miles_bridge.music.form.marks import MAX_WORDS_LENGTH, Jump, WrittenBar, ending_numbers

_UNIT_BEATS = {"whole": 4.0, "half": 2.0, "quarter": 1.0, "eighth": 0.5, "16th": 0.25}
_NUMBER = re.compile(r"\d{1,9}(?:\.\d+)?")
_TEMPO_WORDS = re.compile(r"(?:[♩q\ueca5\ue1d5]|^) ?= ?(?:ca?\.? ?)?(\d{2,3})\b|\b(\d{2,3}) ?bpm", re.IGNORECASE)


def _number(text: str | None) -> float:
    match = _NUMBER.search(text or "")
    return float(match[0]) if match else 0.0


def words_of(direction: Element) -> str:
    """Programs split one phrase into several <words> where its font changes."""
    return "".join(words.text or "" for words in direction.iterfind("direction-type/words")).strip()[:MAX_WORDS_LENGTH]


def mark_bar(measure: Measure, before: WrittenBar, bar: WrittenBar, after: WrittenBar) -> None:
    """A sign on a barline may belong to the bar on its other side."""
    for parsed, barline in measure.barlines:
        _barline(parsed, barline, before, bar, after)
    for placed in measure.placed:
        if placed.element.tag == "direction":
            _direction(placed, measure, bar, after)
    for placed in measure.placed:
        for sound in placed.element.iter("sound"):
            _sound(sound, bar, _begun_by(placed, measure, bar, after))
            passes = ending_numbers(sound.get("time-only", ""))
            if {"dacapo", "dalsegno"} & sound.attrib.keys():
                bar.jump_passes = passes
            elif {"tocoda", "fine"} & sound.attrib.keys():
                bar.leave_passes = passes


def _begun_by(placed: Placed, measure: Measure, bar: WrittenBar, after: WrittenBar) -> WrittenBar:
    return after if 0 < measure.beats <= placed.beat else bar


def _barline(parsed: Barline, barline: Element, before: WrittenBar, bar: WrittenBar, after: WrittenBar) -> None:
    """music21 reads the line and its dots. It joins sloppy endings wrongly, and drops signs on a barline."""
    left = parsed.location == "left"
    ended, begun = (before, bar) if left else (bar, after)
    if not isinstance(parsed, Repeat):
        ended.double |= parsed.type == "double"
        ended.final |= parsed.type == "final"
    elif parsed.direction == "start":
        (begun if barline.get("location") in ("right", "middle") else bar).opens = True
    else:
        ended.closes = True
        ended.times = min(parsed.times or 0, 9999) or ended.times
        ended.repeats_after_jump |= barline.find("repeat[@after-jump='yes']") is not None
    for ending in barline.iterfind("ending"):
        if ending.get("type") == "start":
            numbers, printed = ending_numbers(ending.get("number", "")), ending_numbers(ending.text or "")
            # "1, 3" on a bracket that prints "1." also counts a pass after a D.C. or D.S.
            counts_jump = printed and set(printed) < set(numbers) and numbers[-1] > len(numbers)
            bar.ending = printed if counts_jump else max(numbers, printed, key=len) or (1,)
        else:
            bar.ending_stops = True
    if barline.find("segno") is not None or "segno" in barline.attrib:
        begun.segno, begun.names["segno"] = True, barline.get("segno", "")
    if barline.find("coda") is not None or "coda" in barline.attrib:
        bar.coda, bar.to_coda = bar.coda or left, bar.to_coda or not left


def _direction(placed: Placed, measure: Measure, bar: WrittenBar, after: WrittenBar) -> None:
    direction = placed.element
    words = words_of(direction)
    marks = [
        ((m.text or "").strip() if m.tag == "symbol" else m.tag, m) for m in direction.iterfind("direction-type/*")
    ]
    if any(name == "coda" for name, _ in marks) and re.search(r"\b(?:to|al)$", words, re.IGNORECASE):
        words += " coda"
    for line in words.splitlines():
        bar.read_words(line)
    # Words that start with "=" follow a note sign of unknown length.
    if (tempo := _TEMPO_WORDS.search(words)) and not (words[0] == "=" and direction.find("sound[@tempo]") is not None):
        bar.tempo_bpm = bar.tempo_bpm or float(tempo[1] or tempo[2])
    names_a_sign = re.search(r"\b(?:to|al)\b|d\. ?[cs]", words, re.IGNORECASE)
    for name, mark in marks:
        boxed = name == "words" and mark.get("enclosure", "none") != "none" and re.fullmatch(r"[A-Z]\d?", words)
        if name == "rehearsal" or boxed:
            text = " ".join((mark.text or "")[:MAX_WORDS_LENGTH].split())
            bar.section = bar.section or text
            bar.coda |= text.lower() == "coda"
        elif name == "segno" and not names_a_sign:
            _begun_by(placed, measure, bar, after).segno = True
        elif name == "coda" and not names_a_sign and direction.find("sound[@tocoda]") is None:
            width = _number(measure.element.get("width"))
            x = mark.get("default-x", "")
            late = placed.beat >= bar.beats / 2 or (width and "-" not in x and _number(x) > width / 2)
            if late and direction.find("sound[@coda]") is None:
                bar.to_coda = True
            else:
                bar.coda = True
        elif name == "metronome":
            unit_beats = sum(map(_unit_beats, (mark, *mark.iterfind("beat-unit-tied"))))
            bar.tempo_bpm = bar.tempo_bpm or _number(mark.findtext("per-minute")) * unit_beats or None
        elif name in ("daCapo", "dalSegno"):
            bar.read_words(f"{'D.C.' if name == 'daCapo' else 'D.S.'} {words}")


def _unit_beats(unit: Element) -> float:
    dots = len(unit.findall("beat-unit-dot"))
    return _UNIT_BEATS.get(unit.findtext("beat-unit", "").strip(), 0.0) * (2 - 0.5**dots)


def _sound(sound: Element, bar: WrittenBar, begun: WrittenBar) -> None:
    bar.tempo_bpm = bar.tempo_bpm or _number(sound.get("tempo")) or None
    bar.names |= {sign: sound.attrib[sign] for sign in ("dalsegno", "coda", "tocoda") if sign in sound.attrib}
    if "segno" in sound.attrib and not bar.jump:
        begun.segno, begun.names["segno"] = True, sound.attrib["segno"]
    bar.coda |= "coda" in sound.attrib
    bar.to_coda |= "tocoda" in sound.attrib
    bar.fine |= sound.get("fine", "no") != "no"
    begun.opens |= sound.get("forward-repeat") == "yes"
    if "dalsegno" in sound.attrib:
        bar.jump = replace(bar.jump or Jump(True), to_segno=True)
    elif sound.get("dacapo") == "yes":
        bar.jump = bar.jump or Jump(False)
    if (swing := sound.find("swing")) is not None:
        even = number_in(swing, "first") == number_in(swing, "second") or swing.findtext("swing-type") == "16th"
        bar.words.append("straight" if even else "swing")
