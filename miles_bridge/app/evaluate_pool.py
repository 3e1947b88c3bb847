"""Running an evaluation's takes and engravings on all cores."""

from __future__ import annotations

import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, TypeVar

from markupsafe import Markup
from tqdm import tqdm

from miles_bridge.app.child import attach_to_parent
from miles_bridge.app.evaluate_calls import FOUR, Calls
from miles_bridge.app.offline import trade
from miles_bridge.engine.feed import Notice
from miles_bridge.engine.settings import Settings
from miles_bridge.errors import MilesError
from miles_bridge.music.keys import key_events
from miles_bridge.music.take import Take, Tempo

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


class Trial(NamedTuple):
    calls: Calls
    settings: Settings


class Played(NamedTuple):
    take: Take
    faults: list[str]


class Passage(NamedTuple):
    take: Take
    names: tuple[str, str] = ("Call", "Answer")


class Engraved(NamedTuple):
    musicxml: bytes
    picture: Markup


def play(trial: Trial) -> Played:
    calls, notices = trial.calls, list[Notice]()
    chart = calls.chart
    # One chorus of this goes on through silent calls, and ends on a turn of the player's: no answer is an ending.
    exact = replace(chart, bars=chart.changes(0, calls.bar_count + FOUR).bars, melody=())
    settings = replace(trial.settings, solo=calls.reference, choruses=1)
    take = trade(exact, settings, key_events(calls.notes), [Tempo(0.0, calls.tempo_bpm)], notify=notices.append)
    return Played(take, [notice.text for notice in notices if notice.topic == "partner"])


def engrave(passage: Passage) -> Engraved:
    from miles_bridge.analysis.engraving import engraved
    from miles_bridge.analysis.notation import passages_musicxml

    musicxml = passages_musicxml(passage.take.chart.title, [("", passage.take)], passage.names)
    return Engraved(musicxml, engraved(musicxml))


class Pool:
    def __init__(self, executor: Executor | None) -> None:
        self._executor = executor

    def map(
        self, label: str, work: Callable[[_Job], _Result], jobs: Sequence[_Job], together: int = 1
    ) -> list[_Result]:
        """Results in order, with a progress bar on a terminal. So many jobs go `together` to one process."""
        results = self._executor.map(work, jobs, chunksize=together) if self._executor else map(work, jobs)
        return list(tqdm(results, desc=label, total=len(jobs), unit="take", disable=None))


@contextmanager
def pool_of(processes: int) -> Iterator[Pool]:
    if processes == 1:
        yield Pool(None)
        return
    executor = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), attach_to_parent)
    try:
        yield Pool(executor)
    except BrokenProcessPool:
        raise MilesError("a worker process was killed, perhaps for lack of memory; try fewer --jobs") from None
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.kill()
        raise
    finally:
        executor.shutdown(cancel_futures=True)
