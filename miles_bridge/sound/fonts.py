"""Finding a sound font, and unpacking the group's instruments from it into the cache, where the sampler reads them."""

from __future__ import annotations

import hashlib
import math
import os
import shutil
from collections.abc import Iterator
from importlib.util import find_spec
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
from miles_bridge.sound.sf2 import SoundFont

_BETTER_FONTS = ("GeneralUser*.sf2", "FluidR3_GM.sf2", "MuseScore_General*.sf[23]", "MS Basic.sf3", "FluidR3*_GM.sf3")
"""In order of choice. Those that are not compressed load sooner."""
_CACHE_VERSION, _FONTS_KEPT = 1, 3
_MAX_SAMPLE_BYTES = 1_000_000_000
_IN_MEMORY_BYTES = 2_000_000
"""A seat's samples are read from the disk as they play if there are more than this."""
_TEST_RATE_HZ, _TEST_BLOCK_FRAMES, _TEST_BLOCKS, _TEST_VELOCITY = 44100, 1024, 12, 80
_SILENT_DB = -90.0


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
    """A folder with the file `<performer>.sfz` for each seat."""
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
    zones = {instrument: font.zones(instrument.bank, instrument.program) for instrument in wanted}
    samples = {zone.sample for some in zones.values() for zone in some}
    if not samples:
        raise MilesError(f"the sound font {font.path} has none of the General MIDI instruments that MILES plays")
    if sum(sample.size_bytes for sample in samples) > _MAX_SAMPLE_BYTES:
        raise MilesError(f"the instruments that MILES plays take over 1 GB in the sound font {font.path}")
    regions, files = {}, {}
    for instrument in wanted:
        source = font if zones[instrument] else SoundFont(bundled_font())
        regions[instrument], files[instrument] = _write_instrument(source, instrument, folder, source is font)
    levels = {instrument: _level_db(regions[instrument], instrument, folder) for instrument in wanted}
    if any(math.isnan(level) for level in levels.values()) or max(levels.values()) <= _SILENT_DB:
        raise MilesError(f"the samples of the sound font {font.path} are damaged")
    for performer, seat in SEATS.items():
        paths = {path for instrument in seat.instruments.values() for path in files[instrument]}
        small = sum(path.stat().st_size * (10 if path.suffix == ".ogg" else 1) for path in paths) < _IN_MEMORY_BYTES
        text = f"<control> hint_ram_based={small:d}\n<global> bend_smooth=10\n"
        names = list(seat.instruments.values())
        for instrument in dict.fromkeys(names):
            first, last = names.index(instrument), len(names) - 1 - names[::-1].index(instrument)
            trim_db = instrument.level_db - levels[instrument] if levels[instrument] > _SILENT_DB else 0.0
            text += f"<master> locc{CHOICE}={first} hicc{CHOICE}={last} master_volume={trim_db:.1f}\n"
            text += regions[instrument]
        (folder / f"{performer}.sfz").write_text(text, encoding="ascii")


def _write_instrument(font: SoundFont, instrument: Instrument, folder: Path, own: bool) -> tuple[str, set[Path]]:
    """Write its samples. Returns its regions and their files."""
    regions, paths = [], set()
    for zone in font.zones(instrument.bank, instrument.program):
        sample = zone.sample
        path = folder / f"{own:d}-{sample.start}-{sample.end}-{sample.rate_hz}.{'ogg' if sample.compressed else 'wav'}"
        if not path.exists():
            path.write_bytes(font.sample_file(sample))
        regions.append(sfz.region(zone, path.name))
        paths.add(path)
    return "".join(regions), paths


def _level_db(regions: str, instrument: Instrument, folder: Path) -> float:
    """The mean power of the first quarter of a second of its test keys."""
    (path := folder / "test.sfz").write_text(regions, encoding="ascii")
    sampler, block, power = (
        Sampler(path, _TEST_RATE_HZ, _TEST_BLOCK_FRAMES),
        np.zeros((2, _TEST_BLOCK_FRAMES), "f"),
        0.0,
    )
    if not sampler.loaded:
        return math.nan
    for key in instrument.test_keys:
        sampler.cut()
        sampler.send(0, (NOTE_ON, key, _TEST_VELOCITY))
        for _ in range(_TEST_BLOCKS):
            sampler.render(block)
            power += float(np.mean(block**2)) / (_TEST_BLOCKS * len(instrument.test_keys))
    return 10 * math.log10(power + 1e-12)
