"""Chords as music21's symbols, for writing."""

from __future__ import annotations

from functools import cache

from music21 import harmony

from miles_bridge.formats.musicxml.harmony import KIND_SUFFIXES
from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.chords.grammar import split_symbol
from miles_bridge.music.chords.steps import Step, read_steps

_STANDARD_KINDS = list(KIND_SUFFIXES)[: list(KIND_SUFFIXES).index("power") + 1]


def music21_name(name: str) -> str:
    return name[0] + name[1:].replace("b", "-")


@cache
def _kind(suffix: str) -> tuple[str, list[tuple[str, int, int]]]:
    """The standard kind nearest to a suffix, and the (type, degree, alter) of each difference."""
    steps = read_steps(suffix) or frozenset()

    def differences(kind: str) -> list[tuple[str, int, int]]:
        implied = read_steps(KIND_SUFFIXES[kind]) or frozenset()
        missing, found = set(implied - steps), []
        for step in sorted(steps - implied):
            replaces = step.degree not in (3, 7) and Step(step.degree) in missing
            missing -= {Step(step.degree)} if replaces else set()
            found.append(("alter" if replaces else "add", step.degree, step.alter + (step.degree == 7)))
        return [("subtract", step.degree, 0) for step in sorted(missing)] + found

    def cost(kind: str) -> int:
        return sum(3 if action == "subtract" else 1 for action, _, _ in differences(kind))

    kind = min(_STANDARD_KINDS, key=cost)
    return kind, differences(kind)


def chord_symbol(chord: Chord) -> harmony.ChordSymbol:
    """Built from its parts, as music21 misreads symbols given as text."""
    parts = split_symbol(chord.symbol) if chord.root is not None else None
    if parts is None:
        return harmony.NoChord()
    root, suffix, bass = parts
    kind, degrees = _kind(suffix)
    symbol = harmony.ChordSymbol()
    symbol.root(music21_name(root))
    symbol.bass(music21_name(bass or root), allow_add=True)
    symbol.chordKind, symbol.chordKindStr = kind, suffix
    for action, degree, alter in degrees:
        symbol.addChordStepModification(harmony.ChordStepModification(action, degree, alter), updatePitches=False)
    return symbol
