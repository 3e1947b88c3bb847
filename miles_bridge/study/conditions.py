"""Making sure that every take of a tune, and with a partner, is played under the same conditions."""

from __future__ import annotations

from itertools import pairwise
from pathlib import Path

from miles_bridge.analysis.turns import mean_tempo
from miles_bridge.errors import MilesError
from miles_bridge.formats.charts import load_chart
from miles_bridge.formats.files import write_whole
from miles_bridge.music.chart import Chart
from miles_bridge.music.take import Take
from miles_bridge.protocol.settings import Settings
from miles_bridge.study.config import Tune
from miles_bridge.study.folder import Study
from miles_bridge.study.plan import Slot
from miles_bridge.takes.file import read_take

_TEMPO_TOLERANCE = 0.005
"""A tempo that is read from MIDI clock is an estimate."""


def chart_of(study: Study, tune: Tune) -> tuple[Chart, Settings]:
    """The tune as it would be played now. A sheet that does not open is an error."""
    settings = Settings().changed(study.conditions(tune))
    return load_chart(settings.tune, song=settings.song, key=settings.key), settings


def same_tempo(bpm: float, wanted_bpm: float) -> bool:
    return abs(bpm / wanted_bpm - 1) <= _TEMPO_TOLERANCE


def _music(chart: Chart, settings: Settings) -> dict[str, object]:
    """What reaches the player and the partner. The title, the melody and the layout do not."""
    return {
        "the number of bars": len(chart.bars),
        "the key": chart.key,
        "the tempo": settings.tempo_for(chart),
        "the feel": settings.feel or chart.feel,
        "the style": settings.band_style or chart.style,
    } | {f"bar {number} of the chorus": (bar.meter, bar.chords) for number, bar in enumerate(chart.bars, 1)}


def _edit(before: Chart, after: Chart, settings: Settings) -> str | None:
    old, new = _music(before, settings), _music(after, settings)
    return next((name for name in old if old[name] != new.get(name)), None)


def _partner_copy(study: Study, partner: str) -> tuple[Path, Path] | None:
    """A partner's own file, and the place for the study's copy of it."""
    file = Path(study.partner(partner).rpartition(":")[0])
    if file.suffix != ".py" or partner not in study.design.partners:
        return None
    return file, study.root / "partner-copies" / f"{study.design.partners.index(partner) + 1}-{file.name}"


def check_unedited(study: Study) -> None:
    """Refuse a sheet or a partner's file that differs from when its latest counted take was played."""
    takes = sorted(study.all_played(), key=lambda played: played.path.name)
    slots = [(played.slot, played.path) for played in takes if played.slot]
    for index, path in {study.design.tunes.index(slot.tune): path for slot, path in slots}.items():
        chart, settings = chart_of(study, study.design.tunes[index])
        if edit := _edit(read_take(path, band=False).chart, chart, settings):
            raise MilesError(
                f"{settings.tune[:200]}: {edit} has changed since the take {path} was played on it: "
                "undo that edit, or make a new study"
            )
    for file, copy in filter(None, (_partner_copy(study, name) for name in {slot.partner for slot, _ in slots})):
        if copy.exists() and file.read_bytes().splitlines() != copy.read_bytes().splitlines():
            raise MilesError(
                f"{file} has changed since takes were played with it: put back {copy}, or make a new study"
            )


def keep_partner(study: Study, partner: str) -> None:
    """Copy the partner's file before a take, for `check_unedited` to compare it with."""
    if files := _partner_copy(study, partner):
        write_whole(files[1], files[0].read_bytes())


def departure(study: Study, slot: Slot, take: Take) -> str | None:
    """A sentence on how the take departs from its conditions, if it does. Stopping early is no departure."""
    chart, settings = chart_of(study, slot.tune)
    wanted_bpm = settings.tempo_for(chart)
    if edit := _edit(take.chart, chart, settings):
        return f"It was not played on the study's chart: {edit} differs."
    for bar in take.bars:
        written = chart.bar(bar.song_bar)
        if (bar.key, bar.bar.meter, bar.bar.chords) != (chart.key, written.meter, written.chords):
            return f"It left the study's chart in {bar.place}."
    for turn in take.turns:
        bpm = mean_tempo(take, turn)
        if not same_tempo(bpm, wanted_bpm):
            return f"It ran at {bpm:.4g} bpm, and the study plays this tune at {wanted_bpm:g}."
    skips = (after.song_bar != turn.song_bar + turn.bar_count for turn, after in pairwise(take.turns))
    if any(turn.song_bar for turn in take.turns[:1]) or any(skips):
        return "It did not run straight through from bar 1."
    return None
