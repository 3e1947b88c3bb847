"""Who plays which instrument, how loud, and from where."""

from __future__ import annotations

from dataclasses import dataclass

from miles_bridge.music.backing import PROGRAMS
from miles_bridge.protocol.events import Performer
from miles_bridge.protocol.settings.sound import Fader

_KITS = 128
_ELECTRIC_STYLES = ("funk", "rock", "pop")


@dataclass(frozen=True)
class Instrument:
    """A General MIDI preset. Whatever the font, its `test_keys` at a medium touch are brought to `level_db`."""

    program: int
    level_db: float
    test_keys: tuple[int, ...] = (55, 60, 67, 72, 79)
    bank: int = 0


@dataclass(frozen=True)
class Seat:
    fader: Fader
    instruments: dict[str, Instrument]
    """By voice or by style. The first serves for any that is not named."""
    pan: float = 0.0
    """From -1 on the left to 1 on the right."""
    room: float = 1.0
    """How much of it goes into the room's reverberation."""
    polyphony: int = 32


def _by_style(usual: Instrument, electric: Instrument) -> dict[str, Instrument]:
    return {"swing": usual} | dict.fromkeys(_ELECTRIC_STYLES, electric)


_BASS_KEYS, _CHORD_KEYS = (31, 36, 41, 45, 50), (52, 57, 62, 67)
_JAZZ_KIT = Instrument(32, -33, (51, 51, 51, 44, 38), _KITS)
_KITS_BY_STYLE = _by_style(_JAZZ_KIT, Instrument(0, -28, (42, 42, 36, 38), _KITS))
_VOICES = {
    "line": Instrument(11, -25),
    "piano": Instrument(4, -24),
    "sax": Instrument(66, -24, (48, 55, 60, 67, 72)),
    "trumpet": Instrument(56, -25),
    "guitar": Instrument(26, -24),
}
SEATS: dict[Performer, Seat] = {
    "player": Seat("player", {"": Instrument(0, -25)}, pan=-0.25, polyphony=96),
    "miles": Seat("miles", _VOICES, pan=0.35),
    "left-hand": Seat("miles", {"": Instrument(4, -31, _CHORD_KEYS)}, pan=0.25),
    "drum-solo": Seat("miles", _KITS_BY_STYLE, pan=0.1, room=0.6),
    "melody": Seat("melody", {"": Instrument(73, -27)}, pan=0.15, polyphony=16),
    "bass": Seat(
        "bass",
        _by_style(Instrument(PROGRAMS["bass"], -25, _BASS_KEYS), Instrument(33, -25, _BASS_KEYS)),
        room=0.15,
        polyphony=16,
    ),
    "drums": Seat("drums", _KITS_BY_STYLE, pan=0.1, room=0.6, polyphony=48),
    "comping": Seat("comping", {"": Instrument(PROGRAMS["comping"], -30, _CHORD_KEYS)}, pan=-0.5),
}
