"""Finding keyboards, and opening them as they are plugged in."""

from __future__ import annotations

import re
from itertools import count
from time import perf_counter

from miles_bridge.drivers.midi_system import MidiSystem
from miles_bridge.drivers.plug import Plug
from miles_bridge.drivers.reader import Reader
from miles_bridge.engine.input.echo import Stamped
from miles_bridge.engine.input.found_keys import FoundKeys
from miles_bridge.errors import MilesError

MAX_KEYBOARDS = 16
_THROUGH = re.compile(
    r"through|\bthru\b|\bIAC\b|loop ?(midi|back|be)|vir(tual raw )?midi|network session", re.IGNORECASE
)
_NO_KEYBOARD = re.compile(r"\bMILES( \d+)? (In|Out|Band|Chords)\b|\b(MCU|HUI|Mackie|InControl|DAW (Port|Out|In))\b")
"""Any MILES's ports, also where a bridge lists them, and the ports on which a controller's buttons send notes."""


def is_through(name: str) -> bool:
    """Whether the port only passes on what other programs send to it."""
    return _THROUGH.search(name) is not None


def keyboards_among(names: list[str]) -> list[str]:
    return [name for name in names if not is_through(name) and not _NO_KEYBOARD.search(name)][:MAX_KEYBOARDS]


class Keyboards:
    """One that is let go stays open until its keys are up. Their clock and transport are not listened to."""

    def __init__(self, system: MidiSystem, instance: str) -> None:
        self._system, self._labels = system, (f"keyboard {number}{instance}" for number in count(1))
        self._open: dict[str, tuple[Plug, Reader]] = {}
        self._owed: list[tuple[str, Stamped]] = []
        self.keys = FoundKeys()
        self.leaving = False
        self.trouble = ""

    @property
    def in_use(self) -> list[str]:
        return [name for name, (plug, _) in self._open.items() if plug.name and not self.leaving]

    @property
    def readers(self) -> list[Reader]:
        return [reader for _, reader in self._open.values()]

    def scan(self, names: list[str]) -> None:
        self.trouble = ""
        for name, (plug, _) in list(self._open.items()):
            if name not in names or plug.cut or (self.leaving and not self.keys.holds(name)):
                self._owed += self._read(name)
                self._owed += ((name, (perf_counter(), message)) for message in self.keys.lifted(name))
                del self._open[name]
                plug.client.delete()
        for name in () if self.leaving else keyboards_among(names):
            try:
                if name not in self._open:
                    plug = Plug(self._system, "in", name, next(self._labels))
                    self._open[name] = plug, Reader(plug.client)
                self._open[name][0].connect(names)
            except (MilesError, self._system.error) as error:
                self.trouble = str(error)

    def poll(self) -> list[tuple[str, Stamped]]:
        """What has been played, and on which port."""
        played, self._owed = self._owed, []
        for name in self._open:
            played += self._read(name)
        return played

    def _read(self, name: str) -> list[tuple[str, Stamped]]:
        return [(name, entry) for entry in self._open[name][1].poll() if self.keys.admits(name, entry, self.leaving)]
