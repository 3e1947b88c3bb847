"""`miles sheet`, and the chart options that other commands share."""

from __future__ import annotations

import argparse
import io
import json
import sys
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from miles_bridge.errors import MilesError

if TYPE_CHECKING:
    from miles_bridge.formats.charts import Reading
    from miles_bridge.music.chart import Bar, Chart
    from miles_bridge.music.chords.chord import Chord

_BARS_IN_A_ROW = 4


def add_chart_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("chart")
    group.add_argument("--song", metavar="TITLE", help="the song to pick from an iReal Pro playlist")
    group.add_argument("--bars", metavar="A-B", help="loop these written bars instead of the chorus")
    group.add_argument("--transpose", metavar="SEMITONES", type=int, default=0, help="move the chart up or down")
    group.add_argument("--key", metavar="KEY", help="move the chart to this key, such as Bb or Gm")


def chart_from(source: str, args: argparse.Namespace) -> Chart:
    return _reading(source, args).chart


def _reading(source: str, args: argparse.Namespace) -> Reading:
    from miles_bridge.formats.charts import read_chart

    return read_chart(str(source), song=args.song, bars=args.bars, transpose=args.transpose, key=args.key)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sheet", metavar="SHEET", help="a chart file, an iReal Pro link or a bundled tune's name")
    parser.add_argument("--json", action="store_true", help="print the chorus as JSON")
    parser.add_argument("--list", action="store_true", help="print a playlist's titles, one a line")
    add_chart_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from miles_bridge.formats.charts import song_titles

    if args.list:
        if idle := next((name for name in ("song", "bars", "transpose", "key") if getattr(args, name)), None):
            raise MilesError(f"--{idle} has no effect with --list, which prints only titles")
        titles = song_titles(args.sheet)
        text = json.dumps(titles) if args.json else "\n".join(titles)
    elif args.json:
        text = json.dumps(_as_json(_reading(args.sheet, args)))
    else:
        text = _page(_reading(args.sheet, args))
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows pipe's own encoding cannot carry every title.
        sys.stdout.reconfigure(encoding="utf-8")
    print(text)


def _as_json(reading: Reading) -> dict[str, object]:
    from miles_bridge.music.chords.key import key_name

    def short(number: float) -> float:
        return int(number) if number == int(number) else round(number, 6)

    def chord_fields(chord: Chord) -> dict[str, object]:
        return {"symbol": chord.symbol, "root": chord.root, "tones": chord.tones, "bass": chord.bass}

    chart = reading.chart
    bars = [
        {
            "beats": short(bar.beats),
            "chords": [{"beat": short(change.beat), **chord_fields(change.chord)} for change in bar.chords],
            "meter": bar.meter,
            "section": bar.section,
            "written_bar": number,
        }
        for bar, number in zip(chart.bars, chart.written_bars, strict=True)
    ]
    melody = [{"beat": short(n.onset_beats), "beats": short(n.length_beats), "pitch": n.pitch} for n in chart.melody]
    return {
        "title": chart.title,
        "composer": chart.composer,
        "key": chart.key and key_name(chart.key),
        "tempo": chart.tempo_bpm and short(chart.tempo_bpm),
        "feel": chart.feel,
        "style": chart.style,
        "bars": bars,
        "left_out": reading.left_out,
        "guesses": chart.guesses,
        "melody": melody,
    }


def _page(reading: Reading) -> str:
    from miles_bridge.music.chords.key import key_name

    chart = reading.chart
    facts = [
        f"{len(chart.bars)} bar{'s' * (len(chart.bars) > 1)}",
        "{}/{}".format(*chart.bars[0].meter),
        key_name(chart.key) if chart.key else "",
        f"{chart.tempo_bpm:g} bpm" if chart.tempo_bpm else "",
        chart.feel if chart.style == "swing" else f"{chart.style}, {chart.feel}",
    ]
    lines = [chart.title + (f" ({chart.composer})" if chart.composer else ""), ", ".join(filter(None, facts)), ""]
    lines += _grid(chart)
    notes = [f"Written bars as played: {_ranges(chart.written_bars)}"] if "," in _ranges(chart.written_bars) else []
    notes += [f"Not in the loop: {_ranges(reading.left_out)}"] if reading.left_out else []
    notes += ["MILES had to guess:", *(f"  {guess}" for guess in chart.guesses)] if chart.guesses else []
    return "\n".join(lines + [""] * bool(notes) + notes)


def _ranges(numbers: Sequence[int]) -> str:
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _cell(bar: Bar) -> str:
    """Chords that do not share the bar equally get a slash for each further beat, or their beat if off the beat."""
    count = len(bar.chords)
    if all(abs(change.beat - place * bar.beats / count) < 1e-3 for place, change in enumerate(bar.chords)):
        return "  ".join(change.chord.symbol for change in bar.chords)
    if all(beat == int(beat) for beat in (bar.beats, *(change.beat for change in bar.chords))):
        names = {change.beat: change.chord.symbol for change in bar.chords}
        return " ".join(names.get(beat, "/") for beat in range(int(bar.beats)))
    return "  ".join(c.chord.symbol + (f"@{c.beat + 1:.3g}" if c.beat else "") for c in bar.chords)


def _grid(chart: Chart) -> list[str]:
    """Rows of four bars, each led by its rehearsal mark and the written number of its first bar."""
    bars = chart.bars
    rows: list[tuple[str, list[str]]] = []
    for index, (bar, number) in enumerate(zip(bars, chart.written_bars, strict=True)):
        if not rows or bar.section or len(rows[-1][1]) == _BARS_IN_A_ROW:
            rows.append((f"{bar.section[:12]} {number:>3}".lstrip(), []))
        meter = "{}/{} ".format(*bar.meter) if index and bar.meter != bars[index - 1].meter else ""
        rows[-1][1].append(meter + _cell(bar))
    margin = max(len(label) for label, _ in rows)
    widths = [max((len(row[i]) for _, row in rows if i < len(row)), default=0) for i in range(_BARS_IN_A_ROW)]
    return [
        f"{label:>{margin}} | " + " | ".join(f"{cell:{max(w, 8)}}" for cell, w in zip(row, widths, strict=False)) + " |"
        for label, row in rows
    ]
