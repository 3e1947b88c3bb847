"""How late notes leave and arrive, beside other schedulers: uv run --group benchmarks python -m benchmarks.timing"""

import argparse
import os
import subprocess
import sys
from collections import defaultdict
from time import perf_counter, sleep

import numpy as np

from benchmarks.contenders import TEMPO_BPM, TURN, onsets
from benchmarks.live import WITHOUT_PRIORITY, PeerTimes, onsets_of, press_times_s, saved_take, studio
from miles_bridge.music.riff import left_hand
from tests.rig.running import until
from tests.rig.studio import Keyboard, Synth, link_peer, start_transport
from tests.support import chart_of, run_of

_CONTENDER = [sys.executable, "-m", "benchmarks.contenders"]
_EVERYTHING = ("--sound", "on", "--voice", "piano")


def contenders(turns):
    def miles(partner, *words):
        return [*_CONTENDER, "miles", "--midi-api", "jack", "--partner", f"benchmarks/contenders.py:{partner}", *words]

    return {
        "floor: bare sleep and spin": [*_CONTENDER, "floor", turns],
        "MILES, idle": [*WITHOUT_PRIORITY, *miles("Sixteenths", "--no-window", "--mute", "bass,drums,comping")],
        "MILES, loaded": [*WITHOUT_PRIORITY, *miles("ThinkingSixteenths", *_EVERYTHING)],
        "MILES, loaded, real-time priority": miles("ThinkingSixteenths", *_EVERYTHING),
        "link.sync(), idle": [*_CONTENDER, "sync", turns],
        "link.sync(), loaded": [*_CONTENDER, "sync", turns, "loaded"],
        "isobar, loaded": [*_CONTENDER, "isobar", turns, "loaded"],
    }


def measure(name, command, peer, turns, log):
    """Each note's lateness in ms at the send, the band's included, and on arrival from MILES Out."""
    log.write_bytes(b"")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        list(map(str, command)), env={**os.environ, "SEND_LOG": str(log)}, text=True, **pipes
    ) as child:
        next(line for line in child.stdout if "ready" in line)
        synth = Synth(prompt=True)
        beats = out_beats = np.array(onsets(turns))
        sleep(3)
        bar_one_s = start_transport(peer)
        peer_times = PeerTimes(peer)
        print(bar_one_s, file=child.stdin, flush=True)
        keyboard = Keyboard() if "MILES" in name else Keyboard(None)
        calls = [note for turn in range(turns) for note in run_of([n.pitch for n in TURN[::2]], start=32 * turn)]
        keyboard.play([*calls, *left_hand(chart_of().changes(0, 8 * turns - 4))], bar_one_s, TEMPO_BPM)
        sleep(bar_one_s + 32 * turns * 60 / TEMPO_BPM + 0.3 - perf_counter())
        peer_times.stop()
        peer.playing = False
        if "MILES" in name:
            take = saved_take(child)
            out_beats = onsets_of(take.miles_notes, take.left_hand)
            beats = onsets_of(take.miles_notes, take.left_hand, *take.band_notes.values())
        child.terminate()
    until(lambda: not peer.num_peers)
    for client in (synth.client, keyboard.client):
        client.delete()
    sent_s, arrived_s = press_times_s(log), np.array([time_s for time_s, _ in synth.presses()])
    if (len(sent_s), len(arrived_s)) != (len(beats), len(out_beats)):
        print(f"{name}: {len(sent_s)} of {len(beats)} sent, {len(arrived_s)} of {len(out_beats)} arrived; left out")
        return None
    due_s = peer_times.of(beats)
    if name.startswith(("floor", "isobar")):
        due_s = bar_one_s + beats * 60 / TEMPO_BPM
    if name.startswith("isobar"):
        # It keeps its own time, so it is judged from its own best note.
        due_s += (sent_s - due_s).min()
    return 1000 * (sent_s - due_s), 1000 * (arrived_s - np.interp(out_beats, beats, due_s))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--turns", type=int, default=3, help="of 64 notes, in each run")
    parser.add_argument("--only", nargs="+", default=[""], help="run only those whose name has one of these")
    args = parser.parse_args()
    with studio("benchmarks.timing") as place:
        peer, runs = link_peer(TEMPO_BPM), defaultdict(list)
        for _ in range(args.rounds):
            for name, command in contenders(args.turns).items():
                wanted = any(part in name for part in args.only)
                if wanted and (run := measure(name, command, peer, args.turns, place.folder / "sends")):
                    runs[name].append([np.abs(errors_ms) for errors_ms in run])
        print("| ms | notes | send p50 | send p99 | p99 by run | send, worst | arrival p50 | arrival p99 |")
        for name, results in runs.items():
            sent, arrived = map(np.concatenate, zip(*results, strict=True))
            by_run = ", ".join(f"{np.percentile(run[0], 99):.2f}" for run in results)
            figures = [
                f"{np.percentile(x, q):.2f}"
                for x, q in ((sent, 50), (sent, 99), (sent, 100), (arrived, 50), (arrived, 99))
            ]
            print("|", " | ".join([name, str(len(sent)), *figures[:2], by_run, *figures[2:]]), "|")


if __name__ == "__main__":
    main()
