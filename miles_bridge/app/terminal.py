"""What the terminal shows: messages and, without a window, one live status line."""

from __future__ import annotations

import contextlib
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable
from queue import Full, Queue
from typing import TextIO

from miles_bridge.analysis.tables import printable
from miles_bridge.music.bars import changes_of
from miles_bridge.protocol.events import Position, Status
from miles_bridge.takes.countdown import bar_at, beat_at, countdown_at, turn_at
from miles_bridge.takes.recording import Recording

SOURCES = {
    "internal": "own clock",
    "link": "Link",
    "midi-clock": "MIDI clock",
    "link+position": "Link and song position",
}


class Terminal:
    """Writes from a thread of its own, since a paused terminal or an unread pipe blocks whoever writes."""

    def __init__(self) -> None:
        self._queue: Queue[tuple[TextIO, str] | None] = Queue(10_000)
        self._writer = threading.Thread(target=self._write, daemon=True)
        self._writer.start()
        self._live, self._line = sys.stdout.isatty(), ""

    def say(self, text: str, warning: bool = False) -> None:
        self._redraw("")
        self._put(sys.stderr if warning else sys.stdout, printable(text) + "\n")

    def status(self, text: str, brief: str) -> None:
        """Redraw the status line. A pipe or a file gets a line only when `brief` changes."""
        if self._live:
            self._redraw(printable(text)[: shutil.get_terminal_size().columns - 1])
        elif brief != self._line:
            self._line = brief
            self.say(brief)

    def on_enter(self, pressed: Callable[[], None]) -> bool:
        """Call back, from another thread, whenever Enter is pressed. False if there is no keyboard to read."""
        if sys.stdin is None or not sys.stdin.isatty():
            return False
        if sys.platform != "win32":
            try:
                if os.tcgetpgrp(sys.stdin.fileno()) != os.getpgrp():
                    return False
            except OSError:
                return False

        def read() -> None:
            with contextlib.suppress(OSError):
                while os.read(sys.stdin.fileno(), 1024):
                    pressed()

        threading.Thread(target=read, daemon=True).start()
        return True

    def close(self) -> None:
        self._redraw("")
        with contextlib.suppress(Full):
            self._queue.put_nowait(None)
        self._writer.join(0.5)

    def _redraw(self, text: str) -> None:
        if self._live and text != self._line:
            self._put(sys.stdout, f"\r{text:{len(self._line)}}\r{text}")
            self._line = text

    def _put(self, stream: TextIO, text: str) -> None:
        with contextlib.suppress(Full):
            self._queue.put_nowait((stream, text))

    def _write(self) -> None:
        while entry := self._queue.get():
            stream, text = entry
            # The stream's own lock would hold up the exit, and a Windows console reads `os.write` in its code page.
            with contextlib.suppress(OSError, ValueError), open(stream.fileno(), "wb", closefd=False) as file:
                file.write(text.encode(stream.encoding or "utf-8", "replace"))


def status_lines(status: Status, recording: Recording | None, position: Position | None) -> tuple[str, str]:
    """The live line, and a briefer one that changes only with the turn or the source."""
    source = SOURCES[status.source] + (f", {status.peers} peer{'s' * (status.peers > 1)}" if status.peers else "")
    clock = f"{status.tempo_bpm:.0f} bpm, {'replay' if status.state == 'replaying' else source}"
    if recording is None or position is None or not recording.turns:
        return f"waiting | {clock}", f"waiting ({source})"
    beat = beat_at(position, time.perf_counter())
    countdown, turn, bar = countdown_at(recording, beat), turn_at(recording, beat), bar_at(recording, beat)
    if turn is None:
        return f"count-in {countdown.beats_left} | {clock}", f"count-in ({source})"
    if bar is None or (opening := bar_at(recording, turn.start_beats)) is None:
        return f"the end | {clock}", f"the end ({source})"
    who, chord = countdown.headline, changes_of([bar]).chord_at(beat - bar.start_beats).symbol
    line = f"{who:5} {countdown.beats_left:2} beats left | {bar.place:16} | {chord:8} | {clock}"
    return line, f"{who} from bar {opening.written_bar} ({source})"
