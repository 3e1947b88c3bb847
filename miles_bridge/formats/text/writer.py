"""A chart as a typed one."""

from __future__ import annotations

import re
from collections.abc import Sequence

from miles_bridge.music.chart import Bar, Chart
from miles_bridge.music.chords.key import key_name

_BARS_IN_A_ROW = 4
_LONGEST_MARK = 24


def chart_text(chart: Chart, feel: str, words: Sequence[str]) -> str:
    """`words` stand on the first bar. A typed chart has no melody."""
    heading = {
        "Title": chart.title,
        "Composer": chart.composer,
        "Key": chart.key and key_name(chart.key),
        "Tempo": chart.tempo_bpm and f"{chart.tempo_bpm:g}",
        "Meter": "{}/{}".format(*chart.bars[0].meter),
        "Feel": feel,
    }
    rows: list[list[str]] = []
    for index, bar in enumerate(chart.bars):
        if not rows or bar.section or len(rows[-1]) == _BARS_IN_A_ROW:
            rows.append([])
        meter = "{}/{} ".format(*bar.meter) if index and bar.meter != chart.bars[index - 1].meter else ""
        mark = re.sub(r'[][|"“”<>#;]', "", bar.section)[:_LONGEST_MARK].strip()
        quoted = "".join(f'"{text}" ' for text in words if not index)
        rows[-1].append(f"[{mark}] " * bool(mark) + meter + quoted + _chords(bar))
    lines = [*(f"{name}: {value}" for name, value in heading.items() if value), ""]
    return "\n".join([*lines, *(f"| {' | '.join(row)} |" for row in rows), ""])


def _chords(bar: Bar) -> str:
    """One sign a beat, unless the chords halve the bar or need their beats named."""
    names = {change.beat: change.text for change in bar.chords}
    if not all(beat == int(beat) for beat in (bar.beats, *names)):
        return " ".join(name + f"@{round(beat + 1, 6):.8g}" * bool(beat) for beat, name in names.items())
    if list(names) in ([0], [0, bar.beats / 2]):
        return " ".join(names.values())
    return " ".join(names.get(beat, "/") for beat in range(int(bar.beats)))
