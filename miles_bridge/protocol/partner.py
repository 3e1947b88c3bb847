"""What the engine asks of the partner, which may be in another process. Beats are the take's."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from miles_bridge.music.bars import TakeBar
from miles_bridge.music.chart import Changes, Chart
from miles_bridge.music.exchange import Answer
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Turn


@dataclass(frozen=True, slots=True)
class Prepare:
    """Forget the last take, and get ready for one on this chart."""

    chart: Chart
    partner: str
    seed: int
    solo: str | None = None
    artist: str | None = None


@dataclass(frozen=True, slots=True)
class Warm:
    """Another partner is about to take over, or another chart."""

    partner: str
    chart: Chart


class Call(NamedTuple):
    start_beats: float | None
    """None where the player has not had the bars before the answer."""
    changes: Changes
    place: str = ""


@dataclass(frozen=True, slots=True)
class Ask:
    """Fill `turn`, having heard `call` up to `heard_beats`."""

    ticket: int
    turn: Turn
    bars: tuple[TakeBar, ...]
    """The turn's, and a few after it."""
    call: Call
    heard_beats: float
    tempo_bpm: float
    seed: int
    opening: tuple[Note, ...]
    free_from_beats: float
    final: bool
    bars_left: int | None
    pickup_beats: float


@dataclass(frozen=True, slots=True)
class Settled:
    """The answer to `ask` can no longer change, so the partner may learn from the exchange."""

    ask: Ask
    notes: tuple[Note, ...]


@dataclass(frozen=True, slots=True)
class Reply:
    """A playable answer in its turn's own beats, or None if the partner failed."""

    ticket: int
    answer: Answer | None


PartnerOrder = Prepare | Warm | Ask | Settled
