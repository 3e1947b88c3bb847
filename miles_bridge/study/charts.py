"""The tunes' chord charts on a page that prints, to send to participants ahead."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from miles_bridge.analysis.pages import render
from miles_bridge.music.chart import Chart
from miles_bridge.music.chords.grammar import pretty
from miles_bridge.music.chords.key import key_name
from miles_bridge.protocol.settings import WHOLE_CHORUS, Settings
from miles_bridge.study.conditions import chart_of
from miles_bridge.study.folder import Study
from miles_bridge.study.plan import Slot


def charts_of(study: Study) -> list[tuple[Chart, Settings]]:
    """Each tune as it will be played, the warm-up first."""
    return [chart_of(study, tune) for tune in study.design.all_tunes]


def titles_of(study: Study) -> Callable[[Slot], str]:
    """Gives the title of a slot's tune."""
    titles = [chart.title for chart, _ in charts_of(study)]
    return lambda slot: titles[study.design.all_tunes.index(slot.tune)]


def _sheet(chart: Chart, settings: Settings, warm_up: bool) -> dict[str, Any]:
    trade = "whole choruses" if settings.trade_bars == WHOLE_CHORUS else f"{settings.trade_bars} bars each"
    facts = [
        *([key_name(chart.key)] if chart.key else []),
        ", ".join(dict.fromkeys((settings.band_style or chart.style, settings.feel or chart.feel))),
        f"{settings.tempo_for(chart):g} bpm",
        f"{settings.choruses} chorus{'es' * (settings.choruses != 1)}",
        f"{trade}, {'you' if settings.first == 'player' else 'MILES'} first",
    ]
    bars = [
        {
            "section": bar.section,
            "meter": bar.meter if index == 0 or bar.meter != chart.bars[index - 1].meter else None,
            "chords": [
                (pretty(change.chord), end - change.beat)
                for change, end in zip(bar.chords, [*(c.beat for c in bar.chords[1:]), bar.beats], strict=True)
            ],
        }
        for index, bar in enumerate(chart.bars)
    ]
    return {"title": chart.title, "composer": chart.composer, "warm_up": warm_up, "facts": facts, "bars": bars}


def charts_html(study: Study) -> str:
    """It names neither the study nor its partners, and tells nothing of anyone's order."""
    has_warm_up = study.design.warm_up_tune is not None
    sheets = [_sheet(*tune, warm_up=has_warm_up and index == 0) for index, tune in enumerate(charts_of(study))]
    return render("charts.html", "miles_bridge.study", sheets=sheets)
