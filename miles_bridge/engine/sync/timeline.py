"""Clock time against beats."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Timeline:
    """A steady tempo through one known point."""

    tempo_bpm: float
    beat: float
    at_s: float

    def beat_at(self, time_s: float) -> float:
        return self.beat + (time_s - self.at_s) * self.tempo_bpm / 60

    def time_at(self, beat: float) -> float:
        return self.at_s + (beat - self.beat) * 60 / self.tempo_bpm

    def shifted(self, beats: float) -> Timeline:
        return Timeline(self.tempo_bpm, self.beat + beats, self.at_s)
