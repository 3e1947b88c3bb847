"""What the session tells the bridge to do."""

from __future__ import annotations

from dataclasses import dataclass

from miles_bridge.engine.asks import Reply
from miles_bridge.engine.panel import Act, Learn, PlayDemo
from miles_bridge.engine.settings import Settings
from miles_bridge.music.backing import Backing
from miles_bridge.music.chart import Chart
from miles_bridge.music.take import Take


@dataclass(frozen=True, slots=True)
class Cue:
    """What to play. None keeps the chart or the backing as it is."""

    settings: Settings
    chart: Chart | None = None
    backing: Backing | None = None


@dataclass(frozen=True, slots=True)
class Rerun:
    take: Take
    turn: int


@dataclass(frozen=True, slots=True)
class Restore:
    """Make the connections that an earlier timing process had, and release whatever it left sounding."""

    wires: tuple[tuple[str, str], ...]
    """As in `Ports`."""


Order = Cue | Restore | Act | Learn | PlayDemo | Rerun | Reply
