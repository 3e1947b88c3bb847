"""Choosing an idea: where it comes from, which of its notes to take, and how to develop them."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from heapq import nlargest
from itertools import pairwise

import numpy as np

from miles_bridge.music.bars import melody_of
from miles_bridge.music.exchange import Request
from miles_bridge.music.grid import STEPS_PER_BEAT
from miles_bridge.music.phrase import Phrase
from miles_bridge.partners.sideman.chord_tables import HALF_BEAT
from miles_bridge.partners.sideman.figures import Figure
from miles_bridge.partners.sideman.hearing import Line, Tone, heard
from miles_bridge.partners.sideman.memory import Memory
from miles_bridge.partners.sideman.network_input import BREATH


class Device(StrEnum):
    QUOTE = "quote"
    RHYTHM = "same rhythm"
    PICK_UP = "pick-up"
    RECALL = "recall"
    INVERSION = "inversion"
    SEQUENCE = "sequence"
    MELODY = "melody"
    RIFF = "riff"
    CONTRAST = "contrast"
    OWN_LINE = "own line"

    @property
    def repeats(self) -> bool:
        """Whether it states a short motif more than once: on other pitches in a sequence, on the same in a riff."""
        return self in (Device.SEQUENCE, Device.RIFF)


_RESPONSES = (0.0, 0.35, 0.7, 1.0)
_SHARES = {
    Device.QUOTE: ((0.0, 0.14, 0.35, 0.37), 0.0),
    Device.RHYTHM: ((0.0, 0.12, 0.03, 0.0), 0.14),
    Device.PICK_UP: ((0.0, 0.12, 0.28, 0.35), 0.14),
    Device.RECALL: ((0.0, 0.1, 0.07, 0.0), 0.16),
    Device.INVERSION: ((0.0, 0.08, 0.02, 0.0), 0.06),
    Device.SEQUENCE: ((0.0, 0.07, 0.14, 0.2), 0.2),
    Device.MELODY: ((0.0, 0.08, 0.04, 0.0), 0.08),
    Device.RIFF: ((0.0, 0.03, 0.05, 0.08), 0.08),
    Device.CONTRAST: ((0.0, 0.08, 0.02, 0.0), 0.0),
    Device.OWN_LINE: ((1.0, 0.18, 0.0, 0.0), 0.14),
}
"""How often each device is used: at each of those responses, and when it plays alone."""
_MOST_NOTES, _FEWEST_RECALLED = 12, 4
_SEARCHED_NOTES, _SHORTLIST, _RECALLED_EXCHANGES = 72, 24, 8
_LONG_REST = 3 * STEPS_PER_BEAT
_LEAST_SPAN = 30
_WHIM = 0.3


@dataclass(frozen=True)
class Idea:
    device: Device
    line: Line
    motif: range = range(0)
    """Indices into the line; none if the device takes no notes."""
    source: str = ""
    """Where the line is from, if not from a call."""
    recalls: int = 0

    @property
    def tones(self) -> Sequence[Tone]:
        return self.line.tones[self.motif.start : self.motif.stop]

    @property
    def moves(self) -> list[int]:
        """The intervals to play, with any leap of more than an octave brought within one."""
        sign = -1 if self.device is Device.INVERSION else 1
        moves = [sign * (after.pitch - before.pitch) for before, after in pairwise(self.tones)]
        return [int(math.copysign((abs(move) - 1) % 12 + 1, move)) if move else 0 for move in moves]

    def to_the_end_of(self, call: Line) -> Idea:
        """A pick-up, once the call's very last notes have been heard."""
        first = sum(tone.step < self.tones[0].step for tone in call.tones)
        return replace(self, line=call, motif=range(first, min(len(call.tones), first + _MOST_NOTES + 2)))


def device_for(request: Request, alone: bool, memory: Memory, rng: np.random.Generator) -> Device:
    """Playing `alone`, it repeats its first idea at once, so that it is known when it returns to end the solo."""
    response = request.controls.response
    edges = np.cumsum([own if alone else np.interp(response, _RESPONSES, shares) for shares, own in _SHARES.values()])
    device = list(_SHARES)[int(edges.searchsorted(memory.dial(rng.random()) * edges[-1], side="right"))]
    ends = request.final or request.bars_left == 0
    if alone and memory.theme and (ends or memory.bars_alone == len(memory.theme.changes.bars)):
        return Device.RECALL
    lacking = {Device.MELODY: len(melody_of(request.bars)) < _FEWEST_RECALLED, Device.RECALL: not memory.exchanges}
    return Device.PICK_UP if lacking.get(device) else device


def idea_for(
    device: Device,
    request: Request,
    call: Line,
    memory: Memory,
    figures: Sequence[Figure],
    room_steps: int,
    rng: np.random.Generator,
) -> Idea:
    """When the call is silent it develops what it has played itself."""
    response, alone = request.controls.response, not call.tones
    idea = _found(device, request, call, memory, figures, rng)
    if not idea.line.tones:
        return Idea(Device.OWN_LINE, call)
    if idea.device in (Device.CONTRAST, Device.OWN_LINE):
        return idea
    size = np.interp(len(idea.line.tones), (3, 8, 20, 40), (3, 5.4, 9, 11.5)) * (0.72 + 0.4 * response)
    return replace(idea, motif=_motif(idea, round(size * (0.7 if alone else 1)), room_steps, memory, rng))


