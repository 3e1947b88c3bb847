"""Start-up, CPU and memory of the running command, and each command on small and large input.

python -m benchmarks.commands [ready|alone|with_peer|offline]...
"""

import signal
import subprocess
import sys
from statistics import median
from time import perf_counter, sleep

import psutil

from benchmarks.live import cpu_percent, memory_mb, studio
from miles_bridge.formats.midi import MidiSong, Track, midi_bytes
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.riff import left_hand, riff
from miles_bridge.music.take import Tempo
from tests.rig.studio import Keyboard, link_peer, start_transport
from tests.support import MILES, chart_of

RUNS = 3
SETTLE_S, WATCH_S = 6, 12


def spread(times_s):
    return f"{median(times_s):.2f} s ({min(times_s):.2f} to {max(times_s):.2f})"


def timed(*words):
    times_s = []
    for _ in range(RUNS):
        started_s = perf_counter()
        subprocess.run([MILES, *map(str, words)], check=True, capture_output=True)
        times_s.append(perf_counter() - started_s)
    print(f"miles {' '.join(getattr(word, 'name', str(word)) for word in words)}: {spread(times_s)}")


def playing(bars):
    changes = chart_of().changes(0, bars)
    return riff(changes, 1, 160, "swing") + left_hand(changes)


def use(bridge, state):
    process = psutil.Process(bridge.process.pid)
    cpu, (pss, rss) = cpu_percent(process, WATCH_S), memory_mb(process)
    print(f"{state}: {sum(cpu.values()):.1f}% of a core {cpu}, {rss} MB resident, {pss} MB proportional")


def ready(place):
    for window in (False, True):
        times_s = []
        for _ in range(RUNS + 1):
            started_s = perf_counter()
            bridge = place.miles(window=window)
            times_s.append(perf_counter() - started_s)
            bridge.end(signal.SIGTERM)
        print(f"start to ready, {'with' if window else 'no'} window: {spread(times_s[1:])}")


def alone(place):
    for sound in ("off", "auto"):
        piano, bridge = Keyboard(None, "Digital Piano"), place.miles("--sound", sound, window=True)
        sleep(SETTLE_S)
        use(bridge, f"waiting with a keyboard and no peer, sound {sound}")
        bridge.end(signal.SIGTERM)
        piano.client.delete()


def with_peer(place):
    peer, bridge = link_peer(160), place.miles(window=True)
    sleep(SETTLE_S)
    use(bridge, "waiting with a peer")
    Keyboard().play(playing(32), start_transport(peer), 160)
    sleep(4)
    use(bridge, "playing with the band and no sound")
    bridge.end(signal.SIGTERM)
    peer.enabled = False


def offline(place):
    for words in (["--help"], ["play", "--help"], ["partners"], ["tunes"], ["ports"], ["sheet", "blues"]):
        timed(*words)
    for bars in (96, 960):
        calls, take = place.folder / f"{bars}-bars.mid", place.folder / f"take-{bars}.mid"
        calls.write_bytes(midi_bytes(MidiSong((Track("Keys", key_events(playing(bars))),), (Tempo(0, 160),)), ""))
        timed("answer", "blues", calls, "-o", take)
        timed("answer", "blues", calls, "-o", take, "--voice", "piano", "--band")
        timed("analyze", take)
        timed("solo", "blues", "--choruses", bars // 12, "-o", take)


def main():
    measures = {measure.__name__: measure for measure in (ready, alone, with_peer, offline)}
    with studio("benchmarks.commands") as place:
        for name in sys.argv[1:] or measures:
            measures[name](place)


if __name__ == "__main__":
    main()
