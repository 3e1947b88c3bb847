"""What the benchmarks of the running command share."""

import contextlib
import os
import sys
import tempfile
from pathlib import Path
from time import perf_counter, sleep

import numpy as np

from benchmarks.contenders import SENT
from miles_bridge.music.midi_events import is_press, is_release
from miles_bridge.takes.file import read_take
from tests.rig.isolation import inside, run_isolated
from tests.rig.studio import Studio, in_background
from tests.ui.desktop import x_server

WITHOUT_PRIORITY = ["prlimit", "--rtprio=0", "setpriv", "--bounding-set=-sys_nice", "--inh-caps=-sys_nice"]
"""As an ordinary user, who may not ask for real-time scheduling."""
_HOLE_SAMPLES = 64


@contextlib.contextmanager
def studio(module):
    """JACK at 256 frames, an X server and an empty home, after moving the benchmark into a network namespace."""
    if not inside():
        sys.exit(run_isolated([sys.executable, "-m", module, *sys.argv[1:]]).returncode)
    with tempfile.TemporaryDirectory() as folder, x_server() as display, Studio(Path(folder)) as running:
        os.environ.update(display, MILES_HOME=folder, OPENBLAS_NUM_THREADS="1")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        yield running
    sys.stdout.flush()
    os._exit(0)


class PeerTimes:
    """When a Link peer's beats fell, by `perf_counter`."""

    def __init__(self, link):
        self._link, self._samples, self._running = link, [], True
        in_background(self._watch)

    def _watch(self):
        while self._running:
            before, beat, after = perf_counter(), self._link.beat, perf_counter()
            if after - before < 20e-6:
                self._samples.append((beat, (before + after) / 2))
            sleep(0.25)

    def stop(self):
        """Call while the peer still plays."""
        self._running = False

    def of(self, beats):
        """Beats beyond the last look at the peer follow from its tempo."""
        beat, time_s = self._samples[-1]
        return np.interp(beats, *zip(*self._samples, (beat + 64, time_s + 64 * 60 / self._link.tempo), strict=True))


def press_times_s(log):
    return np.array([time_s for time_s, message in SENT.iter_unpack(log.read_bytes()) if is_press(message)])


def stuck_notes(log):
    """Presses that got no release before the end, or before the same key's next press."""
    down, stuck = set(), 0
    for _, message in SENT.iter_unpack(log.read_bytes()):
        key = (message[0] & 15, message[1])
        if is_press(message):
            stuck += key in down
            down.add(key)
        elif is_release(message):
            down.discard(key)
    return stuck + len(down)


def saved_take(child):
    return read_take(Path(next(line for line in child.stdout if "Saved" in line)[6:].strip()))


def onsets_of(*parts):
    return np.sort([note.onset_beats for part in parts for note in part])


def holes(periods):
    """Stretches of exact silence that cut into sound."""
    blocks = abs(periods["audio"].reshape(-1, _HOLE_SAMPLES)).max(axis=1)
    return int(((blocks[1:] == 0) & (blocks[:-1] > 0.001)).sum())


def memory_mb(process):
    """Of the process and its children: with shared pages counted once, and with resident sizes summed."""
    memory = [one.memory_full_info() for one in (process, *process.children(recursive=True))]
    return tuple(round(sum(getattr(one, kind) for one in memory) / 1e6) for kind in ("pss", "rss"))


def cpu_percent(process, seconds):
    """Of a core, by process, from the scheduler's own count: ticks are too coarse for a waiting program."""

    def used_ns(one):
        return sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{one.pid}/task").glob("*/schedstat"))

    before_ns = {one: used_ns(one) for one in (process, *process.children(recursive=True))}
    sleep(seconds)
    return {one.name(): round((used_ns(one) - ns) / 1e7 / seconds, 2) for one, ns in before_ns.items()}
