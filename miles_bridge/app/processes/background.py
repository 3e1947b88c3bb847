"""A process for slow work that must never hold up the music, and the session's handle on it."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from miles_bridge.app.processes.channel import Channel
from miles_bridge.app.processes.child import Child
from miles_bridge.errors import MilesError, reason_for

IDLE_S = 120.0
"""It leaves after this long without work, and gives its memory back."""
_Result = TypeVar("_Result")
_channel: Channel | None = None


@dataclass(frozen=True, slots=True)
class _Progress:
    share: float


@dataclass(frozen=True, slots=True)
class _Outcome:
    result: object = None
    error: str = ""


def report_progress(share: float) -> None:
    """For a job to call."""
    if _channel is not None:
        _channel.send(_Progress(share))


def main(channel: Channel) -> None:
    global _channel
    _channel = channel
    try:
        while True:
            for job in channel.receive(wait_s=None):
                try:
                    channel.send(_Outcome(job()))
                except Exception as error:
                    known = isinstance(error, MilesError | OSError)
                    channel.send(_Outcome(error=reason_for(error) if known else repr(error)))  # type: ignore[arg-type]
                channel.drain()
    except EOFError:
        return


@dataclass(frozen=True, slots=True)
class _Job:
    work: Callable[[], object]
    then: Callable[[Any], object]
    failed: Callable[[MilesError], object]


class BackgroundProcess:
    """Starts with its first job, and does them in order. A job is pickled. Use from the main thread."""

    def __init__(self, limit_s: float, progress: Callable[[float], object] = lambda share: None) -> None:
        """A job that is silent for `limit_s` counts as hung."""
        self._limit_s, self._progress = limit_s, progress
        self._child: Child | None = None
        self._jobs: deque[_Job] = deque()
        self._heard_s = 0.0

    @property
    def channel(self) -> Channel | None:
        return self._child.channel if self._child else None

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def run(
        self, work: Callable[[], _Result], then: Callable[[_Result], object], failed: Callable[[MilesError], object]
    ) -> None:
        self._jobs.append(_Job(work, then, failed))
        if len(self._jobs) == 1:
            self._start_next()

    def poll(self) -> None:
        if self._child is None:
            return
        try:
            messages = self._child.channel.receive()
        except EOFError:
            self._give_up("its process stopped")
            return
        for message in messages:
            self._heard_s = time.monotonic()
            if isinstance(message, _Progress):
                self._progress(message.share)
            else:
                self._finish(message)
        if time.monotonic() - self._heard_s > (self._limit_s if self._jobs else IDLE_S):
            self._give_up(f"it took over {self._limit_s:.0f} seconds")

    def end(self) -> None:
        """Drop every job, even the one under way."""
        self._jobs.clear()
        self._end_child()

    def _start_next(self) -> None:
        if self._jobs:
            self._child = self._child or Child("background", niceness=15)
            self._child.channel.send(self._jobs[0].work)
            self._heard_s = time.monotonic()

    def _finish(self, outcome: _Outcome) -> None:
        job = self._jobs.popleft()
        self._start_next()
        if outcome.error:
            job.failed(MilesError(outcome.error))
        else:
            job.then(outcome.result)

    def _give_up(self, why: str) -> None:
        self._end_child()
        if self._jobs:
            self._finish(_Outcome(error=f"MILES could not do that: {why}"))

    def _end_child(self) -> None:
        if self._child is not None:
            self._child.end()
        self._child = None
