"""MuseScore 3 and 4 scores, zipped or not: chords, form and melody."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from math import prod
from xml.etree.ElementTree import Element

from miles_bridge.errors import MilesError
from miles_bridge.formats.musicxml.file import number_in, xml_tree, zipped_file
from miles_bridge.formats.programs.band_in_a_box import CHORD_KINDS
from miles_bridge.formats.staff_chords import PlacedChord, merged_chords
from miles_bridge.formats.style_words import names_a_style
from miles_bridge.music.chart import Key
from miles_bridge.music.chords.grammar import chord_or_none, is_no_chord, parse_chord
from miles_bridge.music.form.marks import Jump, Sheet, WrittenBar, checked_meter, ending_numbers
from miles_bridge.music.notes import Note
from miles_bridge.music.transpose import moved_chord, note_name

MAX_SIGNS = 200_000
MAX_STAVES = 128

_VALUES = ("long", "breve", "whole", "half", "quarter", "eighth", "16th", "32nd", "64th", "128th", "256th", "512th")
_BEATS = {name: 16 / 2**place for place, name in enumerate(_VALUES)}
_C = 14
"""MuseScore's number for C on the line of fifths."""
_WORDS = ("StaffText", "SystemText", "Expression", "PlayTechAnnotation", "TripletFeel", "Tempo")
_PLACEHOLDERS = ("", "title", "untitled score", "composer", "composer / arranger")


@dataclass
class _Staff:
    """What one staff adds to each bar."""

    place: int
    fifths: int
    """From the printed chords and key to concert pitch."""
    chords: dict[int, list[PlacedChord]] = field(default_factory=lambda: defaultdict(list))
    notes: dict[int, list[tuple[Note, bool]]] = field(default_factory=lambda: defaultdict(list))
    copies: dict[int, int] = field(default_factory=dict)


def read_score(data: bytes) -> Sheet:
    root = xml_tree(data)
    score = root.find("Score")
    if score is None or not re.match(r"[3-9]\.", root.get("version", "")):
        raise MilesError("it is not a score of MuseScore 3 or 4; save it again with one of them, or export MusicXML")
    if sum(len(voice) + 1 for voice in score.iterfind("Staff/Measure/voice")) > MAX_SIGNS:
        raise MilesError(f"it has more than {MAX_SIGNS} notes and signs, which is the limit")
    sheet = _heading(score)
    # Chords are stored as they are shown, which is at an instrument's written pitch unless the style says otherwise.
    style = score.findtext("Style/concertPitch", "") == "1" or b"<concertPitch>1<" in zipped_file(
        data, "score_style.mss"
    )
    shifts = [0 if style else _fifths(part) for part in score.iterfind("Part") for _ in part.iterfind("Staff")]
    if len(score.findall("Staff")) > MAX_STAVES:
        raise MilesError(f"it has more than {MAX_STAVES} staves, which is the limit")
    staves = []
    for place, element in enumerate(score.iterfind("Staff")):
        staves.append(_Staff(place, shifts[place] if place < len(shifts) else 0))
        measures = [measure for measure in element.iterfind("Measure") if measure.find("multiMeasureRest") is None]
        if not place:
            _lay_out_bars(sheet, measures)
        for index, measure in enumerate(measures[: len(sheet.bars)]):
            try:
                _Measure(sheet, index, staves[-1]).read(measure)
            except MilesError as error:
                raise MilesError(f"bar {sheet.bars[index].number}: {error}") from error
    _merge(sheet, staves)
    return sheet


def _text(element: Element | None) -> str:
    return "".join(element.itertext()).strip() if element is not None else ""


def _heading(score: Element) -> Sheet:
    printed = {t.findtext("style", "").lower(): _text(t.find("text")) for t in score.iterfind("Staff/VBox/Text")}
    stored = {tag.get("name", ""): _text(tag) for tag in score.iterfind("metaTag")}

    def first(*texts: str | None) -> str:
        return next((text for text in texts if text and text.lower() not in _PLACEHOLDERS), "")

    title = first(printed.get("title"), stored.get("workTitle"), stored.get("movementTitle"))
    style = first(
        *(text for kind, text in printed.items() if kind not in ("title", "composer") and names_a_style(text))
    )
    return Sheet(title, first(printed.get("composer"), stored.get("composer")), style, key_is_signature=True)


def _fifths(part: Element) -> int:
    semitones, steps = (int(number_in(part, f"Instrument/transpose{name}")) for name in ("Chromatic", "Diatonic"))
    fifths = 7 * semitones - 12 * steps
    return fifths if abs(fifths) <= 7 else (fifths + 6) % 12 - 6


