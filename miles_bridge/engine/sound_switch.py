"""When MILES makes its own sound: so that nobody hears silence, and nobody hears everything twice."""

from __future__ import annotations

import math
from collections.abc import Callable

from miles_bridge.engine.scheduler import ROUTES, Outlet
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.sound import Source
from miles_bridge.protocol.timing import Sounding

_DAW_SOUNDS = "A DAW is here, so MILES's own sound is off. To keep it, set Built-in sound to On (--sound on)."
_NOTICE_S = 20.0


class SoundSwitch:
    def __init__(self, report: Callable[[Notice | Sounding], None]) -> None:
        self._report = report
        self._on: bool | None = None
        self._clear_s = math.inf

    def heard(self, now_s: float, settings: Settings, daw: bool, synths: list[Outlet]) -> list[Source]:
        """Who is to sound. `synths` are the outlets whose named port is connected."""
        auto = settings.sound == "auto"
        on = settings.sound == "on" or (auto and not daw and "out" not in synths)
        if on != self._on:
            was_on, self._on = self._on, on
            self._report(Sounding(on))
            if was_on and auto and daw:
                self._report(Notice("daw", _DAW_SOUNDS, "info"))
                self._clear_s = now_s + _NOTICE_S
        if self._clear_s < (math.inf if on else now_s):
            self._clear_s = math.inf
            self._report(Notice("daw"))
        performers = [performer for performer, (outlet, _) in ROUTES.items() if not (auto and outlet in synths)]
        return ["keys", *performers] if on else []
