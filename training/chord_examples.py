"""What the chord network learns from: POP909-CL as it is, and changes voiced by `chord_voicings`."""

from __future__ import annotations

import csv
import gzip
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from miles_bridge.formats.midi import read_midi
from miles_bridge.music.midi_events import played_notes
from miles_bridge.music.notes import Note
from miles_bridge.music.phrase import Solo
from miles_bridge.recognition.network import KINDS
from miles_bridge.recognition.network_input import network_input, piano_roll
from training.chord_voicings import Span, played, span_of

UNLABELLED = -100
_POP_KINDS = {"maj": "", "mmaj7": "m(maj7)", "aug7": "7"}
_SEVENTHS = {"": ["maj7", "maj7", "7", "6"], "m": ["m7"], "sus4": ["7sus4"], "dim": ["m7b5", "dim7"]}


class Example(NamedTuple):
    heard: np.ndarray
    labels: np.ndarray
    """For each beat: root, kind, and the bass's semitones above the root."""


def _example(notes: Sequence[Note], labels: np.ndarray) -> Example:
    return Example(network_input(*piano_roll(notes, len(labels))).astype(np.float16), labels)


def pop_songs(folder: Path) -> list[Example]:
    """In the order of their names."""
    rows = defaultdict(dict)
    with gzip.open(folder / "labels.csv.gz", "rt") as file:
        for row in csv.DictReader(file):
            root, kind = int(row["root"]), KINDS.index(_POP_KINDS.get(row["kind"], row["kind"]))
            rows[row["song"]][int(row["beat"])] = root, kind, (int(row["bass"]) - root) % 12
    songs = []
    for name, beats in sorted(rows.items()):
        labels = np.full((max(beats) + 1, 3), UNLABELLED)
        labels[list(beats)] = list(beats.values())
        tracks = read_midi(folder / f"{name}.mid").tracks
        songs.append(_example([note for track in tracks for note in played_notes(track.events)], labels))
    return songs


def voiced(solos: Sequence[Solo], songs: Sequence[Example], beats: int, rng: Random) -> Iterator[Example]:
    """Passages of the solos' changes, of the songs' changes, and of chords in no order."""
    jazz = [spans for spans in map(_jazz_spans, {solo.title: solo for solo in solos}.values()) if len(spans) > 8]
    pop = [[Span(len(list(run)), *one) for one, run in groupby(_chords_of(song))] for song in songs]
    while beats > 0:
        source = rng.random()
        if source < 0.8:
            tune = rng.choice(jazz if source < 0.55 else pop)
            spans = tune[(first := rng.randrange(len(tune))) : first + rng.randint(4, 16)]
            richness, stretch = rng.choice([0, 0.5, 1]) * (source >= 0.55), rng.choice([1, 1, 1, 2])
            spans = [_richer(span, rng) if rng.random() < richness else span for span in spans]
            spans = [span._replace(beats=min(span.beats * stretch, 8)) for span in spans]
        else:
            lengths = rng.choice([[4], [2, 4], [3], [3, 6], [1, 2, 4], [4, 8]])
            spans = [Span(rng.choice(lengths), rng.randrange(12), rng.choice(KINDS)) for _ in range(rng.randint(1, 12))]
        up = rng.randrange(12)
        notes, spans = played([span._replace(root=(span.root + up) % 12) for span in spans], rng)
        labels = [(span.root, KINDS.index(span.kind), span.bass) for span in spans for _ in range(span.beats)]
        beats -= len(labels)
        yield _example(notes, np.array(labels))


def _chords_of(song: Example) -> list[tuple[int, str, int]]:
    return [(root, KINDS[kind], bass) for root, kind, bass in song.labels.tolist() if root != UNLABELLED]


def _richer(span: Span, rng: Random) -> Span:
    return span._replace(kind=rng.choice(_SEVENTHS.get(span.kind, [span.kind])))


def _jazz_spans(solo: Solo) -> list[Span]:
    changes = solo.phrase.changes
    chords = (changes.chord_at(beat) for beat in range(min(int(changes.length_beats), 256)))
    return [span_of(chord, len(list(run))) for chord, run in groupby(chords) if chord.root is not None]
