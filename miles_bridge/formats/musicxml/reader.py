"""MusicXML as a written sheet.

music21 parses bars, notes, meters, keys, barlines and the parts of each chord symbol. Its chord pitches and its
order of play are often wrong, so those come from `music`; the signs and words that it drops are read from the XML.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from itertools import pairwise
from xml.etree.ElementTree import Element

from miles_bridge.errors import MilesError
from miles_bridge.formats.musicxml.file import score_tree
from miles_bridge.formats.musicxml.harmony import prints_a_root, read_harmony
from miles_bridge.formats.musicxml.marks import mark_bar, words_of
from miles_bridge.formats.musicxml.part import Attributes, Measure, Placed, read_part
from miles_bridge.formats.staff_chords import PlacedChord, merged_chords
from miles_bridge.formats.style_words import names_a_style
from miles_bridge.music.chart import Key
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.chords.grammar import is_no_chord, parse_chord
from miles_bridge.music.form.marks import MAX_BARS, Sheet, WrittenBar
from miles_bridge.music.transpose import moved_chord

MAX_PARTS = 64
MAX_NOTES = 50_000
MAX_SYMBOLS = 8_000

_UNTITLED = ("", "title", "untitled", "untitled score", "music21 fragment")
_TOLERANCE_BEATS = 0.05
_OPENING_SIGNS = ("opens", "segno", "coda", "section", "ending", "tempo_bpm")
_CLOSING_SIGNS = ("closes", "times", "double", "final", "ending_stops", "to_coda", "fine", "jump")


def read_musicxml(data: bytes) -> Sheet:
    root = score_tree(data)
    _check_size(root)
    parts = [part for element in root.iterfind("part") if (part := read_part(element))]
    sheet = _heading(root)
    if not parts:
        return sheet
    stretches = _lay_out_bars(sheet, parts)
    neighbours = [WrittenBar(0), *sheet.bars, WrittenBar(0)]
    for part in parts:
        for index, measure in enumerate(part):
            mark_bar(measure, *neighbours[index : index + 3])
    _place_chords(sheet, parts, stretches)
    tune = next((part for part in parts if _has_melody(part)), [])
    for bar, measure, stretch in zip(sheet.bars, tune, stretches, strict=False):
        bar.notes = [note.spanning(note.onset_beats * stretch, note.end_beats * stretch) for note in measure.notes]
        bar.tied_in = measure.tied_in
    _drop_empty_bars(sheet, parts)
    return sheet


def _check_size(root: Element) -> None:
    tags = Counter(element.tag for element in root.iter())
    for what, count, limit in (
        ("parts", tags["part"], MAX_PARTS),
        ("bars", max(map(len, root.iterfind("part")), default=0), MAX_BARS),
        ("notes and signs", sum(map(len, root.iterfind("part/measure"))), MAX_NOTES),
        ("chords, meters and keys", sum(tags[tag] for tag in ("harmony", "degree", "time", "key")), MAX_SYMBOLS),
    ):
        if count > limit:
            raise MilesError(f"it has more than {limit} {what}, which is the limit")


def _heading(root: Element) -> Sheet:
    credits = [(c.findtext("credit-type"), c.findtext("credit-words", "")) for c in root.iterfind("credit")]
    titles = [root.findtext("work/work-title", ""), root.findtext("movement-title", "")]
    titles += [text for kind, text in credits if kind == "title"] + [text for kind, text in credits if not kind][:1]
    title = next((t for t in titles if t.strip().lower() not in _UNTITLED and not t.endswith((".xml", ".mxl"))), "")
    # iReal Pro exports its style as the lyricist.
    from_ireal = "ireal" in root.findtext("identification/encoding/software", "").lower()
    style = root.findtext("identification/creator[@type='lyricist']", "") if from_ireal else ""
    hints = (text for kind, text in credits if kind == "subtitle" and names_a_style(text))
    composer = root.findtext("identification/creator[@type='composer']", "")
    return Sheet(title, composer, style or next(hints, ""))


def _lay_out_bars(sheet: Sheet, parts: list[list[Measure]]) -> list[float]:
    """Add the bars, and return the factor by which the times in each must be stretched to fit its meter."""
    lead = max(parts, key=len)
    lengths = [_length([part[index] for part in parts if index < len(part)], not index) for index in range(len(lead))]
    for number, measure in zip(_bar_numbers(lead), lead, strict=True):
        attributes = measure.attributes
        sheet.add(WrittenBar(number, attributes.meter or _meter_of(lengths), key=_key(attributes)))
    sheet.key_is_signature = lead[0].attributes.mode == ""
    fills = Counter((bar.meter, length) for bar, length in zip(sheet.bars, lengths, strict=True))
    meters = Counter(bar.meter for bar in sheet.bars)
    stretches, told = [], set()
    for bar, length in zip(sheet.bars, lengths, strict=True):
        fill = bar.meter, length
        misfit = length > 0 and abs(length - bar.beats) > _TOLERANCE_BEATS
        habit = misfit and fills[fill] > max(meters[bar.meter] * 0.75, 2)
        stretches.append(bar.beats / length if habit or (misfit and length > bar.beats) else 1.0)
        if stretches[-1] != 1 and fill not in told:
            which = "this and most other bars hold" if habit else "it holds"
            sheet.guess(bar, f"{which} {length:g} beats, which are fitted into {bar.meter[0]}/{bar.meter[1]}")
            told |= {fill} if habit else set()
        if misfit and stretches[-1] == 1:
            bar.short_beats = length
    return stretches


def _length(measures: list[Measure], is_first: bool) -> float:
    """Of one bar in all parts, or 0 if it only rests. A part may have a whole bar's rest against a pickup."""
    is_implicit = measures[0].element.get("implicit") == "yes"
    playing = [measure for measure in measures if measure.element.find("note/pitch") is not None]
    lone_rests = [m for m in measures if playing and m not in playing and len(m.element.findall("note")) == 1]
    filled = max(m.beats for m in measures if not ((is_implicit or is_first) and m in lone_rests))
    return filled or is_implicit * min(measure.rest_beats for measure in measures)


