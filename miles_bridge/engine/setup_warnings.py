"""Noticing the usual set-up mistakes, and saying what to do."""

from __future__ import annotations

from miles_bridge.engine.sync.transport import Transport
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.settings import Settings

NO_START = (
    "A Link peer is here, but has sent no start. If the DAW is playing, turn on its Start Stop Sync (in Live: "
    "Settings > Link, Tempo & MIDI) and start it again, or press Start here."
)
_PATIENCE_S = 5.0
_PLAYING_PRESSES = 8


def no_notes(settings: Settings) -> str:
    if settings.in_port:
        return f"No notes have arrived from {settings.in_port!r}. Check that this is the keyboard's port."
    return (
        "No notes have arrived. Plug in a keyboard or, in a DAW, send the keyboard's track to MILES In and check that "
        "it is armed or monitoring."
    )


class SetupWarnings:
    """Each hint is shown once its cause is plain, and cleared when that goes."""

    def __init__(self) -> None:
        self._presses = 0
        self._presses_before_peer = 0
        self._peer_since_s: float | None = None
        self._start_seen = False
        self._shown: dict[str, str] = {}

    def pressed(self) -> None:
        self._presses += 1

    def update(self, now_s: float, transport: Transport, settings: Settings, turn_passed: bool) -> list[Notice]:
        """`turn_passed`: whether the player has had a whole turn in this take."""
        if not transport.peers:
            self._peer_since_s, self._start_seen = None, False
        elif self._peer_since_s is None:
            self._peer_since_s, self._presses_before_peer = now_s, self._presses
        self._start_seen |= transport.rolling
        waited = self._peer_since_s is not None and (
            now_s - self._peer_since_s > _PATIENCE_S or self._presses - self._presses_before_peer >= _PLAYING_PRESSES
        )
        unheard = not self._presses and (turn_passed or bool(self._shown.get("input")))
        wanted = {
            "link-start": NO_START * (waited and not self._start_seen),
            "link-peer": transport.link_advice,
            "clock": transport.clock_advice,
            "input": no_notes(settings) if unheard else "",
        }
        changed = [Notice(topic, text) for topic, text in wanted.items() if text != self._shown.get(topic, "")]
        self._shown = wanted
        return changed
