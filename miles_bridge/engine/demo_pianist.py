"""The built-in player, who takes the pianist's turns in the demo."""

from __future__ import annotations

from collections.abc import Sequence

from miles_bridge.engine.handover import turn_seed
from miles_bridge.music.bars import TakeBar, changes_of
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.riff import left_hand, riff
from miles_bridge.music.take import Turn


def demo_turn(turn: Turn, bars: Sequence[TakeBar], seed: int, tempo_bpm: float) -> tuple[Note, ...]:
    """Both hands, in the take's beats. `bars` may run on past the turn."""
    changes = changes_of(bars, turn.bar_count)
    line = riff(changes, turn_seed(seed, turn), tempo_bpm, turn.feel)
    return shifted(line + left_hand(changes), turn.start_beats)
