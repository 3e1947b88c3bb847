"""The report's chart, coloured by fit, with the weakest places."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from markupsafe import Markup

from miles_bridge.analysis.form_fit import FormBar, WeakPlace, weakest_of
from miles_bridge.analysis.pages import render
from miles_bridge.errors import command_line
from miles_bridge.music.chords.grammar import pretty
from miles_bridge.music.take import Take

_SHADES = (0.85, 0.7, 0.55, 0.4)
"""A bar is one shade stronger for each of these that its fit lies under."""


def practice_command(place: WeakPlace) -> str:
    return command_line("miles", place.title, "--bars", f"{place.first_bar}-{place.last_bar}")


def _loop(take: Take, bars: Sequence[FormBar]) -> tuple[float, float]:
    """The beats of these neighbouring bars, the time that the first of them went worst."""
    first = min(bars[0].played, key=lambda visit: visit.fit, default=bars[0].visits[0]).bar
    index = take.changes.bar_at(first.start_beats + 1e-3)
    return first.start_beats, take.bars[index : index + len(bars)][-1].end_beats


def _cell(take: Take, bar: FormBar) -> dict[str, object]:
    fit = bar.fit
    return {
        "fit": fit,
        "shade": "rest" if fit is None else f"shade{sum(fit < limit for limit in _SHADES)}",
        "loop": _loop(take, [bar]),
    }


def _place(take: Take, bars: Sequence[FormBar], place: WeakPlace) -> dict[str, object]:
    numbers = range(place.first_bar, place.last_bar + 1)
    inside = [bar for bar in bars if bar.first.title == place.title and bar.first.written_bar in numbers]
    return {"name": place.name, "reason": place.reason, "command": practice_command(place), "loop": _loop(take, inside)}


def form_chart_html(take: Take, bars: Sequence[FormBar]) -> Markup:
    """Empty if the player played nothing. Its buttons work the picture that follows it."""
    if not any(bar.played for bar in bars):
        return Markup()
    tunes = []
    for title, own in groupby(bars, key=lambda bar: bar.first.title):
        cells: dict[int, dict[str, object]] = {}
        for one in (one for one in reversed(take.bars) if one.title == title and one.song_bar >= 0):
            cells[one.written_bar] = {"number": one.written_bar, "chords": [pretty(c.chord) for c in one.bar.chords]}
        for bar in own:
            cells[bar.first.written_bar] |= _cell(take, bar)
        tunes.append((title, [cells[number] for number in sorted(cells)]))
    places = [_place(take, bars, place) for place in weakest_of(bars)]
    return Markup(render("form_chart.html", tunes=tunes, places=places, shades=range(len(_SHADES) + 1)))
