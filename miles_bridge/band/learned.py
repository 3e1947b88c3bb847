"""What `training/drums.py` learned from drummers. A beat has four steps, of which triplets take the first three."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

TABLES = Path(__file__).with_name("drums.json")

Shares = dict[str, dict[str, int]]
"""For each context, how often in a hundred times each outcome follows."""
Touch = tuple[float, int, int]
"""How often a stroke is played, its velocity where the kit's mean is 64, and how many milliseconds late it is."""


@dataclass(frozen=True)
class Groove:
    figures: Shares
    """One beat of kick and snare, such as "k..g", by the beat's number and the figure before it."""
    touch: dict[str, Touch]
    """By a drum's letter, beat and step, such as "k00", or by its letter alone."""
    velocity_spread: float
    """As a share of the velocity."""
    drift_ms: float
    """How far all limbs stray together from beat to beat."""
    spread_ms: float
    """How far each strays from the others."""


@dataclass(frozen=True)
class Fills:
    following: Shares
    """A drum's letter or a rest, by the step and up to two letters before it."""
    touch: dict[str, Touch]
    """By a drum's letter and step, or by its letter alone."""


@cache
def tables() -> tuple[dict[str, Groove], dict[str, Fills]]:
    stored = json.loads(TABLES.read_text(encoding="utf-8"))
    grooves = {name: Groove(**fields) for name, fields in stored["grooves"].items()}
    return grooves, {name: Fills(**fields) for name, fields in stored["fills"].items()}


def draw(shares: Mapping[str, int], tilt: float, rng: Random) -> str:
    """An outcome. A positive `tilt` favours those with more strokes, and a negative one those with fewer."""
    weights = [share * math.exp(-tilt * name.count(".")) for name, share in shares.items()]
    return rng.choices(list(shares), weights)[0]
