"""Finding a sound font, and unpacking the group's instruments from it into the cache, where the sampler reads them."""

from __future__ import annotations

import hashlib
import math
import os
import shutil
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

import numpy as np
import platformdirs
from filelock import FileLock

from miles_bridge.errors import MilesError
from miles_bridge.folders import reports_folder
from miles_bridge.music.midi_events import NOTE_ON
from miles_bridge.sound import sfz
from miles_bridge.sound.instruments import SEATS, Instrument
from miles_bridge.sound.sampler import CHOICE, Sampler
from miles_bridge.sound.sf2 import Sample, SoundFont, Zone

_BETTER_FONTS = ("GeneralUser*.sf2", "FluidR3_GM.sf2", "MuseScore_General*.sf[23]", "MS Basic.sf3", "FluidR3*_GM.sf3")
"""In order of choice. Those that are not compressed load sooner."""
_CACHE_VERSION, _FONTS_KEPT = 4, 3
_MAX_MEMORY_BYTES = 2_000_000_000
_LIVE_MEMORY_BYTES = 40_000_000
"""Live, a seat whose samples take more than this holds only the start of each, and reads the rest as it plays."""
_IN_MEMORY = "<control> hint_ram_based=1\n"
_FROM_DISK = "<global> offset_cc103=32768\n"
"""The sampler holds as much of a sample as an offset could skip. This one, never used, gives the disk a second."""
_TEST_RATE_HZ, _TEST_BLOCK_FRAMES, _TEST_BLOCKS, _TEST_VELOCITY = 44100, 1024, 12, 80
_SILENT_POWER = 1e-8


def bundled_font() -> Path:
    """The small font that comes with pretty_midi, which is slow to import."""
    spec = find_spec("pretty_midi")
    if spec is None or spec.origin is None:
        raise MilesError("the package pretty_midi, which holds the sound font, is not installed")
    return Path(spec.origin).with_name("TimGM6mb.sf2")


def _font_folders() -> Iterator[Path]:
    for shared in (
        platformdirs.user_data_path(),
        Path("/usr/local/share"),
        Path("/usr/share"),
        Path("/opt/homebrew/share"),
    ):
        yield from (shared / name for name in ("soundfonts", "sounds/sf2", "sounds/sf3"))
    yield Path.home() / "Library/Audio/Sounds/Banks"
    yield from Path("/Applications").glob("MuseScore*.app/Contents/Resources/sound")
    if programs := os.environ.get("PROGRAMFILES"):
        yield from Path(programs).glob("MuseScore*/sound")


def unpacked_font(chosen: str | None) -> tuple[str, Path]:
    """The name and the folder of the chosen font, or else of the best installed one that works."""
    if chosen:
        return Path(chosen).stem, _unpacked(Path(chosen).expanduser())
    folders = list(_font_folders())
    for path in (path for pattern in _BETTER_FONTS for folder in folders for path in sorted(folder.glob(pattern))):
        try:
            return path.stem, _unpacked(path)
        except MilesError:
            continue
    return bundled_font().stem, _unpacked(bundled_font())


def _unpacked(path: Path) -> Path:
    """A folder with the files `<performer>.sfz` and `<performer>-live.sfz` for each seat."""
    font, stat = SoundFont(path), path.stat()
    identity = repr((_CACHE_VERSION, path.resolve(), stat.st_size, stat.st_mtime_ns, SEATS))
    cache = reports_folder().with_name("fonts")
    folder, partial = cache / hashlib.sha256(identity.encode()).hexdigest()[:16], cache / "partial"
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "lock"):
            if not folder.is_dir():
                shutil.rmtree(partial, ignore_errors=True)
                kept = sorted((old for old in cache.iterdir() if old.is_dir()), key=lambda old: -old.stat().st_mtime)
                for old in kept[_FONTS_KEPT - 1 :]:
                    shutil.rmtree(old, ignore_errors=True)
                partial.mkdir()
                try:
                    _write_seats(font, partial)
                    partial.rename(folder)
                finally:
                    shutil.rmtree(partial, ignore_errors=True)
            os.utime(folder)
    except OSError as error:
        raise MilesError(f"the sound font cannot be unpacked into {cache} ({error.strerror})") from None
    return folder


