"""What the benchmarks of the running command share."""

import contextlib
import os
import sys
import tempfile
from pathlib import Path
from time import perf_counter, sleep

import numpy as np

from tests.rig.isolation import inside, run_isolated
from tests.rig.studio import Studio, in_background
from tests.ui.desktop import x_server

WITHOUT_PRIORITY = ["prlimit", "--rtprio=0", "setpriv", "--bounding-set=-sys_nice", "--inh-caps=-sys_nice"]
"""As an ordinary user, who may not ask for real-time scheduling."""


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

    def of(self, beats):
        sleep(0.6)
        self._running = False
        return np.interp(beats, *zip(*self._samples, strict=True))
