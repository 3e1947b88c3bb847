"""Being on time in Python: sleep, then spin."""

from __future__ import annotations

import contextlib
import os
import sys
from time import perf_counter, sleep

from miles_bridge.app.processes.systems import raise_thread_priority

NEAR_S = 0.0015
"""No other work is begun this close to a note."""
SPIN_S = 0.0006 if sys.platform == "linux" else NEAR_S
"""Sleeping overshoots, so this much is spent watching the clock. Linux takes the core from a thread that spins long."""
_REAL_TIME_PRIORITY = 5
"""Above every ordinary process, and below audio threads."""


def wait_until(time_s: float, spin_s: float = SPIN_S) -> None:
    if (nap_s := time_s - perf_counter() - spin_s) > 0:
        sleep(nap_s)
    while perf_counter() < time_s:
        pass


def ask_for_priority() -> None:
    """Let this thread wake ahead of others, where the user may ask for that."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(_REAL_TIME_PRIORITY))
    else:
        raise_thread_priority()
