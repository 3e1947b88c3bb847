"""What the engine asks of the band. Beats are the take's."""

from __future__ import annotations

from dataclasses import dataclass

from miles_bridge.music.backing import BandBar, Occasion
from miles_bridge.music.expression import Voice


@dataclass(frozen=True, slots=True)
class AskBand:
    """Play the bar that starts at `start_beats`, having heard the take up to `heard_beats`."""

    ticket: int
    occasion: Occasion
    start_beats: float
    heard_beats: float
    tempo_bpm: float
    voice: Voice
    follow: float
    solo: bool


@dataclass(frozen=True, slots=True)
class BandReply:
    ticket: int
    notes: BandBar
