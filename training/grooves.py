"""Reading the Groove MIDI Dataset (Gillick, Roberts, Engel, Eck and Bamman, 2019; CC BY 4.0)."""

from __future__ import annotations

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import mido

from miles_bridge.band import kit

_GENERAL_MIDI = {22: 42, 26: 46, 40: 38, 59: 51, 52: 49, 55: 49, 57: 49, 50: 48, 47: 45, 58: 43}
"""The Roland kit's edges and rims, as the drum that they belong to."""


class Hit(NamedTuple):
    beat: float
    drum: int
    velocity: int


@dataclass(frozen=True)
class Recording:
    style: str
    is_fill: bool
    beats_per_bar: int
    tempo_bpm: float
    hits: tuple[Hit, ...]

    @property
    def in_triplets(self) -> bool:
        """Whether triplets fit it better than sixteenths."""

        def error(steps: int) -> float:
            return sum(abs(hit.beat * steps - round(hit.beat * steps)) / steps for hit in self.hits)

        return error(3) < error(4)

    def doubled(self) -> Recording:
        """Written in eighths at twice the tempo, as lead sheets write samba and Afro-Cuban music."""
        hits = tuple(hit._replace(beat=2 * hit.beat) for hit in self.hits)
        return Recording(self.style, self.is_fill, self.beats_per_bar, 2 * self.tempo_bpm, hits)


def read_grooves(folder: Path, split: str) -> Iterator[Recording]:
    """The recordings in 3/4 and 4/4 of "train", "validation" or "test"."""
    with (folder / "info.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == split]
    for row in rows:
        if row["time_signature"] in ("3-4", "4-4"):
            midi, ticks, hits = mido.MidiFile(folder / row["midi_filename"]), 0, []
            for message in midi.tracks[0]:
                ticks += message.time
                if message.type == "note_on" and message.velocity >= kit.FAINTEST:
                    drum = _GENERAL_MIDI.get(message.note, message.note)
                    hits.append(Hit(ticks / midi.ticks_per_beat, drum, message.velocity))
            if hits:
                meter = int(row["time_signature"][0])
                yield Recording(row["style"], row["beat_type"] == "fill", meter, float(row["bpm"]), tuple(hits))
