"""Sharing a report's slow work among the cores."""

from __future__ import annotations

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import TypeVar

from tqdm import tqdm

from miles_bridge.app.processes.child import attach_to_parent
from miles_bridge.errors import MilesError

MOST_PROCESSES = 8
_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


def usual_processes() -> int:
    if sys.platform == "linux":
        return min(len(os.sched_getaffinity(0)), MOST_PROCESSES)
    return min(os.cpu_count() or 1, MOST_PROCESSES)


class Pool:
    def __init__(self, executor: Executor | None) -> None:
        self._executor = executor

    def map(
        self, label: str, work: Callable[[_Job], _Result], jobs: Sequence[_Job], together: int = 1
    ) -> list[_Result]:
        """Results in order, with a progress bar on a terminal. So many jobs go `together` to one process."""
        results = self._executor.map(work, jobs, chunksize=together) if self._executor else map(work, jobs)
        return list(tqdm(results, desc=label, total=len(jobs), unit="take", disable=len(jobs) < 2 or None))


@contextmanager
def pool_of(processes: int) -> Iterator[Pool]:
    if processes <= 1:
        yield Pool(None)
        return
    executor = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), attach_to_parent)
    try:
        yield Pool(executor)
    except BrokenProcessPool:
        raise MilesError("a worker process was killed, perhaps for lack of memory") from None
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.kill()
        raise
    finally:
        executor.shutdown(cancel_futures=True)