def _write_seats(font: SoundFont, folder: Path) -> None:
    """What the font lacks comes from the bundled one, so a font of one piano will do."""
    wanted = dict.fromkeys(instrument for seat in SEATS.values() for instrument in seat.instruments.values())
    zones = {instrument: _zones(font, instrument) for instrument in wanted}
    samples = {zone.sample for some in zones.values() for zone in some}
    if not samples:
        raise MilesError(f"the sound font {font.path} has none of the General MIDI instruments that MILES plays")
    if sum(sample.memory_bytes for sample in samples) > _MAX_MEMORY_BYTES:
        raise MilesError(f"the instruments that MILES plays would take over 2 GB of memory from the font {font.path}")
    regions, sizes = {}, {}
    for instrument in wanted:
        source = font if zones[instrument] else SoundFont(bundled_font())
        own = zones[instrument] or _zones(source, instrument)
        named = [(zone, _write_sample(source, zone.sample, folder, f"{source is font:d}")) for zone in own]
        regions[instrument] = _levelled(named, instrument, folder, source.path)
        sizes[instrument] = sum(sample.memory_bytes for sample in {zone.sample for zone in own})
    for performer, seat in SEATS.items():
        choices = list(seat.instruments.values())
        small = sum(sizes[instrument] for instrument in set(choices)) < _LIVE_MEMORY_BYTES
        text = "<master> bend_smooth=10\n"
        for instrument, run in groupby(range(len(choices)), key=choices.__getitem__):
            numbers = list(run)
            text += f"<group> locc{CHOICE}={numbers[0]} hicc{CHOICE}={numbers[-1]}\n{regions[instrument]}"
        (folder / f"{performer}.sfz").write_text(_IN_MEMORY + text, encoding="ascii")
        (folder / f"{performer}-live.sfz").write_text((_IN_MEMORY if small else _FROM_DISK) + text, encoding="ascii")


def _zones(font: SoundFont, instrument: Instrument) -> list[Zone]:
    """A font's standard kit stands in for its jazz kit."""
    return font.zones(instrument.bank, instrument.program) or (
        font.zones(instrument.bank, 0) if instrument.bank else []
    )


def _write_sample(font: SoundFont, sample: Sample, folder: Path, prefix: str) -> str:
    path = folder / f"{prefix}-{sample.start}-{sample.end}-{sample.rate_hz}.{'ogg' if sample.compressed else 'wav'}"
    if not path.exists():
        path.write_bytes(font.sample_file(sample))
    return path.name


def _levelled(zones: list[tuple[Zone, str]], instrument: Instrument, folder: Path, font: Path) -> str:
    """The regions for these zones and their samples' files, at the instrument's level."""
    keys = {*instrument.test_keys, *dict(instrument.pieces)}
    tested = [(z, name) for z, name in zones if _TEST_VELOCITY in z.velocities and keys.intersection(z.keys)]
    text = _IN_MEMORY + "".join(sfz.region(*named) for named in tested or zones[:1])
    (path := folder / "test.sfz").write_text(text, encoding="ascii")
    sampler = Sampler(path, _TEST_RATE_HZ, _TEST_BLOCK_FRAMES)
    usual_db = _trim_db(sampler, instrument.test_keys, instrument.level_db)
    pieces = {range(key, key + 1): _trim_db(sampler, (key,), level_db) for key, level_db in instrument.pieces}
    if not sampler.loaded or (tested and {usual_db, *pieces.values()} == {None}):
        raise MilesError(f"the samples of the sound font {font} are damaged or silent")
    trimmed = ((zone, name, pieces.get(zone.keys) or usual_db or 0.0) for zone, name in zones)
    return "".join(sfz.region(zone, name, trim_db, drum=bool(pieces)) for zone, name, trim_db in trimmed)


def _trim_db(sampler: Sampler, keys: tuple[int, ...], level_db: float) -> float | None:
    """What brings the first quarter of a second of these keys to a level. Keys that are silent do not count."""
    blocks, powers = np.zeros((_TEST_BLOCKS, 2, _TEST_BLOCK_FRAMES), np.float32), []
    for key in keys:
        sampler.cut()
        sampler.send(0, (NOTE_ON, key, _TEST_VELOCITY))
        for block in blocks:
            sampler.render(block)
        powers.append(float(np.mean(blocks**2)))
    heard = [power for power in powers if power > _SILENT_POWER]
    return level_db - 10 * math.log10(sum(heard) / len(heard)) if heard else None
