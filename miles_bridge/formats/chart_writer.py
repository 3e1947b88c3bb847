"""Saving a chart, as text or MusicXML."""

from __future__ import annotations

import contextlib
from pathlib import Path

from miles_bridge.errors import MilesError
from miles_bridge.formats.files import write_whole
from miles_bridge.formats.text.writer import chart_text
from miles_bridge.music.chart import Chart, chords_in
from miles_bridge.music.form.chorus import LOOP_ALL


def save_chart(chart: Chart, path: Path, source: str) -> None:
    """The suffix picks the format. `source` is what the chart was opened from, which is never replaced."""
    with contextlib.suppress(OSError, ValueError, RuntimeError):
        if path.samefile(Path(source).expanduser()):
            raise MilesError(f"{path} is the file that this chart came from; save it under another name")
    if not chords_in(chart.bars):
        raise MilesError("the chart has no chords yet, so there is nothing to save")
    feel = chart.style.capitalize() if chart.style != "swing" else ""
    feel = ", ".join(filter(None, [feel, chart.feel])).capitalize()
    if path.suffix.lower() == ".txt":
        data = chart_text(chart, feel, [LOOP_ALL]).encode()
    elif path.suffix.lower() in (".musicxml", ".xml"):
        from miles_bridge.formats.musicxml.writer import chart_musicxml

        data = chart_musicxml(chart, [feel, LOOP_ALL])
    else:
        raise MilesError(f"a chart is saved as .txt or .musicxml, not as {path.name!r}")
    write_whole(path, data)
