"""A lick as one line of notation for the window, which writes all the words itself."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from miles_bridge.analysis.engraving import toolkit_with
from miles_bridge.analysis.features import chord_under
from miles_bridge.analysis.notation import passages_musicxml
from miles_bridge.errors import MilesError
from miles_bridge.licks.degrees import degree_of
from miles_bridge.music.chords.grammar import pitch_class
from miles_bridge.music.lick import Lick
from miles_bridge.music.notes import Note
from miles_bridge.music.swing import offbeat_at, swung
from miles_bridge.protocol.practice import Staff, WrittenNote

_SPACE = 180
"""A staff space in the units of Verovio's SVG."""
_HEAD_SPACES = 1.25
_OPTIONS = {
    "breaks": "none",
    "adjustPageHeight": True,
    "header": "none",
    "footer": "none",
    "mnumInterval": 9999,
    "spacingStaff": 0,
    "spacingSystem": 0,
    "spacingLinear": 0.75,
    "svgViewBox": True,
    "svgFormatRaw": True,
    **{f"pageMargin{side}": 0 for side in ("Top", "Bottom", "Left", "Right")},
}
_SPACINGS = (0.39, 0.42, 0.45, 0.48, 0.51)
"""Verovio's, from tight to wide. The tightest is taken that leaves each note room for its name."""
_NAME_SPACES = 3.2
_WORDS = ("harmony", "direction", "print")
_SIGNS = {-2: "♭♭", -1: "♭", 0: "", 1: "♯", 2: "♯♯"}
_SVG = "{http://www.w3.org/2000/svg}"


class _Symbol(NamedTuple):
    """A note head or a rest."""

    element: Element
    beat: float
    length_beats: float


_toolkit = cache(partial(toolkit_with, _OPTIONS))


def staff_of(lick: Lick) -> Staff:
    score = ElementTree.fromstring(passages_musicxml("", [("", lick.as_take())]))
    for measure in score.iter("measure"):
        measure[:] = [child for child in measure if child.tag not in _WORDS]
    symbols = list(_symbols(score))
    for index, symbol in enumerate(symbols):
        symbol.element.set("id", f"symbol-{index}")
    musicxml = ElementTree.tostring(score, "unicode")
    for spacing in _SPACINGS:
        staff = _engraved(lick, musicxml, symbols, spacing)
        if all(after.x - note.x >= _NAME_SPACES for note, after in pairwise(staff.notes)):
            break
    return staff


def _engraved(lick: Lick, musicxml: str, symbols: list[_Symbol], spacing: float) -> Staff:
    _toolkit().setOptions({"spacingNonLinear": spacing})
    if not _toolkit().loadData(musicxml):
        raise MilesError("this turn cannot be written out")
    page = _flat(ElementTree.fromstring(_toolkit().renderToSVG(1)))
    width, height = (float(size) / _SPACE for size in page.attrib["viewBox"].split()[2:])
    groups = {group.get("id"): group for group in page.iter(f"{_SVG}g")}
    xs = [_x_of(groups[symbol.element.get("id")]) for symbol in symbols]
    places = [(symbol.beat, x) for symbol, x in zip(symbols, xs, strict=True)]
    end = (symbols[-1].beat + symbols[-1].length_beats, width)
    ElementTree.register_namespace("", _SVG[1:-1])
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    return Staff(ElementTree.tostring(page), width, height, tuple(_notes(lick, symbols, xs)), (*places, end))


def _symbols(score: Element) -> Iterator[_Symbol]:
    divisions = int(score.findtext(".//divisions", "1"))
    steps = 0
    for measure in score.iter("measure"):
        lengths = {note: int(note.findtext("duration", "0")) for note in measure.iter("note")}
        if measure.get("number") == "0":
            steps = -sum(lengths.values())
        for note, length in lengths.items():
            yield _Symbol(note, steps / divisions, length / divisions)
            steps += length


def _notes(lick: Lick, symbols: list[_Symbol], xs: list[float]) -> Iterator[WrittenNote]:
    changes, offbeat = lick.changes, offbeat_at(lick.tempo_bpm, lick.bars[0].feel)
    for index, ((element, beat, length), x) in enumerate(zip(symbols, xs, strict=True)):
        if element.find("pitch") is None or _tied(element, "stop"):
            continue
        last = index
        while _tied(symbols[last].element, "start") and last + 1 < len(symbols):
            last += 1
            length += symbols[last].length_beats
        letter, alter = element.findtext("pitch/step", "C"), int(element.findtext("pitch/alter", "0"))
        pitch = 12 * (int(element.findtext("pitch/octave", "4")) + 1) + pitch_class(letter) + alter
        chord = chord_under(changes, beat, length) if beat + length > 0 else None
        played = swung([Note(beat, length, pitch)], offbeat)[0].onset_beats if beat % 0.5 == 0 else beat
        degree, in_chord = (degree_of(pitch, chord), pitch % 12 in chord.tones) if chord else ("", False)
        yield WrittenNote(x, played, pitch, letter + _SIGNS[alter], degree, in_chord)


def _tied(note: Element, how: str) -> bool:
    return note.find(f"tie[@type='{how}']") is not None


def _flat(page: Element) -> Element:
    """Qt draws no `svg` inside another, and reads little CSS. The ink is `currentColor`."""
    inner, definitions = page.find(f"{_SVG}svg"), page.find(f"{_SVG}defs")
    assert inner is not None and definitions is not None
    for group in inner.iter():
        group[:] = [child for child in group if _is_drawn(child)]
    flat = Element(f"{_SVG}svg", viewBox=inner.attrib["viewBox"])
    flat.append(definitions)
    ElementTree.SubElement(flat, f"{_SVG}g", fill="currentColor", stroke="currentColor").extend(inner)
    return flat


def _is_drawn(element: Element) -> bool:
    return element.tag != f"{_SVG}text" and "placeholder" not in element.get("class", "")


def _x_of(group: Element) -> float:
    glyph = next(group.iter(f"{_SVG}use"))
    return float(re.findall(r"-?[\d.]+", glyph.attrib["transform"])[0]) / _SPACE + _HEAD_SPACES / 2
