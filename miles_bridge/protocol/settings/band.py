"""The band."""

from dataclasses import dataclass
from typing import get_args

from miles_bridge.band.styles import STYLES
from miles_bridge.music.backing import USUAL_FOLLOW, Part
from miles_bridge.protocol.settings.declare import MUSIC, Page, setting
from miles_bridge.protocol.settings.kinds import Choice, LeftOut, Share


# fmt: off
@dataclass(frozen=True, kw_only=True)
class BandPage(Page):
    title = "Band"
    commands = MUSIC

    band_style: str | None = setting(
        None, Choice(STYLES), "Style", "what the band plays", "--band-style", unset="as the chart says")
    band_follow: float = setting(
        USUAL_FOLLOW, Share(), "Follow", "how much the band follows whoever has the turn", "--band-follow")
    muted_parts: tuple[Part, ...] = setting(
        (), LeftOut(Choice(get_args(Part)), "PARTS"), "Playing", f"parts to leave out: {','.join(get_args(Part))}",
        "--mute")
