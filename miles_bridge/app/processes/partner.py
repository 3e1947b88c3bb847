"""The partner's process, and the parent's handle on it."""

from __future__ import annotations

import select
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module

from miles_bridge.app.partner_runner import KEPT_LESSONS, Job, Lesson, PartnerRunner, Prepared, Question, Result
from miles_bridge.app.processes.channel import Channel
from miles_bridge.app.processes.child import Child
from miles_bridge.app.processes.first import start_partner
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.partner import Prepare, Reply, Warm

ANSWER_LIMIT_S = 3.0
PREPARE_LIMIT_S = 60.0
"""A partner that takes longer counts as hung."""


def main(channel: Channel) -> None:
    def tell(result: Result) -> None:
        channel.send(result)
        channel.drain()

    # The time before the first job is idle. Every built-in partner needs numpy, which is most of this.
    import_module("miles_bridge.partners.sideman")
    runner = PartnerRunner(tell)
    try:
        while True:
            for job in channel.receive(wait_s=None):
                runner.do(job)
    except EOFError:
        return


class PartnerProcess:
    """Hands the process one job at a time, and replaces it if it dies or hangs.

    Every `Question` gets a `Reply` and every `Prepare` a `Prepared`, unless a later `Prepare` makes it pointless.
    """

    def __init__(self, tell: Callable[[Result], None], started: Child | None = None) -> None:
        self._tell = tell
        self._child = started or start_partner()
        self._jobs: deque[Job] = deque()
        self._history: list[Prepare | Lesson] = []
        """What a fresh process needs to carry on with this take."""
        self._running: Job | None = None
        self._limit_s = 0.0

    @property
    def channel(self) -> Channel:
        return self._child.channel

    @property
    def busy(self) -> bool:
        return self._running is not None

    def do(self, job: Job) -> None:
        if isinstance(job, Prepare):
            self._jobs.clear()
        self._jobs.append(job)
        self._start_next()

    def poll(self) -> None:
        """Pass on the results that have come, and check on the process."""
        try:
            results = self.channel.receive()
        except EOFError:
            self._replace("stopped")
            return
        for result in results:
            if not isinstance(result, Notice):
                self._running = None
            self._tell(result)
        if self._running is not None and time.monotonic() > self._limit_s:
            self._replace("hung")
        self._start_next()

    def wait(self) -> None:
        """Block until every job is done."""
        while self.busy:
            select.select([self.channel], [self.channel] if self.channel.backlog_bytes else [], [], 0.1)
            self.poll()

    def end(self) -> None:
        self._child.end()

    def _start_next(self) -> None:
        while self._jobs and self._running is None:
            job = self._jobs.popleft()
            self.channel.send(job)
            if isinstance(job, Prepare):
                self._history = [job]
            if isinstance(job, Lesson):
                self._history.append(job)
                del self._history[1:-KEPT_LESSONS]
            else:
                limit_s = ANSWER_LIMIT_S if isinstance(job, Question) else PREPARE_LIMIT_S
                self._running, self._limit_s = job, time.monotonic() + limit_s

    def _replace(self, how: str) -> None:
        self._child.end()
        self._child = start_partner()
        lost, self._running = self._running, None
        if isinstance(lost, Prepare | Warm):
            # Building it again now could fail without end, so that waits for its next question.
            self._history = [replace(job, partner="") if isinstance(job, Prepare) else job for job in self._history]
            self._tell(Prepared(f"the partner {lost.partner} {how} while starting"))
        else:
            self._tell(Notice("partner", f"The partner's process {how} and was restarted; a fallback covers any gap."))
        if isinstance(lost, Question):
            self._tell(Reply(lost.ticket, None))
        if not any(isinstance(job, Prepare) for job in self._jobs):
            self._jobs.extendleft(reversed(self._history))
        self._start_next()
