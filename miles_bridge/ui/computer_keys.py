"""The computer's keys as a piano: the home row is the white keys from C, and the row above it the black."""

from __future__ import annotations

from collections.abc import Callable

from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import KeyPress, Ports

LETTERS = "AWSEDFTGYHUJKOLP;"
OCTAVE_KEYS = {",": -12, ".": 12}
_LOWEST_C, _MIDDLE_C, _HIGHEST_C = 24, 60, 84
VELOCITY = 84


def nothing_plays(ports: Ports, settings: Settings) -> bool:
    """Whether neither a keyboard nor a DAW can be sending notes."""
    return not (ports.keyboards or ports.daw or settings.in_port or any(role == "in" for role, _ in ports.wires))


class ComputerKeys:
    def __init__(self, send: Callable[[KeyPress], None]) -> None:
        self._send = send
        self._lowest = _MIDDLE_C
        self._held: dict[str, int] = {}
        self._needed = False
        self.on = False

    @property
    def letters(self) -> dict[int, str]:
        """The letter that plays each pitch."""
        return dict(enumerate(LETTERS, self._lowest)) if self.on else {}

    def follow(self, needed: bool) -> None:
        """The user's own choice holds until a keyboard or a DAW comes or goes."""
        if needed != self._needed:
            self._needed = needed
            self.switch(needed)

    def switch(self, on: bool) -> None:
        self.release_all()
        self.on = on

    def press(self, key: str) -> None:
        if self.on and key in OCTAVE_KEYS:
            self._lowest = min(max(self._lowest + OCTAVE_KEYS[key], _LOWEST_C), _HIGHEST_C)
        elif self.on and key and key in LETTERS and key not in self._held:
            self._held[key] = self._lowest + LETTERS.index(key)
            self._send(KeyPress(self._held[key], VELOCITY))

    def release(self, key: str) -> None:
        if key in self._held:
            self._send(KeyPress(self._held.pop(key), 0))

    def release_all(self) -> None:
        for key in list(self._held):
            self.release(key)
