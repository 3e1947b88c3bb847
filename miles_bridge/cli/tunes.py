"""`miles tunes`"""

from __future__ import annotations

import argparse

from miles_bridge.formats.charts import bundled_tunes
from miles_bridge.recognition.daw_chart import DAW_TUNE


def configure(parser: argparse.ArgumentParser) -> None:
    """There is nothing to choose."""


def run(args: argparse.Namespace) -> None:
    tunes = bundled_tunes() | {DAW_TUNE: "The chords that your DAW sends to MILES Chords"}
    width = max(map(len, tunes), default=0)
    for name, title in tunes.items():
        print(f"{name:{width}}  {title}")
