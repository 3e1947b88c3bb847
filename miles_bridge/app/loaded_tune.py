"""The session's tune and settings, and the tunes that it offers."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from miles_bridge.app.chart_edits import corrected, passage_of, retyped, with_correction, written_passage
from miles_bridge.app.tune_memory import FOR_EACH_TUNE, corrections_of, file_of, recalled, remembering
from miles_bridge.errors import MilesError
from miles_bridge.formats.chart_readers import titles_in
from miles_bridge.formats.chart_sources import path_of
from miles_bridge.formats.chart_titles import best_title
from miles_bridge.formats.charts import SUFFIXES, bundled_tunes, is_typed, load_chart
from miles_bridge.music.chart import Chart
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.settings.window import Correction
from miles_bridge.protocol.window import CorrectChord, Loaded, TuneEntry, Tunes
from miles_bridge.recognition.daw_chart import DAW_TUNE, waiting_chart

RECENT_FILES = 10
_LONGEST_RECENT_CHART = 4000


@dataclass(frozen=True)
class LoadedTune:
    """Settings, with the chart that they call for. Any change may read a file, or raise MilesError."""

    settings: Settings
    chart: Chart
    """What is played: `whole`, or a passage of it."""
    whole: Chart
    """`written`, with the user's corrections."""
    written: Chart
    bars: str | None = None
    transpose: int = 0
    """`bars` and `transpose` come from the command line, and last until another tune is opened."""
    passage: range | None = None
    unfit: tuple[int, ...] = ()
    """The written bars that have changed in the source since they were corrected."""
    playlist: str = ""
    """One from the command line, whose song is still to be chosen."""

    @classmethod
    def of(cls, settings: Settings, bars: str | None = None, transpose: int = 0) -> LoadedTune:
        chart = load_chart(
            settings.tune,
            song=settings.song,
            bars=bars,
            transpose=transpose,
            key=settings.key,
            chord_track=settings.chord_track,
        )
        if settings.tune == DAW_TUNE:
            chart = waiting_chart(settings.quantum_beats)
        return cls(settings, chart, chart, chart, bars, transpose)._edited(None)

    @property
    def from_daw(self) -> bool:
        return self.settings.tune == DAW_TUNE

    @property
    def loaded(self) -> Loaded:
        """As the window is told of it."""
        numbers = self.chart.written_bars
        passage = (numbers[0], numbers[-1]) if self.passage or (self.from_daw and self.bars) else None
        return Loaded(self.chart, passage, bool(corrections_of(self.settings)))

    def changed(self, changes: Mapping[str, object]) -> LoadedTune:
        old, new = self.settings, self.settings.changed(changes)
        if "tune" in changes or new.song != old.song:
            return LoadedTune.of(new)
        if set(FOR_EACH_TUNE) & set(changes):
            new = new.changed(remembering(new))
        other_meter = self.from_daw and new.quantum_beats != old.quantum_beats
        if other_meter or (new.key, new.chord_track) != (old.key, old.chord_track):
            return LoadedTune.of(new, self.bars)._edited(self.passage)
        return replace(self, settings=new)

    def looping(self, written: tuple[int, int] | None) -> LoadedTune:
        """With only these written bars, or whole again. The DAW's chords are told that its loop is those bars."""
        if self.from_daw:
            return replace(self, bars=written and "{}-{}".format(*written))
        return self._edited(written and written_passage(self.whole, *written))

    def narrowed(self, first: int, last: int) -> LoadedTune:
        """With only these of the bars that are played now."""
        if self.from_daw:
            return self.looping((first + 1, last + 1))
        return self._edited((self.passage or range(len(self.whole.bars)))[first : last + 1])

    def correcting(self, typed: CorrectChord) -> LoadedTune:
        if self.from_daw:
            raise MilesError("these chords follow the DAW's chord track, so correct them there")
        index = (typed.form_bar + (self.passage.start if self.passage else 0)) % len(self.whole.bars)
        bar = retyped(self.whole.bars[index], typed.beat, typed.text, typed.semitones)
        return self.with_corrections(with_correction(corrections_of(self.settings), self.written, index, bar))

    def with_corrections(self, corrections: list[Correction]) -> LoadedTune:
        settings = self.settings.changed(remembering(self.settings, corrections))
        return replace(self, settings=settings)._edited(self.passage)

    def _edited(self, passage: range | None) -> LoadedTune:
        whole, unfit = corrected(self.written, corrections_of(self.settings))
        if not passage or len(passage) == len(whole.bars) or passage.stop > len(whole.bars):
            passage = None
        chart = passage_of(whole, passage) if passage else whole
        return replace(self, chart=chart, whole=whole, passage=passage, unfit=tuple(unfit))


def listed_as(source: str, song: str | None) -> tuple[str, str | None]:
    """A tune as the window's list names it, since the command line takes loose titles too."""
    if song and (index := best_title(song, titles := songs_of(source))) is not None:
        return source, titles[index]
    if not (source == DAW_TUNE or file_of(source) or is_typed(source)):
        with suppress(MilesError):
            source = path.stem if (path := path_of(source)).is_file() else source
    return source, song


def opening(settings: Settings, source: str, song: str | None) -> dict[str, object]:
    """The changes that open a tune as it was last played. A playlist without a song only joins the recent files."""
    changes: dict[str, object] = {}
    if source != DAW_TUNE and source not in bundled_tunes():
        source = str(file_of(source) or source)
        if len(source) <= _LONGEST_RECENT_CHART or not is_typed(source):
            changes["recent_files"] = list(dict.fromkeys([source, *settings.recent_files]))[:RECENT_FILES]
        if song is None and songs_of(source):
            return changes
    return changes | recalled(settings, source, song)


def tunes_for(settings: Settings, playlist: str = "") -> Tunes:
    entries = [TuneEntry(title, name) for name, title in bundled_tunes().items()]
    entries.append(TuneEntry(waiting_chart().title, DAW_TUNE))
    entries += [TuneEntry(title, source, title) for source in settings.recent_files for title in songs_of(source)]
    return Tunes(tuple(entries), playlist, SUFFIXES)


def songs_of(source: str) -> list[str]:
    """The titles in a playlist. Any other chart has none, and so has one that does not open."""
    try:
        titles = _titles(source, file.stat().st_mtime_ns if (file := file_of(source)) else 0)
    except (MilesError, OSError):
        return []
    return titles if titles[1:] else []


@lru_cache(maxsize=RECENT_FILES)
def _titles(source: str, modified_ns: int) -> list[str]:
    return titles_in(source) or []
