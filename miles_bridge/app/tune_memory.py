"""What is remembered for each tune: its tempo, key and style, and the chords that the user has corrected."""

from __future__ import annotations

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from miles_bridge.errors import MilesError
from miles_bridge.music.chords.key import parse_key
from miles_bridge.protocol.settings import DECLARED, Settings
from miles_bridge.protocol.settings.window import Correction, TuneMemory

FOR_EACH_TUNE = ("tempo_bpm", "key", "band_style")
_MOST_TUNES = 300
_LONGEST_NAME = 260


def file_of(source: str) -> Path | None:
    """The whole path of the file that a source names, if it names one."""
    with suppress(OSError, ValueError, RuntimeError):
        if (path := Path(source).expanduser()).is_file():
            return path.resolve()
    return None


def _name(source: str, song: str | None) -> str:
    name = str(file_of(source) or source)
    if len(name) > _LONGEST_NAME:
        name = sha256(name.encode(errors="replace")).hexdigest()[:16]
    return f"{song} in {name}" if song else name


def _memory(settings: Settings) -> TuneMemory:
    return settings.tunes.get(_name(settings.tune, settings.song), {})


def recalled(settings: Settings, source: str, song: str | None) -> dict[str, object]:
    """The changes that open a tune as it was last played, less any value that makes no sense."""
    changes: dict[str, object] = {"tune": str(file_of(source) or source), "song": song}
    changes |= dict.fromkeys(("chord_track", *FOR_EACH_TUNE))
    for name, value in settings.tunes.get(_name(source, song), {}).items():
        if name in FOR_EACH_TUNE:
            with suppress(MilesError):
                if name == "key":
                    parse_key(str(value))
                changes[name] = DECLARED[name].checked(value)
    return changes


def corrections_of(settings: Settings) -> list[Correction]:
    return _memory(settings).get("chords", [])


def remembering(settings: Settings, corrections: list[Correction] | None = None) -> dict[str, object]:
    """The change that notes how the present tune is played. The oldest tunes make room, unless they are corrected."""
    memory: dict[str, object] = {name: getattr(settings, name) for name in FOR_EACH_TUNE}
    memory["chords"] = corrections_of(settings) if corrections is None else corrections
    name = _name(settings.tune, settings.song)
    others = [one for one in settings.tunes.items() if one[0] != name]
    tunes: dict[str, object] = {
        other: kept
        for index, (other, kept) in enumerate(others, -len(others))
        if index > -_MOST_TUNES or "chords" in kept
    }
    if memory := {field: value for field, value in memory.items() if value}:
        tunes[name] = memory
    return {"tunes": tunes}
