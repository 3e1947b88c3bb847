"""`miles analyze`, `evaluate` and `study`, on usual input and on ten times that.

python -m benchmarks.analysis [analyze] [evaluate] [study]
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

from miles_bridge.app.offline import trade
from miles_bridge.evaluation.calls import riff_calls
from miles_bridge.formats.charts import load_chart
from miles_bridge.formats.files import write_whole
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.take import Take, Tempo
from miles_bridge.protocol.settings import Settings
from miles_bridge.study.creation import create_study
from miles_bridge.study.folder import Study
from miles_bridge.study.records import SelfRating, Thoughts, ratings_path, write_record
from miles_bridge.takes.file import take_bytes
from tests.study.studies import answers_file
from tests.support import MILES

TUNES = ("blues", "rhythm-changes", "bossa", "minor-blues", "ornithology")


@cache
def played(tune: str) -> Take:
    """64 bars, with the band."""
    chart = load_chart(tune)
    calls = riff_calls(chart, seed=1, count=8)
    return trade(chart, Settings(), key_events(calls.notes), [Tempo(0.0, calls.tempo_bpm)], band=True)


def timed(label: str, *words: object, runs: int = 3) -> None:
    times_s = []
    for _ in range(runs):
        cpu_s, wall_s = sum(os.times()[2:4]), time.perf_counter()
        subprocess.run([MILES, *map(str, words)], check=True, capture_output=True)
        times_s.append((sum(os.times()[2:4]) - cpu_s, time.perf_counter() - wall_s))
    print("{:40} {:6.1f} s of CPU, {:6.1f} s in all".format(label, *sorted(times_s)[runs // 2]), flush=True)


def analyze() -> None:
    for count in (1, 10, 100):
        for number in range(count):
            take = replace(played(TUNES[number % len(TUNES)]), started=f"{1926 + number}-05-26T20:00:00+00:00")
            write_whole(Path(f"{count}/{number}.mid"), take_bytes(take))
        for options in ([], ["--json"], ["--html"], ["--musicxml", f"scores-{count}"]):
            timed(" ".join(["analyze", str(count), *options[:1]]), "analyze", count, *options)


def evaluate() -> None:
    """With the corpus that MILES_HOME holds."""
    for partners in (["sideman"], []):
        for fours in (48, 480):
            timed(f"evaluate {''.join(partners) or 'all'}, {fours}", "evaluate", *partners, "--fours", fours, runs=1)


def finished_study(participants: int) -> Study:
    """The first experiment."""
    config = create_study(Path(f"study-{participants}")).root / "study.toml"
    text = config.read_text(encoding="utf-8").replace("participants = 5", f"participants = {participants}")
    write_whole(config, text.encode())
    study = Study(config)
    takes = {tune: take_bytes(played(tune)) for tune in study.design.tunes}
    for participant in study.participants:
        study.record_consent(participant)
        for sitting in study.sittings(participant):
            for slot in sitting.slots:
                write_whole(path := study.slot_folder(slot) / "take.mid", takes[slot.tune])
                scores = tuple(1 + slot.seed // 5**question % 5 for question in range(4))
                write_record(ratings_path(path), SelfRating(scores=scores))
            write_record(study.thoughts_path(sitting), Thoughts(text=""))
    return study


def study() -> None:
    for participants in (5, 50):
        done = finished_study(participants)
        sent = [answers_file(done, expert, Path(f"{expert}.json")) for expert in done.experts]
        for action, *more in (["plan"], ["charts"], ["status"], ["page"], ["import", *sent], ["report"]):
            timed(f"study {action}, {participants}", "study", action, done.root, *more)
        timed(f"study report --html, {participants}", "study", "report", done.root, "--html", done.root / "r.html")
        timed(f"study withdraw, {participants}", "study", "withdraw", done.root, "P1", "--yes", runs=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for command in (analyze, evaluate, study):
            if command.__name__ in sys.argv[1:] or not sys.argv[1:]:
                command()
