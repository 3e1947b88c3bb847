"""The kept licks: one JSON file each, so that no fault and no second MILES can cost more than one."""

from __future__ import annotations

import math
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

import msgspec

from miles_bridge.errors import MilesError, reason_for
from miles_bridge.formats.files import write_whole
from miles_bridge.formats.versions import Versioned, check_version, version_in
from miles_bridge.music.lick import Lick
from miles_bridge.music.line import PICKUP_BEATS
from miles_bridge.music.notes import FASTEST_BPM, SLOWEST_BPM
from miles_bridge.takes.file import is_playable

FORMAT_VERSION = 1
MAX_BYTES = 4_000_000


@dataclass(frozen=True)
class _Stored(Versioned):
    lick: Lick


def keep(lick: Lick, folder: Path, path: Path | None = None) -> None:
    """In a new file, or in place of `path`."""
    name = f"{datetime.now(UTC):%Y-%m-%d %H.%M.%S.%f}.json"
    write_whole(path or folder / name, msgspec.json.encode(_Stored(FORMAT_VERSION, lick)))


def kept_in(folder: Path) -> tuple[list[tuple[Path, Lick]], list[str]]:
    """The licks, newest first, and what is wrong with each file that is left out."""
    licks, faults = [], []
    for path in sorted(folder.glob("[!.]*.json"), reverse=True):
        try:
            licks.append((path, read_lick(path)))
        except (MilesError, OSError) as error:
            faults.append(reason_for(error))
    return licks, faults


def read_lick(path: Path) -> Lick:
    if path.stat().st_size > MAX_BYTES:
        raise MilesError(f"{path} is larger than the limit for a lick, {MAX_BYTES // 1_000_000} MB")
    data = path.read_bytes()
    try:
        check_version(version_in(data), FORMAT_VERSION, str(path), "lick")
        lick = msgspec.json.decode(data, type=_Stored).lick
        _check(lick)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise MilesError(f"{path} is a damaged lick: {error}") from None
    return lick


def _check(lick: Lick) -> None:
    bars = lick.bars
    if not bars or not all(map(is_playable, (*(one.bar for one in bars), *lick.following))):
        raise ValueError("it has no bars, or an impossible one")
    if bars[0].start_beats or not all(math.isclose(a.end_beats, b.start_beats) for a, b in pairwise(bars)):
        raise ValueError("its bars do not join")
    if not all(0 <= one.key.tonic < 12 for one in bars if one.key):
        raise ValueError("it has an impossible key")
    if not SLOWEST_BPM / 2 <= lick.tempo_bpm <= 2 * FASTEST_BPM:
        raise ValueError("it has an impossible tempo")
    for note in (*lick.notes, *lick.left_hand, *lick.drums):
        timed = -2 * PICKUP_BEATS <= note.onset_beats <= note.end_beats and note.onset_beats < lick.length_beats + 1
        if not (timed and 0 <= note.pitch < 128 and 0 <= note.velocity < 128):
            raise ValueError("it has an impossible note")
