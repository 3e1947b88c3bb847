"""The built-in sound of the running command, through JACK at 128 frames: python -m benchmarks.sound [--long]

A recorder listens to the playback port's monitor, which runs one period behind, as a sound card's buffer does.
"""

import argparse
import random
import signal
import sys
from statistics import median
from time import perf_counter, sleep

import numpy as np
import psutil

from benchmarks.contenders import TEMPO_BPM
from benchmarks.live import WITHOUT_PRIORITY, cpu_percent, holes, memory_mb, studio
from benchmarks.timing import measure
from miles_bridge.music.exchange import Answer
from miles_bridge.music.notes import Note
from tests.rig.recorder import RATE, Recorder
from tests.rig.running import until
from tests.rig.studio import Keyboard, link_peer

_FRAMES = 128
_TAP_BPM = 173
"""No whole number of periods a beat."""


class Taps:
    def __init__(self, stage):
        pass

    def answer(self, request):
        return Answer(tuple(Note(beat, 0.1, 84, 110) for beat in range(round(request.changes.length_beats))))


def row(name, figure, target):
    print(f"| {name} | {figure} | {target} |", flush=True)


def keys(place, recorder, count):
    """Each key is struck into silence, at a random moment."""
    piano, chance, delays_ms = Keyboard(None, "Digital Piano"), random.Random(1), []
    bridge = place.miles(window=True)
    until(place.sound_is_on, "the sound")
    sleep(3)
    cpu = cpu_percent(psutil.Process(bridge.process.pid), 5)
    row("CPU of all processes while waiting, keyboard open", f"{sum(cpu.values()):.1f}% {cpu}", "1%")
    for _ in range(count):
        until(lambda: recorder.peak(perf_counter() - 0.03) < 0.001, "silence")
        sleep(chance.random() * 0.012)
        struck_s = perf_counter()
        piano.send((0x90, 84, 110))
        sleep(0.06)
        until(lambda since_s=struck_s: recorder.peak(since_s) > 0.003, "the key")
        piano.send((0x80, 84, 0))
        periods = recorder.periods(struck_s)
        period, sample = divmod(np.argmax(abs(periods["audio"].ravel()) > 0.003), _FRAMES)
        delays_ms.append(1000 * (periods["time_s"][period] + sample / RATE - struck_s))
    middle, high = np.percentile(delays_ms, [50, 95])
    row(f"Key to sound, p95 of {count}", f"{high:.1f} ms (median {middle:.1f}, first {delays_ms[0]:.1f})", "12 ms")
    bridge.end(signal.SIGINT)
    piano.client.delete()


def onsets(place, recorder, count):
    """One note on every beat, against the best straight line: a sound card's clock is never quite the computer's."""
    words = ["--sync", "internal", "--trade", "solo", "--count-in", 0, "--mute", "bass,drums,comping"]
    bridge = place.miles(*words, "--tempo", _TAP_BPM, "--partner", "benchmarks/sound.py:Taps")
    since_s = perf_counter()
    until(lambda: recorder.peak(since_s) > 0.003, "the first note")
    sleep(0.5)
    since_s = perf_counter()
    sleep(count * 60 / _TAP_BPM)
    periods = recorder.periods(since_s)
    bridge.end(signal.SIGINT)
    level = abs(periods["audio"].ravel())
    loud = (level > level.max() / 3).nonzero()[0]
    first = loud[1:][np.diff(loud) > RATE // 10]
    times_s = (periods["frame"][first // _FRAMES].astype(float) + first % _FRAMES) / RATE
    beats = np.round((times_s - times_s[0]) * _TAP_BPM / 60)
    errors_ms = 1000 * abs(times_s - np.polyval(np.polyfit(beats, times_s, 1), beats))
    middle, high = np.percentile(errors_ms, [50, 99])
    row(f"Onset error, p99 of {len(first)}", f"{high:.2f} ms (median {middle:.2f})", "1 ms")


def full_band(place, recorder, seconds):
    """A drop-out is a late period that JACK reports, or a hole of exact silence that cuts into sound."""
    words = ["--midi-api", "jack", "--takes", place.folder / "takes", "--tempo", 180]
    bridge, since_s = place.command("demo", *words).says("ready"), perf_counter()
    until(lambda: recorder.peak(since_s) > 0.003, "the band")
    sleep(2)
    since_s = perf_counter()
    sleep(seconds)
    pss, rss = memory_mb(psutil.Process(bridge.process.pid))
    periods = recorder.periods(since_s)
    bridge.end(signal.SIGINT)
    late = np.ptp(periods["xruns"])
    row(f"Drop-outs in {seconds} s of full band, window open", f"{holes(periods)} holes, {late} late periods", "0")
    row("Memory of all processes", f"{pss} MB with shared pages counted once ({rss} MB summed)", "450 MB")


def start_to_ready(place, runs):
    times_s = {"auto": [], "off": []}
    for _ in range(runs):
        for sound, runs_s in times_s.items():
            started_s = perf_counter()
            bridge = place.miles("--sound", sound)
            runs_s.append(perf_counter() - started_s)
            bridge.end(signal.SIGINT)
    row("Start to ready", f"{median(times_s['auto']):.2f} s", f"{median(times_s['off']):.2f} s without sound")


def lateness(place, turns):
    peer, figures = link_peer(TEMPO_BPM), []
    miles = [*WITHOUT_PRIORITY, sys.executable, "-m", "benchmarks.contenders", "miles", "--midi-api", "jack"]
    for sound in ("on", "off"):
        command = [*miles, "--partner", "benchmarks/contenders.py:ThinkingSixteenths", "--sound", sound]
        run = measure("MILES", command, peer, turns, place.folder / "sends")
        figures.append(f"{np.percentile(abs(run[0]), 99):.2f} ms" if run else "notes were lost")
    row("Lateness of MIDI, p99", figures[0], f"{figures[1]} without sound")
    peer.enabled = False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--long", action="store_true", help="ten minutes of full band, and ten times the notes")
    parser.add_argument("--only", nargs="+", choices=("keys", "onsets", "band", "ready", "lateness"))
    args = parser.parse_args()
    scale = 10 if args.long else 1
    with studio("benchmarks.sound") as place:
        place.frames = _FRAMES
        place.restart_jack_in_real_time()
        recorder = Recorder(place)
        measures = {
            "keys": lambda: keys(place, recorder, 20 * scale),
            "onsets": lambda: onsets(place, recorder, 24 * scale),
            "band": lambda: full_band(place, recorder, 600 if args.long else 10),
            "ready": lambda: start_to_ready(place, 7 if args.long else 2),
            "lateness": lambda: lateness(place, 5 if args.long else 1),
        }
        for name in args.only or measures:
            measures[name]()


if __name__ == "__main__":
    main()
