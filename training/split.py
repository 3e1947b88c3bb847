"""Which solos the networks learn from."""

from __future__ import annotations

from collections.abc import Sequence

from miles_bridge.errors import MilesError
from miles_bridge.music.phrase import Solo

TEST_MELIDS = frozenset({
    24, 45, 67, 157, 176, 198, 200, 212, 243, 266, 277, 278, 283, 316, 321, 348, 359, 366, 378, 387, 397, 402, 437, 444,
})  # fmt: skip
"""The solos whose fours are the calls when partners are judged."""

_HELD_OUT_EVERY = 14


def split(solos: Sequence[Solo]) -> tuple[list[Solo], list[Solo]]:
    """The solos to train on and those to measure perplexity on. The test solos are in neither."""
    melids = [(int(solo.name.rpartition("/")[2]), solo) for solo in solos]
    usable = [(melid, solo) for melid, solo in melids if melid not in TEST_MELIDS]
    trained = [solo for melid, solo in usable if melid % _HELD_OUT_EVERY]
    held_out = [solo for melid, solo in usable if not melid % _HELD_OUT_EVERY]
    if not trained or not held_out:
        raise MilesError(f"{len(solos)} solos are too few to train on; give the whole database")
    return trained, held_out
