"""Changes played in many textures, drawn at random, for the chord network to learn from."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from miles_bridge.music.chords.chord import Chord
from miles_bridge.music.chords.grammar import parse_chord
from miles_bridge.music.notes import Note, folded
from miles_bridge.recognition.network import KINDS

STEPS_OF = {kind: parse_chord(f"C{kind}").tones for kind in KINDS}
_COLOURS = {
    "": [(2,)],
    "m": [(2,)],
    "7": [(2,), (9,), (2, 9), (2, 9), (1,), (3,), (1, 9), (1, 8), (3, 8), (8,), (6,),
          (2, 6), (2, 6, 9), (1, 6), (3, 6, 8)],
    "maj7": [(2,), (2,), (2, 9), (9,), (6,), (2, 6)],
    "m7": [(2,), (2,), (5,), (2, 5)],
    "m7b5": [(5,), (2,)],
    "m(maj7)": [(2,)],
    "6": [(2,)],
    "m6": [(2,)],
    "7sus4": [(2,), (2, 9), (9,), (1,)],
}  # fmt: skip
_INVERTIBLE = ("", "m", "7", "maj7", "m7")
_PLAIN_ABOVE = 55
"""An inversion this high, with no bass under it, is a voicing and not a slash chord."""


class Span(NamedTuple):
    beats: int
    root: int
    kind: str
    bass: int = 0
    """Semitones above the root."""


def span_of(chord: Chord, beats: int) -> Span:
    """The chord as the nearest of the network's kinds."""
    assert chord.root is not None
    plain = parse_chord(chord.symbol.rpartition("/")[0]) if chord.bass is not None else chord
    core = {(tone - chord.root) % 12 for tone in plain.core}
    kind = "7" if plain.quality == "dominant" else min(KINDS, key=lambda kind: len(core ^ set(STEPS_OF[kind])))
    return Span(beats, chord.root, kind, 0 if chord.bass is None else (chord.bass - chord.root) % 12)


def played(spans: Sequence[Span], rng: Random) -> tuple[list[Note], list[Span]]:
    """The notes of one passage in one texture, and the chords that they spell."""
    bass = rng.choice(["none", "none", "none", "held", "held", "held", "pulse", "fifths", "walk", "walk", "walk"])
    shape = rng.choice(["close", "close", "open", "shell", *(["inverted"] if bass == "none" else ["rootless"] * 3)])
    rhythm = rng.choice(["held", "held", "held", "pulse", "comp", "comp", "comp", "arpeggio", "arpeggio"])
    colourful = 0.9 if shape == "rootless" else rng.choice([0, 0, 0.3, 0.8])
    pushy, offbeat = rng.choice([0, 0, 0, 0.3, 0.6, 1]), rng.choice([0.5, 0.5, 0.66])
    bass_pushes, tune = bass == "held" and rng.random() < 0.6, rng.random() < 0.35
    floor, bass_floor = rng.randint(43 if bass == "none" else 48, 62), rng.randint(26, 40)
    gate, overlap = rng.choice([0.4, 0.8, 0.95, 1, 1]), rng.choice([0, 0, 0, 0, 0.2])
    step, order, ringing = rng.choice([0.25, 1 / 3, 0.5, 0.5, 1]), rng.randrange(4), rng.random() < 0.4
    pushes = [0.0, *((1 - offbeat) * (rng.random() < pushy and span.beats > 1) for span in spans[:-1]), 0.0]
    notes: list[Note] = []
    spelled, start = [], 0
    for index, span in enumerate(spans):
        if span.bass and (bass == "walk" or shape in ("rootless", "shell", "inverted") or span.kind not in _INVERTIBLE):
            span = span._replace(bass=0)
        colours = rng.choice(_COLOURS.get(span.kind, [()])) if rng.random() < colourful else ()
        pitches = _voicing(span, shape, colours, floor, bass != "none", rng)
        if bass == "none" and shape == "inverted" and pitches[0] < _PLAIN_ABOVE:
            span = span._replace(bass=(pitches[0] - span.root) % 12)
        first, last = start - pushes[index], start + span.beats - pushes[index + 1]
        if rhythm == "arpeggio" and span.beats > 1:
            pace = step if step * len(pitches) <= span.beats else 0.25
            turn = (pitches, pitches + pitches[-2:0:-1], [*pitches, pitches[0] + 12], pitches[::-1])[order]
            for count in range(round(span.beats / pace)):
                onset = start + count * pace
                length = start + span.beats + overlap - onset if ringing else pace * gate
                notes.append(Note(onset, length, turn[count % len(turn)]))
        else:
            for onset, end in _hits(rhythm, start, first, last, offbeat, gate, step, rng):
                notes += [Note(onset, end - onset + overlap, pitch) for pitch in pitches]
        following = spans[(index + 1) % len(spans)]
        reach = (first, last) if bass_pushes else (start, start + span.beats)
        notes += _bass(bass, span, following, *reach, bass_floor, gate, rng)
        if tune:
            notes += _melody(span, colours, start, max(pitches[-1] - 2, 62), offbeat, rng)
        spelled.append(span)
        start += span.beats
    looseness = rng.choice([0, 0, 0.02, 0.05])
    return [n.spanning(n.onset_beats + rng.gauss(0, looseness), n.end_beats) for n in notes], spelled


