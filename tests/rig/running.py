"""The installed command as a running process."""

import contextlib
import os
import subprocess
import threading
import time

import psutil

from miles_bridge.takes.file import read_take
from miles_bridge.takes.journal import PATTERN
from tests.support import MILES


def until(condition, what="", limit_s=120):
    """Wait for something that another process brings about, and return it."""
    deadline = time.monotonic() + limit_s
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what or condition}"
        time.sleep(0.005)
    return result


class Miles:
    def __init__(self, *words, folder, **env):
        self.folder, self.output = folder, ""
        self.process = subprocess.Popen(
            [MILES, *map(str, words)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env={**os.environ, **env},
            start_new_session=True,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.process.stdout:
            self.output += line
            print("miles>", line, end="")

    def says(self, text, times=1):
        until(lambda: self.output.count(text) >= times or not self._reader.is_alive(), f"{text!r} in the output")
        assert self.output.count(text) >= times, self.output
        return self

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def child(self, role):
        return until(lambda: next((c for c in self.children() if _name(c) == f"miles-{role}"), None), role)

    def end(self, signal=None):
        """Wait for it and all its children to exit, after the signal if one is given, and return its status."""
        if signal is not None:
            os.kill(self.process.pid, signal)
        status = self.process.wait(60)
        until(lambda: not self._reader.is_alive(), "the child processes to exit")
        assert "Traceback" not in self.output
        return status

    def has_journalled(self, count=1):
        """Wait until that many of MILES's own notes, not the band's, are safe on disk."""

        def own_notes():
            lines = b"".join(path.read_bytes() for path in self.folder.glob(PATTERN)).splitlines()
            return sum(line.startswith(b'["Sounded"') and b'"miles"' in line for line in lines)

        until(lambda: own_notes() >= count, "MILES's notes in the journal")

    def takes(self):
        return [read_take(path) for path in sorted(self.folder.glob("*.mid"))]

    def kill(self):
        with contextlib.suppress(psutil.Error):
            for process in [*self.children(), self.process]:
                process.kill()


def _name(process):
    with contextlib.suppress(psutil.Error):
        return process.name()
