"""Reading a SoundFont (.sf2 or .sf3). Only its tables are held, so a font of any size opens at once."""

from __future__ import annotations

import io
import struct
import wave
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from miles_bridge.errors import MilesError

_MAX_TABLE_BYTES, _MAX_ZONES = 8_000_000, 5000
_RECORDS = {"phdr": "<20x3H12x", "inst": "<20xH", "shdr": "<20x5IBb2xH", "bag": "<2H", "mod": "<2HhH2x", "gen": "<Hh"}
_COMPRESSED, _IN_ROM = 0x10, 0x8000


class Gen(IntEnum):
    """The generators that are read, by their numbers in the SoundFont 2.04 specification."""

    START, END, LOOP_START, LOOP_END, START_COARSE = 0, 1, 2, 3, 4
    CUTOFF, RESONANCE, ENVELOPE_TO_CUTOFF, END_COARSE, PAN = 8, 9, 11, 12, 17
    FILTER_ATTACK, FILTER_HOLD, FILTER_DECAY, FILTER_SUSTAIN, FILTER_RELEASE = 26, 27, 28, 29, 30
    ATTACK, HOLD, DECAY, SUSTAIN, RELEASE, KEY_TO_HOLD, KEY_TO_DECAY = 34, 35, 36, 37, 38, 39, 40
    INSTRUMENT, KEYS, VELOCITIES, LOOP_START_COARSE, ATTENUATION, LOOP_END_COARSE = 41, 43, 44, 45, 48, 50
    SEMITONES, CENTS, SAMPLE, LOOP_MODE, CENTS_A_KEY, EXCLUSIVE_CLASS, ROOT_KEY = 51, 52, 53, 54, 56, 57, 58


_DEFAULTS: dict[int, int] = {Gen.CUTOFF: 13500, Gen.CENTS_A_KEY: 100, Gen.ROOT_KEY: -1}
_DEFAULTS |= dict.fromkeys((26, 27, 28, 30, 34, 35, 36, 38), -12000)
"""The envelopes' times are a millisecond."""
_WHOLE_RANGE = 127 << 8


class Sample(NamedTuple):
    start: int
    end: int
    loop_start: int
    loop_end: int
    rate_hz: int
    root_key: int
    cents: int
    kind: int

    @property
    def compressed(self) -> bool:
        """If so, `start` and `end` count bytes of Ogg Vorbis, and the loop counts from the sample's own start."""
        return bool(self.kind & _COMPRESSED)

    @property
    def memory_bytes(self) -> int:
        """In the sampler; a guess if it is compressed."""
        return (self.end - self.start) * (20 if self.compressed else 4)


class _Layer(NamedTuple):
    values: dict[int, int]
    modulators: dict[tuple[int, int, int], int]
    """The amount, by source, destination and second source."""


@dataclass(frozen=True)
class Zone:
    """One sample over some keys and velocities, with the preset's values added to the instrument's."""

    sample: Sample
    keys: range
    velocities: range
    values: dict[Gen, int]
    modulators: tuple[tuple[int, int, int], ...]
    """Source, destination and amount."""


