"""A long live take against a Link peer, with the window and sideman: python -m benchmarks.soak [MINUTES]

It reports phase against the peer, drift, missed deadlines and memory. One-bar trades at 280 bpm give 1,050 handovers
in 30 minutes.
"""

import os
import subprocess
import sys
from pathlib import Path
from time import perf_counter, sleep

import numpy as np
import psutil

from benchmarks.live import WITHOUT_PRIORITY, PeerTimes, studio
from miles_bridge.music.riff import riff
from miles_bridge.takes.file import read_take
from tests.rig.studio import Keyboard, link_peer, start_transport
from tests.support import chart_of

TEMPO_BPM = 280


def memory_mb(process):
    return round(sum(p.memory_info().rss for p in (process, *process.children(recursive=True))) / 2**20, 1)


def main():
    minutes = float(sys.argv[1]) if sys.argv[1:] else 30
    with studio("benchmarks.soak") as place:
        peer, log = link_peer(TEMPO_BPM), place.folder / "sends"
        command = [*WITHOUT_PRIORITY, sys.executable, "-m", "benchmarks.contenders", "miles", "--trade", "1"]
        child = psutil.Popen(command, env={**os.environ, "SEND_LOG": str(log)}, stdout=subprocess.PIPE, text=True)
        next(line for line in child.stdout if "ready" in line)
        keyboard = Keyboard()
        sleep(5)
        bar_one_s = start_transport(peer)
        peer_times = PeerTimes(peer)
        keyboard.play(
            riff(chart_of().changes(0, int(minutes * TEMPO_BPM / 4)), 1, TEMPO_BPM, "swing"), bar_one_s, TEMPO_BPM
        )
        memory = []
        for part in range(1, 7):
            sleep(max(bar_one_s + part * minutes * 10 - perf_counter(), 0))
            memory.append(memory_mb(child))
        peer.playing = False
        take = read_take(Path(next(line for line in child.stdout if "Saved" in line)[6:].strip()))
        child.terminate()
        errors_ms = 1000 * (np.fromfile(log) - peer_times.of([note.onset_beats for note in take.miles_notes]))
        p50, p99, worst = np.percentile(np.abs(errors_ms), (50, 99, 100))
        print(f"{len(errors_ms)} notes against the peer: p50 {p50:.2f} ms, p99 {p99:.2f} ms, worst {worst:.2f} ms")
        print(
            "median error by sixth of the take, ms:",
            [round(float(np.median(e)), 3) for e in np.array_split(errors_ms, 6)],
        )
        answers = [turn for turn in take.turns if turn.side == "miles"]
        print(f"{len(answers)} handovers; missed deadlines: {[turn.misses for turn in answers if turn.misses]}")
        print("resident memory of all processes by sixth, MB:", memory)


if __name__ == "__main__":
    main()
