"""A long live take with everything on: python -m benchmarks.soak [MINUTES]

Sideman plays with two hands against a Link peer and a two-handed pianist, with the band, the sound and the window.
One-bar trades at 280 bpm give 1,050 handovers in 30 minutes.
"""

import os
import subprocess
import sys
from time import perf_counter, sleep

import numpy as np
import psutil

from benchmarks.live import PeerTimes, holes, memory_mb, onsets_of, press_times_s, saved_take, stuck_notes, studio
from miles_bridge.music.riff import left_hand, riff
from tests.rig.recorder import Recorder
from tests.rig.running import until
from tests.rig.studio import Keyboard, link_peer, sleep_until, start_transport
from tests.support import chart_of

TEMPO_BPM = 280
_MILES = ["miles", "--midi-api", "jack", "--trade", "1", "--voice", "piano", "--sound", "on"]


def report_lateness(sent_s, due_s):
    if len(sent_s) != len(due_s):
        print(f"{len(sent_s)} notes were sent, but the take has {len(due_s)}")
        return
    errors_ms = 1000 * (sent_s - due_s)
    p50, p99, worst = np.percentile(np.abs(errors_ms), (50, 99, 100))
    print(f"{len(errors_ms)} notes against the peer: p50 {p50:.2f} ms, p99 {p99:.2f} ms, worst {worst:.2f} ms")
    late_s = due_s[np.abs(errors_ms) > 5] - due_s[0]
    print(f"{len(late_s)} were over 5 ms out, the first of them at these seconds:", np.unique(late_s.round(1))[:20])
    print("median error by sixth, ms:", [round(float(np.median(e)), 3) for e in np.array_split(errors_ms, 6)])


def main():
    minutes = float(sys.argv[1]) if sys.argv[1:] else 30
    with studio("benchmarks.soak") as place:
        place.restart_jack_in_real_time()
        peer, log, recorder = link_peer(TEMPO_BPM), place.folder / "sends", Recorder(place)
        command = [sys.executable, "-m", "benchmarks.contenders", *_MILES]
        child = psutil.Popen(command, env={**os.environ, "SEND_LOG": str(log)}, stdout=subprocess.PIPE, text=True)
        next(line for line in child.stdout if "ready" in line)
        changes = chart_of().changes(0, int(minutes * TEMPO_BPM / 4))
        keyboard, notes = Keyboard(), riff(changes, 1, TEMPO_BPM, "swing") + left_hand(changes)
        until(place.sound_is_on, "the sound")
        sleep(3)
        bar_one_s = start_transport(peer)
        peer_times, memory, loads = PeerTimes(peer), [], []
        keyboard.play(notes, bar_one_s, TEMPO_BPM)
        for part in range(1, 7):
            sleep_until(bar_one_s + part * minutes * 10)
            memory.append(memory_mb(child))
            loads.append(round(os.getloadavg()[0], 1))
        peer_times.stop()
        end_s, peer.playing = perf_counter(), False
        take = saved_take(child)
        child.terminate()
        child.wait()
        beats = onsets_of(take.miles_notes, take.left_hand, *take.band_notes.values())
        report_lateness(press_times_s(log), peer_times.of(beats))
        answers = [turn for turn in take.turns if turn.side == "miles"]
        print(f"{len(answers)} handovers; missed deadlines: {[turn.misses for turn in answers if turn.misses]}")
        print("stuck notes:", stuck_notes(log))
        periods = recorder.periods(bar_one_s, end_s)
        late, peak = np.ptp(periods["xruns"]), periods["audio"].max()
        print(f"drop-outs: {holes(periods)} holes and {late} late periods, in sound that peaks at {peak:.2f}")
        print("memory of all processes by sixth, MB, with shared pages counted once and summed:", memory)
        print("load average by sixth:", loads)
        recorder.close()
        keyboard.client.delete()


if __name__ == "__main__":
    main()
