"""How long each partner takes to start and to answer, and how much it grows: python benchmarks/partners.py

It uses your corpus if you have one; set MILES_HOME to an empty folder to see the start without.
"""

import os
import statistics
import time
import tracemalloc
from random import Random

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from miles_bridge.corpus.reference import find_reference
from miles_bridge.formats.charts import load_chart
from miles_bridge.music.exchange import Request, Stage
from miles_bridge.music.notes import Note
from miles_bridge.music.phrase import Phrase
from miles_bridge.partners.registry import load_partner, partners

CHART = load_chart("billies-bounce")
CASES = {"four": (4, 24), "500 notes": (4, 500), "32 bars": (32, 200)}
"""Bars and notes of the call."""
EARLIER_TURNS = 900
RUNS = 15


def request_of(bars, count, seed):
    random, step = Random(seed), 4 * bars / count
    notes = tuple(Note(i * step, 0.9 * step, random.randint(60, 79), random.randint(60, 110)) for i in range(count))
    return Request(Phrase(notes, CHART.changes(0, bars)), CHART.changes(bars, bars), seed, song_bar=bars)


def timed(action, *arguments):
    """The result, and milliseconds of CPU."""
    start = time.process_time()
    return action(*arguments), 1000 * (time.process_time() - start)


def answer_times(partner, bars, count):
    times = [timed(partner.answer, request_of(bars, count, seed))[1] for seed in range(RUNS)]
    return f"{statistics.median(times):7.1f} /{max(times):6.1f}"


def growth_mb(partner):
    """What it has gained after a third of the earlier turns, and after all of them."""
    tracemalloc.start()
    sizes = []
    for turn in range(1, EARLIER_TURNS + 1):
        if hasattr(partner, "learn"):
            call = request_of(*CASES["four"], RUNS + turn).call
            partner.learn(call, call)
        if turn in (EARLIER_TURNS // 3, EARLIER_TURNS):
            sizes.append(f"{tracemalloc.get_traced_memory()[0] / 1e6:7.1f}")
    tracemalloc.stop()
    return sizes


reference, reference_ms = timed(find_reference, CHART, 1)
print(f"{reference.source} {reference_ms:.0f} ms")
print(f"Milliseconds of CPU; for answers, the median / the worst of {RUNS}")
print(f"{'':15}{'start':>7}", *(f"{case:>15}" for case in [*CASES, f"after {EARLIER_TURNS}", "MB gained"]))
for name in partners():
    partner, start_ms = timed(load_partner(name), Stage(CHART, lambda: reference))
    row = [answer_times(partner, *case) for case in CASES.values()]
    grown = growth_mb(partner)
    print(f"{name:15}{start_ms:7.0f}", *row, answer_times(partner, *CASES["four"]), *grown, flush=True)
