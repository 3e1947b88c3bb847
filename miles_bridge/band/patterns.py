"""Patterns are written for 4/4 and fitted to any meter.

A pattern has a word for each beat of one or two bars, and a word has a mark for each equal part of its beat: "x. .x"
strikes on one and on the "and" of two. A `.` is a rest and a `-` holds the note before it. Swung music is written in
even eighths, and the second of four marks is then the middle of a triplet.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from miles_bridge.band.grid import EIGHTH, pulses_of


class Slot(NamedTuple):
    """The stretch of a bar that plays one beat of a pattern."""

    beat: float
    length_beats: float
    source: int
    """The pattern's beat, from 0 to 7."""


class Hit(NamedTuple):
    beat: float
    length_beats: float
    mark: str


@lru_cache(maxsize=128)
def slots_of(meter: tuple[int, int], bar: int, double_time: bool = False) -> tuple[Slot, ...]:
    """Groups of counts take the pattern's half bars in turn, and a group of three ends with its bar's last beat.
    `bar` is the bar's place in a four-bar phrase, from 0."""
    slots, pulses = [], pulses_of(meter)
    half, second_bar = (bar % 2 - 1, bar // 2) if len(pulses) == 2 else (-1, bar % 2)
    for pulse in pulses:
        half += pulse.place == 0
        source = 2 * (half % 2) + pulse.place if pulse.place < 2 else 3
        if double_time and pulse.length_beats == 1:
            slots += [Slot(pulse.beat + part * EIGHTH, EIGHTH, 2 * source + part) for part in (0, 1)]
        else:
            slots.append(Slot(pulse.beat, pulse.length_beats, source + 4 * second_bar))
    return tuple(slots)


def placed(word: str, slot: Slot, running: bool = False) -> Iterator[Hit]:
    """A word's marks, rests included. A dotted count has three parts, of which the offbeat takes the last; in a
    `running` part it takes the middle one too."""
    if slot.length_beats in (0.75, 1.5) and len(word) in (2, 4):
        offbeat = word[len(word) // 2]
        middle = word[1] if len(word) == 4 and word[1] not in ".-" else "." if word[0] == "." else "-"
        word = word[0] + (offbeat if running and offbeat != "." else middle) + offbeat
    elif slot.length_beats < 1 and len(word) == 4:
        word = word[::2]
    size = slot.length_beats / len(word)
    return (Hit(slot.beat + index * size, size, mark) for index, mark in enumerate(word))


@lru_cache(maxsize=1024)
def hits_of(pattern: str, slots: Sequence[Slot]) -> tuple[Hit, ...]:
    """A pattern's notes in one bar."""
    words = pattern.split()
    hits: list[Hit] = []
    for hit in (hit for slot in slots for hit in placed(words[slot.source % len(words)], slot)):
        if hit.mark == "-" and hits:
            hits[-1] = hits[-1]._replace(length_beats=hits[-1].length_beats + hit.length_beats)
        else:
            hits.append(hit)
    return tuple(hit for hit in hits if hit.mark not in ".-")
