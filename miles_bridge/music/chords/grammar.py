"""The one chord grammar: symbols as players, iReal Pro and the Weimar database spell them."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from miles_bridge.errors import MilesError
from miles_bridge.music.chords.chord import NO_CHORD, Chord
from miles_bridge.music.chords.steps import Steps, read_steps, suffix_of

LETTERS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
MAX_SYMBOL_LENGTH = 64

_SIGNS = str.maketrans(
    {"♭": "b", "♯": "#", "𝄫": "bb", "𝄪": "##", "♮": "", "º": "°", "˚": "°", "∅": "ø", "Ø": "ø"}
    | dict.fromkeys("∆△▵δ", "Δ")
    | dict.fromkeys("−–—‐‑", "-")
)
_NOTE = r"[A-G](?:bb?|##?)?"
_SYMBOL = re.compile(rf"({_NOTE})\s*(.*?)(?:\s*/\s*({_NOTE}))?", re.IGNORECASE | re.ASCII | re.DOTALL)
_NO_CHORD = re.compile(r"\(?(?:n[./]? ?c\.?|no chords?|tacet)\)?", re.IGNORECASE)


def plain_signs(text: str) -> str:
    """Text with music signs, look-alikes and superscripts as the grammar spells them."""
    return unicodedata.normalize("NFKC", text.translate(_SIGNS)).translate(_SIGNS).strip()


def pitch_class(name: str) -> int:
    """Of a note name such as "Bb"."""
    return (LETTERS[name[0]] + name.count("#") - name.count("b")) % 12


def is_no_chord(text: str) -> bool:
    return _NO_CHORD.fullmatch(text.strip()) is not None


def split_symbol(symbol: str) -> tuple[str, str, str] | None:
    """The root, suffix and bass (or "") of a symbol in plain signs."""
    match = _SYMBOL.fullmatch(symbol)
    return match and (match[1].capitalize(), match[2], (match[3] or "").capitalize())


def chord_of(root: str, steps: Steps, bass: str = "") -> Chord:
    """The chord with these steps over a named root, in its usual spelling."""
    root_class = pitch_class(root)
    bass_class = pitch_class(bass) if bass and pitch_class(bass) != root_class else None
    tones = [(root_class + step.semitones) % 12 for step in sorted(steps)]
    if bass_class is None:
        return Chord(root + suffix_of(steps), root_class, tuple(dict.fromkeys(tones)))
    return Chord(f"{root}{suffix_of(steps)}/{bass}", root_class, tuple(dict.fromkeys([*tones, bass_class])), bass_class)


@lru_cache(maxsize=4096)
def parse_chord(text: str) -> Chord:
    """The chord that a symbol names. Every spelling of one chord gives the same `symbol`: C-7 and Cmi7 are Cm7."""
    if len(text) <= MAX_SYMBOL_LENGTH:
        if is_no_chord(text):
            return NO_CHORD
        parts = split_symbol(plain_signs(text))
        steps = parts and read_steps(parts[1])
        if parts and steps:
            return chord_of(parts[0], steps, parts[2])
    raise MilesError(f"unknown chord {text[:MAX_SYMBOL_LENGTH]!r}")


def chord_or_none(text: str) -> Chord | None:
    try:
        return parse_chord(text)
    except MilesError:
        return None


def pretty(chord: Chord) -> str:
    """The symbol as a jazz chart prints it: B♭Δ7, F♯ø7, C°7."""
    symbol = re.sub(r"m(7|9|11)b5", r"ø\1", chord.symbol)
    for plain, sign in (("maj", "Δ"), ("dim", "°"), ("aug", "+"), ("b", "♭"), ("#", "♯")):
        symbol = symbol.replace(plain, sign)
    return symbol
