"""What passes between the engine and a partner."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from miles_bridge.music.bars import TakeBar
from miles_bridge.music.chart import Changes, Chart
from miles_bridge.music.expression import Voice
from miles_bridge.music.notes import Note
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.swing import Feel


@dataclass(frozen=True, slots=True)
class Controls:
    """What the musician asks of the partner. The first three run from 0 to 1."""

    response: float = 0.7
    """From independent to imitative."""
    density: float = 0.5
    """From sparse to busy; 0.5 matches the player."""
    adventure: float = 0.5
    """From inside the chord to outside it."""
    lowest_pitch: int = 48
    highest_pitch: int = 96
    voice: Voice = "line"
    """The instrument. The answer is fitted to it afterwards, so a partner need only keep to the range."""


@dataclass(frozen=True)
class Request:
    """One turn to fill. Beats count from that turn's downbeat, but those of `call` from the call's own.

    Most turns are asked for twice with one seed: as a draft just before the barline, with the call nearly
    complete, and again just after it with the whole call. By then `opening` is already being played, and only
    the notes from `free_from_beats` on are taken from the new answer.
    """

    call: Phrase
    """The player's line; it has no notes after silence or when MILES goes first."""
    changes: Changes
    seed: int
    tempo_bpm: float = 120.0
    feel: Feel = "swing"
    song_bar: int = 0
    """The turn's first bar, counted from 0 through all choruses."""
    controls: Controls = field(default_factory=Controls)
    opening: tuple[Note, ...] = ()
    free_from_beats: float = 0.0
    final: bool = False
    """Whether this turn ends the tune."""
    bars: tuple[TakeBar, ...] = ()
    """The bars of `changes`, with their key, melody and place in the form."""
    pickup_beats: float = 0.0
    """How far before the downbeat a draft may begin."""
    bars_left: int | None = None
    """How many bars of trading follow this turn, if the take's end is known."""


@dataclass(frozen=True)
class Answer:
    """What is to be played, swing included, `opening` and all.

    It may hold chords, begin with a pickup, and end on a note that lands on the next downbeat or is held over it.
    Outside its own bars it gives way to the player.
    """

    notes: tuple[Note, ...]
    device: str = ""
    """How it develops the call, in a word or two that a musician knows."""
    call_motif: tuple[Note, ...] = ()
    """The notes that it took from the call, in the call's beats."""
    answer_motif: tuple[Note, ...] = ()
    """Those of `notes` that develop them."""
    left_hand: tuple[Note, ...] = ()
    """Chords under the line. They get a track of their own."""
    source: str = ""
    """Where its idea came from, in a few words, if not from this call."""
    recalls: int = 0
    """How many exchanges back the call lies that `call_motif` is from."""


@dataclass(frozen=True)
class Reference:
    """Solos to learn from before the player has played."""

    solo: Phrase
    """Whole choruses over the chart, in its key, from bar 1."""
    others: tuple[Phrase, ...] = ()
    source: str = ""
    """Where they come from, as a sentence for the user."""


@dataclass(frozen=True)
class Stage:
    """What a partner is constructed from, once a take."""

    chart: Chart
    reference: Callable[[], Reference]
    """Takes time, so call it in the constructor and only if needed."""


class Partner(Protocol):
    """An algorithm that trades with the player.

    It may also have `learn(call: Phrase, answer: Phrase) -> None`, which is called once after each exchange.
    """

    def __init__(self, stage: Stage) -> None: ...

    def answer(self, request: Request) -> Answer:
        """Fill a turn. It changes no state, and draws all chance from `request.seed`."""
        ...