def _fraction_beats(text: str | None) -> float:
    fraction = re.fullmatch(r"\s*(-?[0-9]{1,9})/([1-9][0-9]{0,8})\s*", text or "0/1")
    if fraction is None:
        raise MilesError(f"{(text or '')[:20]!r} stands where a fraction of a bar belongs")
    return 4 * int(fraction[1]) / int(fraction[2])


def _lay_out_bars(sheet: Sheet, measures: list[Element]) -> None:
    meter, number = (4, 4), 0
    for measure in measures:
        if (time := measure.find("voice/TimeSig")) is not None:
            meter = checked_meter(int(number_in(time, "sigN")), int(number_in(time, "sigD")))
        number += measure.find("irregular") is None
        bar = WrittenBar(number, meter)
        length = _fraction_beats(measure.get("len"))
        if length > bar.beats:
            bar.meter = checked_meter(round(length), 4) if length.is_integer() else checked_meter(round(length * 4), 16)
            sheet.guess(bar, f"it holds {length:g} beats, and is played so")
        bar.short_beats = length if 0 < length < bar.beats else None
        sheet.add(bar)


def _merge(sheet: Sheet, staves: list[_Staff]) -> None:
    """The melody is that of the first staff that has one."""
    by_chords = sorted(staves, key=lambda staff: -sum(map(len, staff.chords.values())))
    tune = next((s for s in staves if len({note.pitch for notes in s.notes.values() for note, _ in notes}) > 1), None)
    for index, bar in enumerate(sheet.bars):
        found = [chord for staff in staves for chord in staff.chords.get(index, ())]
        bar.chords = merged_chords(sheet, bar, found, [(staff.place, "") for staff in by_chords])
        bar.copies = by_chords[0].copies.get(index, 0)
        for note, tied in sorted(tune.notes[index] if tune else (), key=lambda n: (n[0].onset_beats, -n[0].pitch)):
            bar.add_note(note, tied)