def _drop_empty_bars(sheet: Sheet, parts: list[list[Measure]]) -> None:
    """An implicit bar with nothing in it takes no time. It only carries signs, which go to its neighbours."""
    kept: list[WrittenBar] = []
    for index, (bar, after) in enumerate(pairwise([*sheet.bars, WrittenBar(0)])):
        measures = [part[index] for part in parts if index < len(part)]
        if any(m.beats or m.rest_beats or m.element.get("implicit") != "yes" for m in measures) or bar.chords:
            kept.append(bar)
            continue
        for neighbour, signs in ((after, _OPENING_SIGNS), (kept[-1] if kept else bar, _CLOSING_SIGNS)):
            for sign in signs:
                setattr(neighbour, sign, getattr(neighbour, sign) or getattr(bar, sign))
        after.words[:0] = bar.words
    sheet.bars = kept


def _meter_of(lengths: list[float]) -> tuple[int, int]:
    """For a score with no time signature."""
    usual = Counter(lengths).most_common(1)[0][0]
    return (int(usual), 4) if usual in (2, 3, 5, 6, 7) else (4, 4)


def _bar_numbers(measures: list[Measure]) -> list[int]:
    """The file's own numbers if they rise, with an unnumbered half bar sharing its neighbour's; else from 1."""
    numbers: list[int] = []
    for measure in measures:
        digits = re.match(r"\d{1,6}", measure.element.get("text") or measure.element.get("number", ""))
        numbers.append(int(digits[0]) if digits else numbers[-1] if numbers else 0)
    rising = all(a <= b for a, b in pairwise(numbers)) and 2 * len(set(numbers)) > len(numbers)
    return numbers if rising else list(range(1, len(numbers) + 1))


