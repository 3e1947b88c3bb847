"""One MusicXML <harmony> as a chord, from its kind, the text that it prints and its degrees."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, tostring

from music21.harmony import ChordStepModification, ChordSymbol
from music21.musicxml.xmlToM21 import MeasureParser
from music21.pitch import Pitch

from miles_bridge.errors import MilesError
from miles_bridge.formats.musicxml.file import number_in
from miles_bridge.formats.musicxml.part import FAULTS
from miles_bridge.formats.musicxml.tidy import only
from miles_bridge.music.chords.chord import NO_CHORD, Chord
from miles_bridge.music.chords.grammar import MAX_SYMBOL_LENGTH, chord_of, parse_chord, plain_signs
from miles_bridge.music.chords.steps import Step, Steps, added, altered, read_steps, spelled_steps, without
from miles_bridge.music.transpose import fifths_of, note_name

Guess = Callable[[str], None]

KIND_SUFFIXES = {
    "major": "",
    "minor": "m",
    "augmented": "aug",
    "diminished": "dim",
    "dominant": "7",
    "major-seventh": "maj7",
    "minor-seventh": "m7",
    "diminished-seventh": "dim7",
    "augmented-seventh": "7#5",
    "half-diminished": "m7b5",
    "major-minor": "m(maj7)",
    "major-sixth": "6",
    "minor-sixth": "m6",
    "dominant-ninth": "9",
    "major-ninth": "maj9",
    "minor-ninth": "m9",
    "dominant-11th": "11",
    "major-11th": "maj11",
    "minor-11th": "m11",
    "dominant-13th": "13",
    "major-13th": "maj13",
    "minor-13th": "m13",
    "suspended-second": "sus2",
    "suspended-fourth": "sus4",
    "power": "5",
    "pedal": "no3no5",
    # These are built on the written root, as their enharmonic jazz chords.
    "neapolitan": "",
    "italian": "7no5",
    "french": "7b5",
    "german": "7",
    "tristan": "m7b5",
    # Not in the standard, but music21 uses and writes them.
    "dominant-seventh": "7",
    "seventh-flat-five": "7b5",
    "suspended-fourth-seventh": "7sus4",
    "augmented-ninth": "9#5",
    "augmented-11th": "11#5",
    "diminished-ninth": "dim9",
    "diminished-11th": "dim11",
    "diminished-minor-ninth": "dim7b9",
    "half-diminished-minor-ninth": "m7b5b9",
} | {
    f"{family}-{name}": suffix.format(top)
    for name, top in {"seventh": 7, "ninth": 9, "11th": 11, "13th": 13}.items()
    for family, suffix in {
        "half-diminished": "m{}b5",
        "minor-major": "m(maj{})",
        "augmented-major": "maj{}#5",
        "augmented-dominant": "{}#5",
    }.items()
}
_PARSER = MeasureParser()
_ALTERABLE = spelled_steps("3 5 9 11 13")
_FUNCTIONS = dict(zip(("i", "ii", "iii", "iv", "v", "vi", "vii", *"1234567"), [*range(1, 8)] * 2, strict=True))
_MODES = ("lydian", "major", "mixolydian", "dorian", "minor", "phrygian", "locrian")
"""In the order of their tonics on the line of fifths."""


def read_harmony(harmony: Element, fifths: int, mode: str, guess: Guess) -> Chord | None:
    """The chord as written, or None if the one before goes on. The key signature and mode place numerals."""
    stack = _stacked(harmony)
    top = stack[0]
    kinds = top.findall("kind") or [Element("kind")]
    kind = next((kind for kind in kinds if (kind.text or "").strip()), kinds[0])
    text = plain_signs(kind.get("text", "")[:MAX_SYMBOL_LENGTH])
    root, bass, name, degrees = _parts(top, kind)
    if name == "none":
        return _from_text_alone(root if prints_a_root(top) else "", text, guess)
    root = root or _numeral_root(stack, fifths, mode)
    if name == "other" and {degree.modType for degree in degrees} == {"add"} and not (text and read_steps(text)):
        steps = spelled_steps("1")
    else:
        steps = _kind_steps(root, name, text, kind.get("use-symbols") == "yes", guess)
    # A subtraction is from the kind, so it spares what another degree adds.
    for degree in sorted(degrees, key=lambda degree: degree.modType != "subtract"):
        steps = _with_degree(steps, name, degree, guess)
    if not steps:
        raise MilesError(f"the chord on {root} has no notes left")
    chord = chord_of(root, steps, bass or _inverted_bass(top, root, steps))
    if len(harmony.findall("root")) > 1:
        guess(f"only {chord.symbol} is read of two chords stacked as one")
    return chord


def prints_a_root(harmony: Element) -> bool:
    """The markup needs a root even for N.C., and then hides it."""
    return harmony.find("root") is not None and harmony.find("root/root-step[@text='']") is None


def _stacked(harmony: Element) -> list[Element]:
    """One element for each chord of a polychord, or of a function such as V of II."""
    stack, heads = [Element("harmony")], set()
    for child in harmony:
        if child.tag in heads:
            stack.append(Element("harmony"))
        heads |= {child.tag} & {"root", "numeral", "function"}
        stack[-1].append(child)
    return stack


def _parts(harmony: Element, kind: Element) -> tuple[str, str, str, list[ChordStepModification]]:
    """Root, bass, kind and degrees. music21 gets them in two halves, or it would work out pitches and may raise."""
    notes = Element("harmony")
    for tag in ("root", "bass"):
        if (element := harmony.find(tag)) is not None and len(named := only(element, f"{tag}-step", f"{tag}-alter")):
            notes.append(named)
    rest = Element("harmony")
    SubElement(rest, "kind").text = (kind.text or "").strip().lower()
    for degree in harmony.iterfind("degree"):
        is_major_seventh = number_in(degree, "degree-value[@symbol='major']") == 7
        alter = number_in(degree, "degree-alter") or float(is_major_seventh)
        rest.append(only(degree, "degree-value", "degree-type"))
        SubElement(rest[-1], "degree-alter").text = f"{alter:g}"
    try:
        pitched, quality = _symbol(tostring(notes)), _symbol(tostring(rest))
        root = _name(pitched.root()) if notes.find("root") is not None else ""
        bass = _name(pitched.bass()) if notes.find("bass") is not None else ""
    except (ParseError, *FAULTS) as error:
        raise MilesError(f"unknown chord root, bass or degree: {error!s:.100}") from error
    return root, bass, quality.chordKind, quality.chordStepModifications


@lru_cache(maxsize=512)
def _symbol(markup: bytes) -> ChordSymbol:
    return _PARSER.xmlToChordSymbol(fromstring(markup))


def _name(pitch: Pitch | None) -> str:
    if pitch is None or pitch.alter not in (-2, -1, 0, 1, 2):
        raise ValueError(f"{pitch} is no note of a piano")
    return pitch.name.replace("-", "b")


def _inverted_bass(harmony: Element, root: str, steps: Steps) -> str:
    inversion = int(number_in(harmony, "inversion"))
    if not 0 < inversion < len(steps):
        return ""
    step = sorted(steps)[inversion]
    return note_name(fifths_of(root) + _degree_fifths(step.degree, "major") + 7 * step.alter)


def _degree_fifths(degree: int, mode: str) -> int:
    """A degree of a mode, in fifths above the major tonic of its signature."""
    tonic = _MODES.index(mode) if mode in _MODES else _MODES.index("minor" if mode == "aeolian" else "major")
    return (tonic + 2 * (degree - 1)) % 7 - 1


def _numeral_root(stack: list[Element], fifths: int, mode: str) -> str:
    """Each numeral counts from the root of the next, and the last from the key."""
    for chord in reversed(stack):
        degree, alter = number_in(chord, "numeral/numeral-root"), number_in(chord, "numeral/numeral-alter")
        if function := plain_signs(chord.findtext("function", "")[:MAX_SYMBOL_LENGTH]):
            degree, alter = _FUNCTIONS.get(function.lstrip("b#").lower(), 0), function.count("#") - function.count("b")
        if degree not in range(1, 8):
            raise MilesError(f"unknown chord numeral {function!r}" if function else "a chord has no root")
        if (key := chord.find("numeral/numeral-key")) is not None:
            named = key.findtext("numeral-mode", "").strip()
            fifths, mode = int(number_in(key, "numeral-fifths")), named.rpartition(" ")[2]
            alter += (named, degree) in (("harmonic minor", 7), ("melodic minor", 6), ("melodic minor", 7))
        fifths, mode = fifths + _degree_fifths(int(degree), mode) + 7 * int(alter), "major"
    return note_name(fifths)


def _from_text_alone(root: str, text: str, guess: Guess) -> Chord | None:
    """MuseScore gives the kind "none" to any symbol that it does not understand."""
    if text in ("%", "/"):
        return None
    if not text or re.match(r"\(?n\.? ?c\b", text, re.IGNORECASE):
        return NO_CHORD
    with suppress(MilesError):
        return parse_chord(root + text.removeprefix("(").removesuffix(")"))
    if re.match(r"\(?[A-H][b#]?(?![a-z]{4})", text):
        raise MilesError(f"unknown chord {text!r}")
    guess(f"{text!r} stands among the chords, and is read as no chord")
    return NO_CHORD


def _kind_steps(root: str, name: str, text: str, after_symbol: bool, guess: Guess) -> Steps:
    """The printed text counts where it says more than the kind, as "7alt" does of "dominant"."""
    printed = read_steps(text)
    if name not in KIND_SUFFIXES:
        if printed is None or (name not in ("", "other") and not text):
            raise MilesError(f"unknown chord {root + text!r}" if text else f"unknown chord kind {name[:40]!r}")
        if name == "other" and not text:
            guess(f"the chord on {root} has no kind, so it is read as major")
        return printed
    steps = read_steps(KIND_SUFFIXES[name])
    assert steps is not None
    if printed is None:
        if re.search(r"\d", text):
            guess(f"{root + text!r} is read by its kind, as {chord_of(root, steps).symbol}")
        return steps
    says_more = text and steps - _ALTERABLE <= printed and not printed <= steps
    return printed if says_more and not (after_symbol and name == "major") else steps


def _with_degree(steps: Steps, kind: str, change: ChordStepModification, guess: Guess) -> Steps:
    """An alteration moves the kind's own degree. Exporters also restate one that the kind or its text has made."""
    degree, alter = change.degree or 0, int(change.interval.semitones) if change.interval else 0
    action = change.modType or "add"
    degree = degree - 7 if degree in (8, 10, 12, 14) else degree
    present = next((step for step in sorted(steps) if step.degree == degree), None)
    if action == "alter" and present and degree in (3, 7):
        return steps - {present} | {Step(degree, min(max(present.alter + alter, min(present.alter, -1)), 0))}
    if not 1 <= degree <= 13 or abs(alter) > 1:
        raise MilesError(f"unknown chord degree: {action} {degree}, altered by {alter}")
    if action == "subtract":
        return without(steps, degree)
    if action == "alter" and Step(degree, -alter) in (read_steps(KIND_SUFFIXES.get(kind, "")) or ()):
        return steps - {Step(degree, -alter)} | {Step(degree)}
    if (kind, degree, alter) == ("diminished", 7, -1):
        return steps | {Step(7, -2)}
    if degree == 7 and not alter and Step(7, -2) in steps:
        guess("a seventh added to a diminished seventh chord is read as the major seventh")
        alter = 1
    step = Step(degree, alter)
    if degree == 7:
        return added(steps, step)
    if alter and degree != 3:
        return altered(steps, step)
    return steps if any(known.semitones == step.semitones for known in steps) else steps | {step}