def _voicing(span: Span, shape: str, colours: tuple[int, ...], floor: int, over_bass: bool, rng: Random) -> list[int]:
    steps = list(STEPS_OF[span.kind])
    if len(steps) == 4 and 7 in steps:
        crowded = {6, 8} & set(colours) and span.kind == "7"
        if crowded or rng.random() < (1 if shape == "shell" else 0.7 if 9 in colours else 0.15):
            steps.remove(7)
    elif span.kind == "m7b5" and shape == "shell" and rng.random() < 0.3:
        steps.remove(6)
    if shape not in ("shell", "inverted"):
        steps += colours
    if over_bass and not span.bass and (shape == "rootless" or rng.random() < (0.6 if shape == "shell" else 0.2)):
        steps.remove(0)
    if over_bass:
        bottom = rng.choice(steps)
    elif shape == "inverted" and span.kind in _INVERTIBLE:
        bottom = rng.choice([step for step in steps if (span.kind, step) != ("m7", 3)])
    else:
        bottom = span.bass
    low = folded((span.root + bottom) % 12, floor, floor + 11)
    upper = [
        low + (step - bottom) % 12 + 12 * (rng.random() < (0.7 if step in colours else 0.4 * (shape != "close")))
        for step in steps
        if step != bottom
    ]
    doubled = [rng.choice([low, *upper]) + 12] * (rng.random() < 0.25)
    return sorted({low - 12 * (shape == "open" and not over_bass), *upper, *doubled})


def _hits(
    rhythm: str, start: int, first: float, last: float, offbeat: float, gate: float, step: float, rng: Random
) -> list[tuple[float, float]]:
    """When the chord is struck and let go, between `first` and `last`."""
    if rhythm == "pulse":
        pace = max(step, 0.5)
        onsets = [first, *(start + pace * count for count in range(1, int((last - start) / pace)))]
    elif rhythm == "comp":
        places = [beat + part for beat in range(start, int(last) + 1) for part in (0, offbeat) if beat + part < last]
        opening = first if first < start or rng.random() < 0.6 else rng.choice(places[:4])
        onsets = [opening, *(place for place in places if place > opening + 0.6 and rng.random() < 0.2)]
    else:
        onsets = [first, *range(start + 4, int(last), 4)]
    hits = []
    for onset, end in zip(onsets, [*onsets[1:], last], strict=True):
        short = rhythm == "comp" and rng.random() < 0.6
        hits.append((onset, min(end, onset + rng.uniform(0.2, 1.2)) if short else onset + (end - onset) * gate))
    return hits


def _bass(
    manner: str, span: Span, following: Span, start: float, end: float, floor: int, gate: float, rng: Random
) -> list[Note]:
    def low(step: int) -> int:
        return folded((span.root + step) % 12, floor, floor + 11)

    tones, length = STEPS_OF[span.kind], max(gate, 0.7)
    if manner == "held":
        return [Note(start, (end - start) * length, low(span.bass))]
    if manner == "pulse":
        return [Note(start + half / 2, gate / 2, low(span.bass)) for half in range(2 * span.beats)]
    if manner == "fifths":
        steps = [span.bass, span.bass or tones[2]]
        beats = range(0, span.beats, 2)
        return [Note(start + b, min(2, span.beats - b) * length, low(steps[b // 2 % 2])) for b in beats]
    notes = []
    for beat in range(span.beats if manner == "walk" else 0):
        if beat == 0 or (beat % 4 == 0 and rng.random() < 0.5):
            step = 0 if rng.random() < 0.95 or span.beats < 2 else rng.choice(tones[1:3])
        elif beat == span.beats - 1 and rng.random() < 0.75:
            step = following.root - span.root + rng.choice([-1, -1, 1, 1, 7, 2, -2])
        else:
            step = rng.choice([*tones, *tones, tones[2], 2, 5, rng.randrange(12)])
        notes.append(Note(start + beat, length, low(step) + 12 * (floor < 33 and rng.random() < 0.3)))
    return notes


def _melody(span: Span, colours: tuple[int, ...], start: int, floor: int, offbeat: float, rng: Random) -> list[Note]:
    chord = parse_chord(f"C{span.kind}")
    notes, half = [], 0
    while half < 2 * span.beats:
        halves = min(rng.choice([1, 1, 1, 2, 2, 3, 4]), 2 * span.beats - half)
        pool = rng.choices([chord.tones + colours, chord.scale, range(12)], [5, 4, halves == 1])[0]
        if rng.random() < 0.85:
            pitch = folded((span.root + rng.choice(pool)) % 12, floor + 2, floor + 13)
            notes.append(Note(start + half // 2 + half % 2 * offbeat, halves * 0.47, pitch))
        half += halves
    return notes
