"""The session's tune and settings, and the tunes that it offers."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from miles_bridge.errors import MilesError
from miles_bridge.formats.charts import bundled_tunes, load_chart, song_titles
from miles_bridge.music.chart import Chart
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.window import TuneEntry, Tunes

RECENT_FILES = 10


@dataclass(frozen=True)
class LoadedTune:
    """Settings, with the chart that they call for."""

    settings: Settings
    chart: Chart
    bars: str | None = None
    transpose: int = 0
    """`bars` and `transpose` come from the command line, and last until another tune is opened."""

    @classmethod
    def of(cls, settings: Settings, bars: str | None = None, transpose: int = 0) -> LoadedTune:
        chart = load_chart(settings.tune, song=settings.song, bars=bars, transpose=transpose, key=settings.key)
        return cls(settings, chart, bars, transpose)

    def changed(self, changes: Mapping[str, object]) -> LoadedTune:
        """This may read a file, or raise MilesError."""
        old, new = self.settings, self.settings.changed(changes)
        if "tune" in changes or new.song != old.song:
            return LoadedTune.of(new)
        if new.key != old.key:
            return LoadedTune.of(new, self.bars)
        return replace(self, settings=new)


def opening(settings: Settings, source: str, song: str | None) -> dict[str, object]:
    """The changes that open a tune in its own key and tempo. A playlist without a song only joins the recent files."""
    changes: dict[str, object] = {}
    if source not in bundled_tunes():
        titles = _titles(source)
        source = str(Path(source).resolve()) if _is_file(source) else source
        changes["recent_files"] = list(dict.fromkeys([source, *settings.recent_files]))[:RECENT_FILES]
        if song is None and len(titles) > 1:
            return changes
    return changes | {"tune": source, "song": song, "key": None, "tempo_bpm": None}


def tunes_for(settings: Settings) -> Tunes:
    entries = [TuneEntry(title, name) for name, title in bundled_tunes().items()]
    for source in settings.recent_files:
        with contextlib.suppress(MilesError, OSError):
            if not source.lower().endswith((".musicxml", ".xml", ".mxl")) and len(titles := _titles(source)) > 1:
                entries += [TuneEntry(title, source, title) for title in titles]
    return Tunes(tuple(entries))


def _is_file(source: str) -> bool:
    return "://" not in source and Path(source).is_file()


def _titles(source: str) -> list[str]:
    return _cached_titles(source, Path(source).stat().st_mtime_ns if _is_file(source) else 0)


@lru_cache(maxsize=RECENT_FILES)
def _cached_titles(source: str, modified_ns: int) -> list[str]:
    return song_titles(source)
