"""The window's frame times and CPU use under Xvfb, with 32 bars in view: python -m benchmarks.window [--long]"""

import gc
import os
import statistics
import sys
import tempfile
import time

import psutil
from PySide6.QtWidgets import QApplication

from miles_bridge.formats.charts import load_chart
from miles_bridge.ui.theme import apply_theme
from miles_bridge.ui.views.stage import FRAME_MS
from tests.ui.desktop import Demo, x_server
from tests.ui.script import Session

TEMPO_BPM = 160
LONG = "--long" in sys.argv
FRAMES = 1800 if LONG else 900
WATCH_S = 20 if LONG else 10


def time_frames(app: QApplication, session: Session, first_beat: float, name: str) -> None:
    """A frame is taking in the notes that are due, painting, and handing the picture to the X server."""
    wall_ms, cpu_ms = [], []
    for frame in range(FRAMES):
        feed = session.feed_to(first_beat + frame * FRAME_MS / 1000 * TEMPO_BPM / 60)
        wall, cpu = time.perf_counter(), time.thread_time()
        session.tell(*feed)
        app.processEvents()
        wall_ms.append(1000 * (time.perf_counter() - wall))
        cpu_ms.append(1000 * (time.thread_time() - cpu))
        time.sleep(0.004)
    for clock, times in (("wall", wall_ms), ("CPU", cpu_ms)):
        cuts = statistics.quantiles(times, n=100)
        print(f"frame, {name}, {clock}: p50 {cuts[49]:.1f} ms, p95 {cuts[94]:.1f} ms, p99 {cuts[98]:.1f} ms")


def frames() -> None:
    app = QApplication(["benchmark"])
    apply_theme(app)
    session = Session(load_chart("rhythm-changes"))
    session.window.stage.frames.timeout.disconnect()
    session.window.show()
    gc.freeze()
    session.begin(tempo_bpm=TEMPO_BPM)
    session.play_to(48)
    time_frames(app, session, 48, "fresh")
    if LONG:
        session.play_to(60 * TEMPO_BPM + 48)
        recording = session.window.scene.recording
        notes = len(recording.player_notes) + len(recording.sounded["miles"])
        time_frames(app, session, 60 * TEMPO_BPM + 48, f"after an hour ({notes} notes)")
    session.window.close()
    app.shutdown()


def load(env: dict[str, str]) -> None:
    started = time.perf_counter()
    with Demo(env, "rhythm-changes", "--tempo", TEMPO_BPM, "--seed", 1) as demo:
        print(f"window on screen after {time.perf_counter() - started:.2f} s")
        for state in ("playing", "idle"):
            time.sleep(5)
            demo.window.cpu_percent()
            time.sleep(WATCH_S)
            print(f"{state}: {demo.window.cpu_percent():.1f}% of a core, {demo.window.memory_info().rss >> 20} MB")
            demo.xdotool("key", "space")


def disturb(env: dict[str, str]) -> None:
    """The same seed plays the same notes unless a deadline is missed or a late note is dropped."""
    undisturbed = None
    for name, harm in (("left alone", None), ("frozen", psutil.Process.suspend), ("killed", psutil.Process.kill)):
        with Demo(env, "--tempo", TEMPO_BPM, "--seed", 1, "--choruses", 2) as demo:
            if harm:
                time.sleep(5)
                harm(demo.window)
            take = demo.next_take()
        undisturbed = undisturbed or take.miles_notes
        same, misses = take.miles_notes == undisturbed, sum(len(turn.misses) for turn in take.turns)
        print(f"window {name}: {len(take.miles_notes)} notes, the same: {same}, {misses} missed deadlines")


if __name__ == "__main__":
    with x_server() as environment, tempfile.TemporaryDirectory() as home:
        os.environ.update(environment, MILES_HOME=home, OPENBLAS_NUM_THREADS="1")
        frames()
        load(dict(os.environ))
        if LONG:
            disturb(dict(os.environ))