class _Measure:
    def __init__(self, sheet: Sheet, index: int, staff: _Staff) -> None:
        self._sheet, self._index, self._staff, self._bar = sheet, index, staff, sheet.bars[index]

    def read(self, measure: Element) -> None:
        bar = self._bar
        bar.opens |= measure.find("startRepeat") is not None
        if measure.find("endRepeat") is not None:
            times = int(number_in(measure, "endRepeat", 2))
            bar.closes, bar.times = True, times if times > 2 else bar.times
        if measure.find("LayoutBreak[subtype='section']") is not None and bar is not self._sheet.bars[-1]:
            self._sheet.guess(bar, "the music after this section break is read as the same tune; --bars picks one")
        for sign in (*measure.iterfind("Marker"), *measure.iterfind("Jump")):
            self._read_sign(sign)
        for voice in measure.iterfind("voice"):
            beat, tuplets = 0.0, []
            for item in voice:
                if item.tag == "Tuplet":
                    tuplets.append(number_in(item, "normalNotes", 1) / (number_in(item, "actualNotes", 1) or 1))
                elif item.tag == "endTuplet":
                    del tuplets[-1:]
                elif item.tag == "location":
                    beat += _fraction_beats(item.findtext("fractions"))
                elif item.tag in ("Chord", "Rest"):
                    beat += self._read_note(item, round(beat, 6), prod(tuplets[:8]))
                else:
                    self._read_mark(item, round(beat, 6))

    def _read_note(self, item: Element, beat: float, stretch: float) -> float:
        """Its length. Grace notes have none, and slashes, cues and silent notes are no melody."""
        if any(child.tag.startswith(("grace", "acciaccatura", "appoggiatura")) for child in item):
            return 0.0
        dots = min(max(number_in(item, "dots"), 0), 4)
        beats: float = _BEATS.get(item.findtext("durationType", ""), self._bar.beats) * (2 - 0.5**dots) * stretch
        for note in item.iterfind("Note") if item.findtext("small") != "1" and beat >= 0 else ():
            is_shown = "0" not in (note.findtext("visible"), note.findtext("play"))
            if is_shown and note.findtext("head") not in ("slash", "cross"):
                is_tied = note.find("Spanner[@type='Tie']/prev") is not None
                self._staff.notes[self._index].append((Note(beat, beats, int(number_in(note, "pitch"))), is_tied))
        return beats

    def _read_mark(self, item: Element, beat: float) -> None:
        bar, words = self._bar, _text(item.find("text"))
        if item.tag in ("Harmony", "FretDiagram"):
            for harmony in item.iter("Harmony"):
                self._read_harmony(harmony, beat)
        elif item.tag == "KeySig" and bar.key is None:
            shown = number_in(item, "accidental") + self._staff.fifths
            fifths, mode = int(number_in(item, "concertKey", shown)), item.findtext("mode")
            bar.key = Key((7 * fifths + 9 * (mode == "minor")) % 12, mode == "minor")
            self._sheet.key_is_signature &= mode not in ("major", "minor")
        elif item.tag == "RehearsalMark":
            bar.section = bar.section or " ".join(words.split())
            bar.coda |= words.lower() == "coda"
        elif item.tag in _WORDS:
            bar.tempo_bpm = bar.tempo_bpm or 60 * number_in(item, "tempo") or None
            for line in words.splitlines():
                bar.read_words(line)
            if (swing := item.find("swing")) is not None:
                bar.words.append("swing" if swing.get("unit") == "eighth" else "straight")
        elif item.tag == "BarLine":
            ended = bar if beat > 0 or not self._index else self._sheet.bars[self._index - 1]
            ended.double |= item.findtext("subtype") == "double"
            ended.final |= item.findtext("subtype") == "end"
        elif item.tag in ("RepeatMeasure", "MeasureRepeat"):
            count = min(max(int(number_in(item, "subtype", 1)), 1), 4)
            # The sign for several bars stands in the last bar of their first half.
            first = self._index - (count - 1) // 2
            self._staff.copies |= dict.fromkeys(range(first, first + count), count)
        elif (volta := item.find("Volta")) is not None:
            bar.ending = ending_numbers(volta.findtext("endings") or _text(volta.find("beginText"))) or (1,)
            bars = int(number_in(item, "next/location/measures"))
            bars += _fraction_beats(item.findtext("next/location/fractions")) > 0
            self._sheet.bars[min(self._index + max(bars, 1), len(self._sheet.bars)) - 1].ending_stops = True

    def _read_sign(self, sign: Element) -> None:
        bar, label, words = self._bar, sign.findtext("label", ""), _text(sign.find("text"))
        if sign.tag == "Jump":
            bar.read_words(words)
            target, stop = sign.findtext("jumpTo", ""), sign.findtext("playUntil", "")
            jump = bar.jump or Jump(target != "start")
            until = jump.until or ("fine" if stop == "fine" else "coda" if sign.findtext("continueAt") else "")
            bar.jump = replace(jump, until=until, with_repeats=jump.with_repeats or sign.findtext("playRepeats") == "1")
            bar.names["dalsegno"] = target
        elif "segno" in label:
            bar.segno, bar.names["segno"] = True, label
        elif label == "coda" or re.match(r"(?i)(?:to|al) ", words):
            bar.to_coda = True
        elif label in ("codab", "varcoda", "codetta"):
            bar.coda = True
        else:
            bar.read_words("fine" if label == "fine" else words)

    def _read_harmony(self, harmony: Element, beat: float) -> None:
        sheet, bar = self._sheet, self._bar
        parts = harmony.findall("harmonyInfo") or [harmony]
        symbol = _symbol(parts[0])
        is_numeral = harmony.findtext("harmonyType", "0") != "0"
        if is_numeral or symbol == "%" or (parts[0].find("root") is None and not chord_or_none(symbol)):
            if symbol.strip(" /%"):
                sheet.guess(bar, f"{symbol[:40]!r} stands among the chords, and is passed over")
            return
        chord = moved_chord(parse_chord(symbol), self._staff.fifths)
        beat = max(beat if beat < bar.beats else bar.beats - 0.5, 0.0)
        self._staff.chords[self._index].append(PlacedChord(beat, chord, (self._staff.place, ""), 0.0))
        if parts[1:]:
            sheet.guess(bar, f"only {chord.symbol} is read of two chords stacked as one")


def _symbol(harmony: Element) -> str:
    """In MuseScore "t" is a triangle and "0" is half-diminished. Old scores give a chord's kind by number."""

    def note(*tags: str) -> str:
        return "".join(note_name(int(number_in(harmony, tag)) - _C) for tag in tags if harmony.find(tag) is not None)

    root, bass, name = note("root"), note("base", "bass"), harmony.findtext("name", "").strip().lstrip("=")
    if name.startswith("N.C"):
        return "N.C."
    if not root or name == "%" or is_no_chord(name):
        return name.removeprefix("(").removesuffix(")") + f"/{bass}" * bool(bass)
    number = int(number_in(harmony, "extension"))
    if not name and number > 0:
        name = CHORD_KINDS.get(number, f" kind {number}")
    name = re.sub(r"^0", "ø", re.sub(r"(?<![a-z])t(?![a-z])|(?<=^m)t(?![a-z])", "Δ", name))
    return f"{root} {name}".strip() + f"/{bass}" * bool(bass)
