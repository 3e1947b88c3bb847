"""Slow work, such as disk and chart loading, kept off the thread that passes on the partner's answers."""

from __future__ import annotations

import contextlib
import socket
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import TypeVar

_Result = TypeVar("_Result")


class Mailbox:
    """Calls for the session's thread to make. Any thread or signal handler may `post`; that wakes its `select`."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._bell, self._ringer = socket.socketpair()
        self._bell.setblocking(False)
        self._ringer.setblocking(False)

    def fileno(self) -> int:
        return self._bell.fileno()

    def post(self, call: Callable[[], object]) -> None:
        self._calls.put(call)
        with contextlib.suppress(BlockingIOError):
            self._ringer.send(b"!")

    def deliver(self) -> None:
        with contextlib.suppress(BlockingIOError):
            self._bell.recv(4096)
        while not self._calls.empty():
            self._calls.get()()


class Worker:
    """One worker thread, which does its jobs in order."""

    def __init__(self, mailbox: Mailbox, failed: Callable[[Exception], None]) -> None:
        self._mailbox, self._failed = mailbox, failed
        self._worker = ThreadPoolExecutor(1)

    def run(self, job: Callable[[], _Result], then: Callable[[_Result], object] | None = None) -> None:
        """`then` gets the result, or `failed` the error, on the session's thread."""

        def report(future: Future[_Result]) -> None:
            error = None if future.cancelled() else future.exception()
            if isinstance(error, Exception):
                self._mailbox.post(lambda: self._failed(error))
            elif then is not None and not future.cancelled():
                self._mailbox.post(lambda: then(future.result()))

        self._worker.submit(job).add_done_callback(report)

    def finish(self) -> None:
        """Wait for the jobs so far."""
        self._worker.submit(lambda: None).result()

    def abandon(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)
