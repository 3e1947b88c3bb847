"""The whole group: a sampler for each performer, mixed into stereo. Live sound and rendering both use it."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from pathlib import Path

import numpy as np

from miles_bridge.errors import MilesError
from miles_bridge.protocol.events import Performer
from miles_bridge.protocol.settings.sound import Fader
from miles_bridge.sound.effects import Room
from miles_bridge.sound.instruments import SEATS
from miles_bridge.sound.sampler import Audio, Sampler

_TAIL_S = 1.0
"""How long the room rings after the last note has died."""
_ROWS = {performer: 2 * index for index, performer in enumerate(SEATS)}


class Ensemble:
    """`font` is a folder from `fonts.unpacked_font`. Use from one thread at a time."""

    def __init__(
        self,
        font: Path,
        rate_hz: int,
        block_frames: int,
        live: bool = False,
        performers: Collection[Performer] = tuple(SEATS),
    ) -> None:
        self.rate_hz, self.block_frames = rate_hz, block_frames
        ending = "-live.sfz" if live else ".sfz"
        self._samplers = {
            performer: Sampler(font / f"{performer}{ending}", rate_hz, block_frames, seat.polyphony)
            for performer, seat in SEATS.items()
            if performer in performers
        }
        if not all(sampler.loaded for sampler in self._samplers.values()):
            raise MilesError(f"the unpacked sound font is damaged; delete the folder {font}")
        self._room = Room(rate_hz, block_frames)
        self._parts = np.zeros((2 * len(SEATS), block_frames), np.float32)
        self._matrix = self._next_matrix = _mixing_matrix({})
        self._fade = np.linspace(0, 1, block_frames, dtype=np.float32)
        self._tail_blocks = 0
        self._rendered: set[Performer] = set()

    @property
    def sounding(self) -> bool:
        return self._tail_blocks > 0 or any(sampler.sounding for sampler in self._samplers.values())

    def set_gains(self, gains: Mapping[Fader, float]) -> None:
        """They are reached in the course of the next block."""
        self._next_matrix = _mixing_matrix(gains)

    def choose(self, frame: int, performer: Performer, name: str) -> None:
        """Take up the instrument for this voice or style."""
        names = list(SEATS[performer].instruments)
        self._samplers[performer].choose(frame, names.index(name) if name in names else 0)

    def send(self, frame: int, performer: Performer, message: tuple[int, ...]) -> None:
        """Play a MIDI message at this frame of the next block. Frames must come in order."""
        self._samplers[performer].send(frame, message)

    def render(self) -> Audio:
        """The next block, which has yet to be limited."""
        if not self.sounding:
            self._matrix = self._next_matrix
            return np.zeros((2, self.block_frames), np.float32)
        self._tail_blocks -= 1
        for performer, sampler in self._samplers.items():
            row = _ROWS[performer]
            if sampler.sounding:
                sampler.render(self._parts[row : row + 2])
                self._rendered.add(performer)
                self._tail_blocks = math.ceil(_TAIL_S * self.rate_hz / self.block_frames)
            elif performer in self._rendered:
                self._parts[row : row + 2] = 0
                self._rendered.remove(performer)
        buses = self._matrix @ self._parts
        if self._next_matrix is not self._matrix:
            buses += (self._next_matrix @ self._parts - buses) * self._fade
            self._matrix = self._next_matrix
        mix: Audio = buses[:2] + self._room.reverberation(buses[2:])
        if not self._tail_blocks:
            self._room.clear()
        return mix


def _mixing_matrix(gains: Mapping[Fader, float]) -> Audio:
    """From each seat's left and right to those of the mix, and to those of the room."""
    matrix = np.zeros((4, 2 * len(SEATS)), np.float32)
    for performer, seat in SEATS.items():
        angle, row = (seat.pan + 1) * math.pi / 4, _ROWS[performer]
        placed = np.diag([math.cos(angle), math.sin(angle)]) * math.sqrt(2) * gains.get(seat.fader, 1.0)
        matrix[:, row : row + 2] = np.vstack([placed, placed * seat.room])
    return matrix