def _key(attributes: Attributes) -> Key | None:
    written = attributes.written_key
    return written and Key((written.tonic + attributes.semitones) % 12, written.minor)


def _place_chords(sheet: Sheet, parts: list[list[Measure]], stretches: list[float]) -> None:
    harmonies = [p.element for part in parts for measure in part for p in measure.placed if p.element.tag == "harmony"]
    source = "root" if any(map(prints_a_root, harmonies)) else "numeral" if harmonies else "words"
    found: dict[int, list[PlacedChord]] = defaultdict(list)
    for part_index, part in enumerate(parts):
        for index, (bar, measure) in enumerate(zip(sheet.bars, part, strict=False)):
            chords = [(p, c) for p in measure.placed if (c := _chord(sheet, bar, p, measure.attributes, source))]
            printed = {placed.beat: chord for placed, chord in chords if not _is_in_reserve(placed.element)}
            for placed, chord in chords:
                if _is_in_reserve(placed.element) and printed.get(placed.beat, chord) != chord:
                    sheet.guess(
                        bar, f"{chord.symbol} is hidden or only implied, so {printed[placed.beat].symbol} is played"
                    )
                else:
                    home, beat = _bar_of(sheet.bars, index, placed.beat * stretches[index])
                    lane = part_index, placed.element.findtext("staff", "1").strip()
                    found[home].append(PlacedChord(beat, chord, lane, placed.note_beats * stretches[index]))
    sizes = Counter(entry.lane for entries in found.values() for entry in entries)
    lanes = [lane for lane, _ in sizes.most_common()]
    for index, bar in enumerate(sheet.bars):
        bar.chords = merged_chords(sheet, bar, found[index], lanes)
    for bar, measure in zip(sheet.bars, parts[lanes[0][0]] if lanes else (), strict=False):
        bar.copies = measure.attributes.copies
    if source == "words" and not any(change.chord.symbol[1:] for bar in sheet.bars for change in bar.chords):
        for bar in sheet.bars:
            bar.chords = []


def _is_in_reserve(harmony: Element) -> bool:
    return harmony.get("print-object") == "no" or harmony.get("type") == "implied"


def _chord(sheet: Sheet, bar: WrittenBar, placed: Placed, attributes: Attributes, source: str) -> Chord | None:
    """`source` says how this score gives its chords: by root, else by numeral, else as plain words."""
    element, chord = placed.element, None
    if element.tag == "harmony":
        if source == "root" and any(element.find(tag) is not None for tag in ("numeral", "function")):
            return None
        try:
            chord = read_harmony(element, attributes.fifths, attributes.mode, partial(sheet.guess, bar))
        except MilesError as error:
            raise MilesError(f"bar {bar.number}: {error}") from error
        if chord and element.get("type") == "alternate":
            sheet.guess(bar, f"the alternate chord {chord.symbol} is left out")
            return None
    elif (words := words_of(element))[:1].isupper():
        with suppress(MilesError):
            chord = parse_chord(words)
        if chord and source != "words" and not is_no_chord(words):
            if len(words) > 1:
                sheet.guess(bar, f"{words!r} is plain text and not a chord symbol, so it is left out")
            return None
    return chord and moved_chord(chord, attributes.shift_fifths)


def _bar_of(bars: list[WrittenBar], index: int, beat: float) -> tuple[int, float]:
    """An offset can move a chord over a barline."""

    def length(index: int) -> float:
        return bars[index].short_beats or bars[index].beats

    if beat <= -0.5 and index:
        index -= 1
        beat += length(index)
    elif beat > (length(index) if not index else bars[index].beats) - _TOLERANCE_BEATS and index + 1 < len(bars):
        beat -= length(index) if not index else bars[index].beats
        index += 1
    return index, round(beat if 0 <= beat < bars[index].beats else max(min(beat, bars[index].beats - 0.5), 0.0), 6)


def _has_melody(part: list[Measure]) -> bool:
    """Chord charts fill their bars with one dummy note."""
    return len({note.pitch for measure in part for note in measure.notes}) > 1
