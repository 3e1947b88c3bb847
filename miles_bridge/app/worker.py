"""Slow work, such as disk and chart loading, kept off the thread that passes on the partner's answers."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from miles_bridge.app.loop import Loop

_Result = TypeVar("_Result")


class Worker:
    """One thread, which does its jobs in order. Jobs that must not wait for each other need a worker each."""

    def __init__(self, loop: Loop, failed: Callable[[Exception], None]) -> None:
        self._loop, self._failed = loop, failed
        self._thread = ThreadPoolExecutor(1)

    def run(self, job: Callable[[], _Result], then: Callable[[_Result], object] | None = None) -> None:
        """`then` gets the result, or `failed` the error, on the main thread."""

        def report(future: Future[_Result]) -> None:
            error = None if future.cancelled() else future.exception()
            if isinstance(error, Exception):
                self._loop.call_soon(lambda: self._failed(error))
            elif then is not None and not future.cancelled():
                self._loop.call_soon(lambda: then(future.result()))

        self._thread.submit(job).add_done_callback(report)

    def finish(self) -> None:
        """Wait for the jobs so far, and pass on their results."""
        self._thread.submit(lambda: None).result()
        self._loop.run_calls()

    def cancel(self) -> None:
        """Drop the jobs that have not started, and take no more."""
        self._thread.shutdown(wait=False, cancel_futures=True)
