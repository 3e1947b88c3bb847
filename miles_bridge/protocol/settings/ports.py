"""Existing MIDI ports to use besides MILES's own."""

from dataclasses import dataclass

from miles_bridge.protocol.settings.declare import RIG, Page, setting
from miles_bridge.protocol.settings.kinds import Port, Text

_SENDING = (*RIG, "demo", "replay", "doctor")


class _Api(Text):
    def read(self, text: str) -> str:
        return text.lower()


# fmt: off
@dataclass(frozen=True, kw_only=True)
class PortsPage(Page):
    title = "Ports"
    commands = _SENDING
    free_in_a_study = True

    midi_api: str | None = setting(
        None, _Api("API"), "", "alsa, jack, core or winmm", "--midi-api",
        commands=(*_SENDING, "ports"), unset="the system's own")
    in_port: str | None = setting(
        None, Port("in"), "Listen to", "listen to this existing port too, such as the keyboard's", "--in",
        commands=(*RIG, "doctor"))
    out_port: str | None = setting(
        None, Port("out"), "Answer on", "send MILES's notes to this existing port too", "--out")
    band_port: str | None = setting(
        None, Port("band"), "Band on", "send the band to this existing port too", "--band-out")
