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
    pieces: tuple[tuple[int, float], ...] = ()
    """Keys that are each brought to a level of their own, as fonts differ widely in the balance of a kit."""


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
_KICK, _SIDE_STICK, _SNARE, _CLOSED_HAT, _PEDAL_HAT, _CRASH, _RIDE = 36, 37, 38, 42, 44, 49, 51
_TOMS = (43, 45, 47, 50)
_CYMBALS = ((_CLOSED_HAT, -38), (_PEDAL_HAT, -38), (_CRASH, -30), (_RIDE, -33))
_KITS_BY_STYLE = _by_style(
    Instrument(32, -27, _TOMS, _KITS, ((_KICK, -28), (_SIDE_STICK, -34), (_SNARE, -29), *_CYMBALS)),
    Instrument(0, -26, _TOMS, _KITS, ((_KICK, -25), (_SIDE_STICK, -33), (_SNARE, -27), *_CYMBALS)),
)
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
    "left-hand": Seat("miles", {"": Instrument(4, -28, _CHORD_KEYS)}, pan=0.25),
    "drum-solo": Seat("miles", _KITS_BY_STYLE, pan=0.1, room=0.6),
    "melody": Seat("melody", {"": Instrument(73, -27)}, pan=0.15, polyphony=16),
    "bass": Seat(
        "bass",
        _by_style(Instrument(PROGRAMS["bass"], -24, _BASS_KEYS), Instrument(33, -25, _BASS_KEYS)),
        room=0.15,
        polyphony=16,
    ),
    "drums": Seat("drums", _KITS_BY_STYLE, pan=0.1, room=0.6, polyphony=48),
    "comping": Seat("comping", {"": Instrument(PROGRAMS["comping"], -27, _CHORD_KEYS)}, pan=-0.5),
}
