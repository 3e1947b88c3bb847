"""Time opening charts: `python benchmarks/charts.py DATA`, where DATA holds `leadsheets/` and `ireal/`."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from miles_bridge.formats.charts import bundled_tunes, load_chart

RUNS = 5


def cold(words, env):
    """Median wall and CPU seconds of a fresh `miles sheet`, after one run that may write bytecode."""
    times = []
    for _ in range(RUNS + 1):
        start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(
            [sys.executable, "-m", "miles_bridge", "sheet", *words], env=env, check=True, capture_output=True
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append((time.perf_counter() - start, sum(after[:2]) - sum(before[:2])))
    return [median(column) for column in zip(*times[1:], strict=True)]


def main():
    data = Path(sys.argv[1])
    playlist = data / "ireal" / "jazz1460.txt"
    by_size = sorted((data / "leadsheets").glob("*/*xml"), key=lambda path: path.stat().st_size)
    cases = {
        "bundled tune": ["blues"],
        "32-bar MusicXML with a melody": [data / "leadsheets" / "bebopnet" / "just_friends.xml"],
        "largest MusicXML": [by_size[-1]],
        "list 1,460 titles": [playlist, "--list"],
        "one song of 1,460": [playlist, "--song", "Cherokee"],
    }
    with tempfile.TemporaryDirectory() as cache:
        env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
        for name, words in cases.items():
            print("{:32}{:5.2f} s wall {:5.2f} s CPU".format(name, *cold(words, env)))
    load_chart("blues")
    switches = []
    for name in bundled_tunes():
        start = time.process_time()
        load_chart(name)
        switches.append(time.process_time() - start)
    print(f"{'switch to a bundled tune':32}{max(switches) * 1000:5.1f} ms CPU at worst")


if __name__ == "__main__":
    main()
