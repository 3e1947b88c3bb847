"""The built-in sound, and its mixer."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from miles_bridge.protocol.settings.declare import RIG, Page, setting
from miles_bridge.protocol.settings.kinds import Choice, LeftOut, Several, Share, Text

Fader = Literal["player", "miles", "melody", "bass", "drums", "comping"]
FADERS: dict[Fader, str] = {
    "player": "You",
    "miles": "MILES",
    "melody": "Melody",
    "bass": "Bass",
    "drums": "Drums",
    "comping": "Comping",
}
"""The mixer's parts, each with its label. The setting `<part>_level` holds a part's level."""
USUAL_LEVEL = 0.7
_AUDIBLE = (*RIG, "demo", "replay", "doctor")


def _level(part: Fader) -> Any:
    return setting(USUAL_LEVEL, Share(), FADERS[part], "how loud this part is in the built-in sound", on_page=False)


# fmt: off
@dataclass(frozen=True, kw_only=True)
class SoundPage(Page):
    title = "Sound"
    commands = _AUDIBLE
    free_in_a_study = True

    sound: Literal["auto", "on", "off"] = setting(
        "auto", Choice(("auto", "on", "off"), {"auto": "Without a DAW"}), "Built-in sound",
        "whether MILES makes its own sound; auto does so until a DAW appears", "--sound")
    soundfont: str | None = setting(
        None, Text("FILE"), "Sound font", "a General MIDI font, as .sf2 or .sf3", "--soundfont",
        commands=(*_AUDIBLE, "render"), unset="the best one installed")
    audio_device: str | None = setting(
        None, Text(), "Audio device", "play through the audio device with this in its name", "--audio-device",
        unset="the system's own", on_page=False)
    silent_keyboards: tuple[str, ...] = setting((), Several(Text()))
    """The MIDI ports of keyboards that have a sound of their own, so that MILES does not sound their keys."""
    silent_parts: tuple[Fader, ...] = setting(
        (), LeftOut(Choice(get_args(Fader), {"player": "You", "miles": "MILES"}), "PARTS"), "Heard",
        "the parts that the built-in sound plays", on_page=False)
    player_level: float = _level("player")
    miles_level: float = _level("miles")
    melody_level: float = _level("melody")
    bass_level: float = _level("bass")
    drums_level: float = _level("drums")
    comping_level: float = _level("comping")

    def gain(self, part: Fader) -> float:
        """What a part's samples are multiplied by: 1 at the usual level, and about 6 dB more at the top."""
        level: float = getattr(self, f"{part}_level")
        return 0.0 if part in self.silent_parts else (level / USUAL_LEVEL) ** 2
