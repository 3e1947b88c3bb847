"""What is made ready while MILES waits for a take."""

from __future__ import annotations

import random
from collections.abc import Callable

from miles_bridge.engine.plan import Plan
from miles_bridge.engine.position import BARS_AHEAD
from miles_bridge.music.chart import Chart
from miles_bridge.protocol.events import Preview
from miles_bridge.protocol.partner import Prepare
from miles_bridge.protocol.settings import Settings


class Preparation:
    def __init__(self, chance: random.Random, emit: Callable[[Prepare | Preview], None]) -> None:
        self._chance, self._emit = chance, emit
        self._unused: Prepare | None = None

    def prepare(self, chart: Chart, settings: Settings) -> int:
        """Have the partner built, unless the one at hand is still unused, and return the next take's seed."""
        old = self._unused
        kept = old.seed if old else self._chance.randrange(1_000_000)
        seed = kept if settings.seed is None else settings.seed
        self._unused = Prepare(chart, settings.partner, seed, settings.solo, settings.artist)
        if self._unused != old:
            self._emit(self._unused)
        return seed

    def preview(self, chart: Chart, settings: Settings) -> None:
        """Get ready for the next take, and show how it will begin."""
        plan = Plan.of(chart, settings, settings.tempo_for(chart), self.prepare(chart, settings))
        self._emit(Preview(plan.bars(0, min(plan.end_bar or BARS_AHEAD, BARS_AHEAD))))

    def partner_used(self) -> None:
        self._unused = None