class SoundFont:
    """Raises MilesError if the file is not a whole font."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._tables: dict[str, list[tuple[Any, ...]]] = {}
        self._samples_at = self._samples_bytes = 0
        try:
            if not path.is_file():
                raise MilesError(f"there is no sound font at {path}")
            with path.open("rb") as file:
                self._read(file, path.stat().st_size)
        except OSError as error:
            raise MilesError(f"the sound font {path} cannot be read ({error.strerror})") from None
        except (struct.error, ValueError):
            raise self._damaged() from None

    def zones(self, bank: int, program: int) -> list[Zone]:
        """Empty if the font lacks this preset."""
        try:
            index = next((i for i, row in enumerate(self._tables["phdr"][:-1]) if row[:2] == (program, bank)), None)
            zones: list[Zone] = []
            for outer in [] if index is None else self._layers("phdr", index, Gen.INSTRUMENT):
                for inner in self._layers("inst", outer.values[Gen.INSTRUMENT] & 0xFFFF, Gen.SAMPLE):
                    zones += self._zone(outer, inner)
                if len(zones) > _MAX_ZONES:
                    raise MilesError(f"an instrument of the sound font {self.path} has over {_MAX_ZONES} zones")
        except LookupError:
            raise self._damaged() from None
        return zones

    def sample_file(self, sample: Sample) -> bytes:
        """As an Ogg file if it is compressed, or else as a WAV file."""
        with self.path.open("rb") as file:
            unit_bytes = 1 if sample.compressed else 2
            file.seek(self._samples_at + sample.start * unit_bytes)
            data = file.read((sample.end - sample.start) * unit_bytes)
        if sample.compressed:
            return data
        with wave.open(written := io.BytesIO(), "wb") as out:
            out.setparams((1, 2, sample.rate_hz, 0, "NONE", ""))
            out.writeframes(data)
        return written.getvalue()

    def _damaged(self) -> MilesError:
        return MilesError(f"the sound font {self.path} is damaged or cut short")

    def _read(self, file: BinaryIO, size_bytes: int) -> None:
        head = file.read(12)
        if (head[:4], head[8:]) != (b"RIFF", b"sfbk"):
            raise MilesError(f"{self.path} is not a sound font (.sf2 or .sf3)")
        for _ in range(64):
            if file.tell() + 8 > size_bytes:
                break
            tag, length = struct.unpack("<4sI", file.read(8))
            name, start = tag.decode("latin-1"), file.tell()
            if start + length > size_bytes:
                raise ValueError
            if name == "smpl":
                self._samples_at, self._samples_bytes = start, length
            elif record := _RECORDS.get(name) or _RECORDS.get(name[1:]):
                if length > _MAX_TABLE_BYTES:
                    raise ValueError
                self._tables[name] = list(struct.iter_unpack(record, file.read(length)))
            file.seek(start + (4 if name == "LIST" else length))
            # Chunks of odd length should be padded, but the writers of .sf3 do not all do so.
            if length % 2 and name != "LIST" and file.read(1) != b"\0":
                file.seek(start + length)
        if len(self._tables) < 9:
            raise ValueError

    def _layers(self, table: str, index: int, last: Gen) -> Iterator[_Layer]:
        """The zones of a preset or an instrument. A first one that lacks `last` holds the defaults of the others."""
        heads = self._tables[table]
        bags, generators, modulators = (self._tables[table[0] + name] for name in ("bag", "gen", "mod"))
        shared = _Layer({}, {})
        for bag in range(heads[index][-1], heads[index + 1][-1]):
            (gen_from, mod_from), (gen_to, mod_to) = bags[bag], bags[bag + 1]
            own = {(source, to, second): amount for source, to, amount, second in modulators[mod_from:mod_to]}
            layer = _Layer(shared.values | dict(generators[gen_from:gen_to]), shared.modulators | own)
            if last in layer.values:
                yield layer
            elif bag == heads[index][-1]:
                shared = layer

    def _zone(self, outer: _Layer, inner: _Layer) -> list[Zone]:
        sample = Sample(*self._tables["shdr"][inner.values[Gen.SAMPLE] & 0xFFFF])
        keys, velocities = (_overlap(outer.values, inner.values, gen) for gen in (Gen.KEYS, Gen.VELOCITIES))
        if not (keys and velocities) or sample.kind & _IN_ROM or sample.end <= sample.start:
            return []
        if sample.end * (1 if sample.compressed else 2) > self._samples_bytes or not 0 < sample.rate_hz < 1_000_000:
            raise self._damaged()
        values = {gen: inner.values.get(gen, _DEFAULTS.get(gen, 0)) + outer.values.get(gen, 0) for gen in Gen}
        both = (*outer.modulators.items(), *inner.modulators.items())
        return [Zone(sample, keys, velocities, values, tuple((s, to, n) for (s, to, second), n in both if not second))]


def _overlap(outer: dict[int, int], inner: dict[int, int], gen: Gen) -> range:
    """A range is stored as two bytes, the lowest value first."""
    ranges = (outer.get(gen, _WHOLE_RANGE), inner.get(gen, _WHOLE_RANGE))
    return range(max(one & 0xFF for one in ranges), min(127, *(one >> 8 & 0xFF for one in ranges)) + 1)
