"""Recognising jazz voicings, and how long a song takes: `python -m benchmarks.chords DATA [EVERY]`.

DATA holds `ireal/jazz1460.txt`, of which every 30th chart is voiced unless EVERY says otherwise.
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean, median

from benchmarks.charts import cold
from miles_bridge.formats.charts import load_chart, reading_of
from miles_bridge.formats.ireal.link import songs_in
from miles_bridge.formats.ireal.song import read_song
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.notes import shifted
from miles_bridge.recognition.daw_chart import waiting_chart
from miles_bridge.recognition.tracker import ChordTracker
from tests.recognition.voicings import TEXTURES, marks, spans, voiced, write_song


def main():
    songs = songs_in((Path(sys.argv[1]) / "ireal" / "jazz1460.txt").read_text(encoding="utf-8"))
    charts = [reading_of(read_song(song)).chart for song in songs[:: int(sys.argv[2]) if sys.argv[2:] else 30]]
    charts = [chart for chart in charts if spans(chart) and {bar.meter for bar in chart.bars} in ({(4, 4)}, {(3, 4)})]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "song.mid"
        for texture in TEXTURES:
            right = []
            for chart in charts:
                source = write_song(path, voiced(chart, texture), [(0.0, chart.bars[0].meter)])
                right += marks(chart, load_chart(source))
            print(f"{texture:12}{fmean(right):.3f} of {len(right)} chords in {len(charts)} charts")
        tracks = voiced(load_chart("rhythm-changes"), "melody")
        long = {name: [n for top in range(0, 1024, 128) for n in shifted(part, top)] for name, part in tracks.items()}
        env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        times = cold([write_song(path, long, bpm=204.8)], env)
        print("five minutes, {} notes: {:.2f} s wall, {:.2f} s CPU".format(sum(map(len, long.values())), *times))
    tracker, events, costs = ChordTracker(waiting_chart()), key_events(long["Keys"] + long["Bass"]), []
    for beat in range(512):
        heard, start = [event for event in events if beat - 1 < event.beat <= beat], time.process_time()
        tracker.hear(heard, beat, located=True, jumped=not beat)
        costs.append(1000 * (time.process_time() - start))
    print(f"live, each beat: {median(costs):.1f} ms CPU, {max(costs):.1f} at worst")


if __name__ == "__main__":
    main()
