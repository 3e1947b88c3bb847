"""The live engine on a manual clock: python -m benchmarks.simulated

Handovers over all tempos and trade lengths, in which each reply is delayed by the time that sideman really took;
following a jittery MIDI clock; and memory over three hours of play.
"""

import itertools
import os
import pickle
import random
from statistics import quantiles
from time import perf_counter

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import psutil

from miles_bridge.protocol.partner import PartnerOrder
from miles_bridge.protocol.window import PlayDemo
from miles_bridge.ui.display import application
from miles_bridge.ui.theme import apply_theme
from miles_bridge.ui.window import Window
from tests.rig.bench import Bench, following_errors_ms
from tests.ui.script import greeting

PASSING_ON_S = 0.01
"""Allowed for the two hops between processes."""


class TimedBench(Bench):
    def _ask(self, order):
        started_s = perf_counter()
        self.thinking_s = lambda ask: perf_counter() - started_s + PASSING_ON_S
        super()._ask(order)


def handovers():
    answers = []
    for seed, (bpm, bars) in enumerate(itertools.product((60, 120, 180, 250, 320), (1, 2, 3, 4, 8))):
        bench = TimedBench(partner=None, tempo_bpm=bpm, trade_bars=bars, seed=seed)
        bench.obey(PlayDemo())
        bench.run(40 * 8 * bars * 60 / bpm, poll_s=0.05)
        answers += [turn for turn in bench.finish().turns if turn.side == "miles"]
    print(f"{len(answers)} handovers at 60 to 320 bpm, 1 to 8 bars: {sum(bool(t.misses) for t in answers)} missed")


def clock():
    chance = random.Random(1)
    jitters = {
        "±2 ms": lambda: chance.uniform(-0.002, 0.002),
        "2 ms standard deviation": lambda: chance.gauss(0, 0.002),
    }
    tempos = {f"{bpm} bpm": lambda beat, bpm=bpm: bpm for bpm in (60, 120, 240)}
    tempos["100 to 160 bpm over 30 bars"] = lambda beat: 100 + beat / 2
    for (jitter, noise), (tempo, tempo_at) in itertools.product(jitters.items(), tempos.items()):
        errors = [error for _ in range(5) for error in following_errors_ms(tempo_at, noise)]
        print(f"MIDI clock, {jitter}, {tempo}: p95 {quantiles(errors, n=20)[-1]:.2f} ms")


def memory():
    """The window gets its own copy of each report, as it does from another process, and draws twice a second."""
    app = application()
    apply_theme(app)
    bench, sizes = Bench(partner=None, tempo_bpm=160, band=True), []
    window = Window(lambda command: None, lambda: bench.now)
    window.apply(greeting(bench.settings.changed({"hint_seen": True}), bench.chart))
    window.show()
    bench.obey(PlayDemo())
    for half_seconds in range(1, 180 * 120 + 1):
        bench.run(half_seconds / 2, poll_s=0.1)
        window.apply(pickle.loads(pickle.dumps([r for r in bench.reports if not isinstance(r, PartnerOrder)])))
        window.stage.frame()
        app.processEvents()
        for log in (bench.sent, bench.reports, bench.requests, bench._replies):
            log.clear()
        if half_seconds % 3600 == 0 or half_seconds == 600:
            sizes.append(round(psutil.Process().memory_info().rss / 2**20, 1))
    print("engine, partner, take and window in one process, MB after five minutes and each half hour:", sizes)
    window.close()


if __name__ == "__main__":
    memory()
    clock()
    handovers()
