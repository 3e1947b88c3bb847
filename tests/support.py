"""Small builders that tests share."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from miles_bridge.music.chart import Bar, Change, Chart
from miles_bridge.music.chords.grammar import parse_chord
from miles_bridge.music.notes import Note

MILES = shutil.which("miles", path=Path(sys.executable).parent)
BLUES = "F7 | Bb7 | F7 | Cm7 F7 | Bb7 | Bdim7 | F7 | Am7 D7 | Gm7 | C7 | F7 D7 | Gm7 C7"


def chart_of(text=BLUES, meter=(4, 4), **fields):
    """A chart from bars such as "Dm7 G7 | Cmaj7", whose chords share each bar equally."""
    beats = meter[0] * 4 / meter[1]
    bars = [bar.split() for bar in text.split("|")]
    changes = [tuple(Change(i * beats / len(bar), parse_chord(s)) for i, s in enumerate(bar)) for bar in bars]
    return Chart(**{"title": "Test", **fields}, bars=tuple(Bar(chords, meter) for chords in changes))


def run_of(pitches, start=0.0, step=0.5, velocity=80):
    """Evenly spaced notes."""
    return tuple(Note(start + i * step, step * 0.9, pitch, velocity) for i, pitch in enumerate(pitches))


def miles(*words, **env):
    """Run the installed command to its end. Never for one that joins Link: see tests/rig."""
    return subprocess.run(
        [MILES, *map(str, words)], capture_output=True, encoding="utf-8", timeout=240, env={**os.environ, **env}
    )


def needs(*programs):
    """Skip the test unless these system programs are installed."""
    missing = [program for program in programs if not shutil.which(program)]
    if missing:
        pytest.skip(f"not installed: {', '.join(missing)}")


def plug_in(name):
    """The `--partner` value for a class in tests/rig/partners.py."""
    return f"{Path(__file__).parent / 'rig' / 'partners.py'}:{name}"