def _found(
    device: Device, request: Request, call: Line, memory: Memory, figures: Sequence[Figure], rng: np.random.Generator
) -> Idea:
    """The line to take notes from."""
    if device is Device.MELODY:
        tune = Phrase(melody_of(request.bars), request.changes, request.tempo_bpm, "straight")
        return Idea(device, heard(tune, figures), source="the melody")
    if device is Device.RECALL and not call.tones and memory.theme:
        return Idea(device, heard(memory.theme, figures), source="its opening idea")
    if device is Device.RECALL:
        back = 1 + int(rng.integers(min(len(memory.exchanges), _RECALLED_EXCHANGES)))
        earlier = memory.exchanges[-back]
        if len(earlier.call.notes) >= _FEWEST_RECALLED and (back > 1 or rng.random() < 0.5):
            return Idea(device, heard(earlier.call, figures), recalls=back)
        return Idea(device, heard(memory.exchanges[-1].answer, figures), source="its last answer")
    if not call.tones and memory.exchanges and device is not Device.OWN_LINE:
        return Idea(device, heard(memory.exchanges[-1].answer, figures), source="its last phrase")
    return Idea(device, call)


def _motif(idea: Idea, size: int, room_steps: int, memory: Memory, rng: np.random.Generator) -> range:
    """About `size` notes that leave room for a reply."""
    line, repeats = idea.line, idea.device.repeats
    count, span = len(line.tones), max(round(0.58 * room_steps), _LEAST_SPAN)
    if idea.device is Device.PICK_UP:
        return _ending(line, size, span)
    if repeats:
        size, span = max(round(0.75 * size), 3), round(0.36 * room_steps)
    steps, pitches = zip(*line.tones, strict=True)
    moves = [after - before for before, after in pairwise(pitches)]
    cells = list(zip(moves, moves[1:], moves[2:], strict=False))
    recurring = Counter(cells)
    theme = bool(idea.source) and idea.device in (Device.RECALL, Device.MELODY)
    whims = (rng.gumbel(size=count) * _WHIM + 3 * theme * (np.arange(count) == 0)).tolist()
    starts = range(max(count - _SEARCHED_NOTES, 0), count)
    most = {start: min(bisect_right(steps, steps[start] + span) - start, size + 1, _MOST_NOTES) for start in starts}
    fewest = max(min(max(most.values()), size) - 3, 1)
    windows = [range(start, start + length) for start in starts for length in range(fewest, most[start] + 1)]

    def outline(window: range) -> float:
        """A motif is best a whole phrase of about the right size, and fresh in the ear."""
        last_gap = line.gaps[window[-1]]
        ends = 1.0 if last_gap >= BREATH else 0.5 * (last_gap >= STEPS_PER_BEAT)
        whim: float = whims[window.start]
        return whim + line.starts_phrase(window.start) + ends + 0.4 * window.start / count - abs(len(window) - size) / 2

    def appeal(window: range) -> float:
        """It also has a shape and a rhythm of its own, or the player has insisted on it."""
        inner, gaps = moves[window.start : window.stop - 1], line.gaps[window.start : window.stop - 1]
        insisted = sum(recurring[cell] > 1 for cell in cells[window.start : max(window.stop - 3, 0)])
        return (
            outline(window)
            + 0.2 * min(len(set(gaps)), 2)
            + 0.2 * min(len(set(inner)), 4)
            - 1.5 * (len(set(pitches[window.start : window.stop])) < 3)
            + 0.8 * insisted / max(len(window) - 3, 1)
            - 1.5 * (sum(gap >= _LONG_REST for gap in gaps) + _cuts_a_phrase(line, window))
            - 1.0 * sum(abs(move) > 12 for move in inner)
            - 2.5 * (not idea.source) * memory.staleness(pitches[window.start : window.stop] * (1 + repeats))
        )

    return max(nlargest(_SHORTLIST, windows, key=outline), key=appeal)


def _cuts_a_phrase(line: Line, window: range) -> bool:
    """Whether it takes a scrap from the far side of a rest."""
    rests = [index for index in window[:-1] if line.gaps[index] >= 2 * STEPS_PER_BEAT]
    if not rests:
        return False
    scrap_before = rests[0] - window.start < 2 and not line.starts_phrase(window.start)
    return scrap_before or (window[-1] - rests[-1] < 3 and line.gaps[window[-1]] < BREATH)


def _ending(line: Line, size: int, span_steps: int) -> range:
    """The last notes, leaving room for those that a player who runs on has still to play."""
    tones, count = line.tones, len(line.tones)
    end_step, expected = tones[-1].step, 0
    if line.runs_on and line.heard_steps < line.length_steps:
        expected = sum(tone.step > end_step - STEPS_PER_BEAT for tone in tones)
        end_step = (line.heard_steps + line.length_steps) // 2
    starts = [i for i in range(max(count - _MOST_NOTES, 0), count) if end_step - tones[i].step <= span_steps]
    start = max(
        starts or [count - 1],
        key=lambda i: (
            1.6 * line.starts_phrase(i)
            - 1.5 * _cuts_a_phrase(line, range(i, count))
            + 0.6 * (tones[i].step % HALF_BEAT == 0)
            - abs(count + expected - i - size - 0.3)
        ),
    )
    return range(start, count)
