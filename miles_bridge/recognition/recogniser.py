"""From notes to chords: the likeliest path through the network's odds, and a name for each stretch of it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from miles_bridge.music.chart import Change
from miles_bridge.music.chords.chord import NO_CHORD
from miles_bridge.music.notes import Note
from miles_bridge.recognition.names import named
from miles_bridge.recognition.network import ABOVE, KINDS, Odds, odds_of
from miles_bridge.recognition.network_input import STEPS, network_input, piano_roll, pitch_classes

_SURE, _FITTING = 0.7, 0.8
"""A chord is doubtful if its root and kind are less likely than the one, or less of what sounds is in its scale."""
_CHANGE_COST = 1.0
_SEVENTHS = ("7", "maj7", "m7", "m7b5")
_INVERTED = {"6": "m", "m6": "dim"}
"""C E A is a sixth chord's shell among sevenths, but A minor among triads."""
_HELD = 0.6
"""A tension is named if it sounds for this share of the time that the chord's upper notes do."""


def recognise(notes: Sequence[Note], beats: int) -> list[Change]:
    """The chords of so many beats from 0, each on a whole beat. The first is on beat 0, and one lasts through rests.

    A power chord takes the third that sounds elsewhere.
    """
    sounding, struck = piano_roll([note for note in notes if note.end_beats > 0], beats)
    classes = pitch_classes(sounding).reshape(beats, STEPS, 12).sum(1)
    heard = np.flatnonzero(classes.any(1))
    if not len(heard):
        return [Change(0.0, NO_CHORD)]
    first, last = int(heard[0]), int(heard[-1]) + 1
    odds = odds_of(network_input(sounding, struck)[first:last])
    changes, start = [Change(0.0, NO_CHORD)] * (first > 0), 0
    path, anywhere = _likeliest(odds), classes.any(0)
    in_triads = sum(KINDS[kind] in _SEVENTHS for _, kind, _ in path) < len(path) / 3
    for (root, index, bass), run in groupby(path):
        end, kind = start + len(list(run)), KINDS[index]
        sure = np.exp(odds.chords[start:end, root, index]).mean() >= _SURE
        span = classes[first + start : first + end].sum(0)
        if in_triads and kind in _INVERTED and not span[(root + 7) % 12]:
            root, kind, bass = (root + 9) % 12, _INVERTED[kind], (bass + 3) % 12
        times = span[ABOVE[root]]
        if np.flatnonzero(times).tolist() == [0, 7]:
            minor, major = anywhere[ABOVE[root, 3:5]]
            kind = "m" if minor > major or (minor == major and kind == "m") else ""
        if times.any():
            held = frozenset(np.flatnonzero(times >= max(_HELD * times[[3, 4, 5, 10, 11]].max(), 1)).tolist())
            chord = named(root, kind, bass, held)
            inside = times[[(tone - root) % 12 for tone in chord.scale]].sum() / times.sum()
            changes.append(Change(float(first + start), chord, not (sure and inside >= _FITTING)))
        start = end
    return changes


def _likeliest(odds: Odds) -> list[tuple[int, int, int]]:
    """Root, kind and bass for each beat, by Viterbi's method. Every change costs the same, whatever it leads to."""
    scores = np.zeros((12, len(KINDS), 12), np.float32)
    trail = []
    for chords, basses, (stay, change) in zip(*odds, strict=True):
        best = scores.argmax()
        fresh = scores.flat[best] + change - stay - _CHANGE_COST
        trail.append((best, scores < fresh))
        scores = np.maximum(scores, fresh) - fresh + chords[:, :, None] + basses[:, None, :]
    state, path = scores.argmax(), []
    for best, changed in reversed(trail):
        path.append(state)
        state = best if changed.flat[state] else state
    return list(zip(*(part.tolist() for part in np.unravel_index(path[::-1], scores.shape)), strict=True))
