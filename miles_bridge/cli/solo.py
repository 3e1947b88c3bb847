"""`miles solo`: whole choruses by MILES, with no call."""

from __future__ import annotations

import argparse
from dataclasses import replace

from miles_bridge.cli.sheet import chart_from
from miles_bridge.cli.take_writing import add_arguments, outputs_from, settings_from, write_takes
from miles_bridge.music.take import Tempo
from miles_bridge.protocol.settings import SOLO

_USUAL_BARS = 32
"""Without --choruses, a solo has as many as make up this many bars."""


def configure(parser: argparse.ArgumentParser) -> None:
    add_arguments(parser, "solo")


def run(args: argparse.Namespace) -> None:
    settings, paths = settings_from(args), outputs_from(args)
    chart = chart_from(args.sheet, args)
    usual = settings.head_choruses + -(-_USUAL_BARS // len(chart.bars)) + settings.head_out_choruses
    settings = replace(settings, trade_bars=SOLO, choruses=settings.choruses or usual)
    tempos = [Tempo(0.0, settings.tempo_for(chart))]
    for path, take in write_takes(paths, chart, settings, (), tempos, args.band, chart.guesses):
        bars = sum(bar.side == "miles" for bar in take.bars)
        print(f"{path}: {bars} bar{'s' * (bars != 1)} by {take.partner}, seed {take.seed}")
