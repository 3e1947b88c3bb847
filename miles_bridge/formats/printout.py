"""A chart as `miles sheet` prints it: a page of text, or JSON."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from miles_bridge.formats.charts import Reading
from miles_bridge.music.chart import Bar, Change, Chart
from miles_bridge.music.chords.key import key_name

_BARS_IN_A_ROW = 4


def chart_json(reading: Reading) -> dict[str, object]:
    def short(number: float) -> float:
        return int(number) if number == int(number) else round(number, 6)

    def fields(change: Change) -> dict[str, object]:
        chord = change.chord
        named = {"symbol": chord.symbol, "root": chord.root, "tones": chord.tones, "bass": chord.bass}
        return {"beat": short(change.beat), **named, "doubtful": change.doubtful}

    chart = reading.chart
    bars = [
        {
            "beats": short(bar.beats),
            "chords": list(map(fields, bar.chords)),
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


def chart_page(reading: Reading) -> str:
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
        return "  ".join(change.text for change in bar.chords)
    if all(beat == int(beat) for beat in (bar.beats, *(change.beat for change in bar.chords))):
        names = {change.beat: change.text for change in bar.chords}
        return " ".join(names.get(beat, "/") for beat in range(int(bar.beats)))
    return "  ".join(c.text + (f"@{c.beat + 1:.3g}" if c.beat else "") for c in bar.chords)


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
