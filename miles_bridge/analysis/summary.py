"""Measured takes as JSON, as CSV and for the terminal."""

from __future__ import annotations

import json
from collections.abc import Sequence

from miles_bridge.analysis.form_chart import practice_command
from miles_bridge.analysis.form_fit import form_bars, weakest_of
from miles_bridge.analysis.marks import title_of
from miles_bridge.analysis.measures import MEASURES, SIDE_NAMES
from miles_bridge.analysis.pages import figure
from miles_bridge.analysis.remarks import heading, progress, remarks
from miles_bridge.analysis.tables import aligned, csv_text, printable
from miles_bridge.analysis.turns import SIDES, MeasuredTake, in_order
from miles_bridge.music.chords.key import key_name

_PITCH_CLASSES = ("c", "db", "d", "eb", "e", "f", "gb", "g", "ab", "a", "bb", "b")
_LISTED = {"note_count": "Notes", "chord_tone_share": "Chord tones", "timing_ms": "Behind, ms", "swing_ratio": "Swing"}


def _turn_rows(one: MeasuredTake) -> list[dict[str, object]]:
    take = one.take
    return [
        {
            "take": one.name,
            "turn": number,
            "side": turn.turn.side,
            "head": turn.turn.head,
            "cut": turn.turn.cut,
            "bar": take.changes.bar_at(turn.turn.start_beats + 1e-3) + 1,
            "chorus": turn.first_bar.chorus + 1,
            "written_bar": turn.first_bar.written_bar,
            "bars": turn.turn.bar_count,
            "partner": (turn.turn.side == "miles" and (turn.turn.partner or take.partner)) or None,
            "device": turn.turn.device or None,
            **turn.values,
            "tokens": turn.tokens,
            "note_shares": turn.features.note_shares,
            "title": turn.first_bar.title,
            "key": turn.first_bar.key and key_name(turn.first_bar.key),
            "tempo_bpm": round(turn.tempo_bpm, 2),
        }
        for number, turn in enumerate(one.turns, 1)
    ]


def _about(one: MeasuredTake) -> dict[str, object]:
    return {"title": title_of(one.take), "started": one.take.started or None, "tempo_bpm": one.take.tempos[0].bpm}


def _form_rows(one: MeasuredTake) -> list[dict[str, object]]:
    return [
        {"title": bar.first.title, "written_bar": bar.first.written_bar, "fit": bar.fit, "visits": len(bar.played)}
        for bar in form_bars(one.take, one.phrases)
        if bar.played
    ]


def takes_json(takes: Sequence[MeasuredTake]) -> str:
    about = [
        {"take": one.name, **_about(one), "partner": one.partners or None}
        | {"means": one.means, "form_bars": _form_rows(one)}
        for one in takes
    ]
    return json.dumps({"turns": [row for one in takes for row in _turn_rows(one)], "takes": about}) + "\n"


def takes_csv(takes: Sequence[MeasuredTake]) -> str:
    rows = []
    for one in takes:
        for turn, row in zip(one.turns, _turn_rows(one), strict=True):
            del row["note_shares"]
            shares = zip(_PITCH_CLASSES, turn.features.note_shares or [None] * 12, strict=True)
            last = {f"note_share_{name}": share for name, share in shares} | {"key": row.pop("key")}
            rows.append({"take": one.name} | _about(one) | row | last)
    return csv_text(list(rows[0]), ([round(v, 6) if isinstance(v, float) else v for v in r.values()] for r in rows))


def takes_text(takes: Sequence[MeasuredTake]) -> str:
    return "\n".join(_one_take(takes[0]) if len(takes) == 1 else _many_takes(in_order(takes))) + "\n"


def _one_take(one: MeasuredTake) -> list[str]:
    rows: list[Sequence[str]] = [
        ("Over the take", *SIDE_NAMES.values()),
        ("Turns", *(str(len(one.traded(side))) for side in SIDES)),
    ]
    rows += [(m.label, *(figure(one.means[side][m.key], m.digits) for side in SIDES)) for m in MEASURES]
    return [*aligned([(heading(one),)]), "", *remarks(one), *_places(one), "", *aligned(rows)]


def _places(one: MeasuredTake) -> list[str]:
    return [
        printable(line)
        for place in weakest_of(form_bars(one.take, one.phrases))
        for line in ("", f"{place.name}: {place.reason}", f"To practise it: {practice_command(place)}")
    ]


def _many_takes(takes: Sequence[MeasuredTake]) -> list[str]:
    listed = [measure for measure in MEASURES if measure.key in _LISTED]
    rows: list[Sequence[str]] = [("Your playing in", *(_LISTED[measure.key] for measure in listed))]
    rows += [
        (f"{one.name}: {heading(one)}", *(figure(one.means["player"][m.key], m.digits) for m in listed))
        for one in takes
    ]
    half = len(takes) // 2
    trend: list[Sequence[str]] = [("Your mean", f"First {half}", f"Last {half}", "Change")]
    trend += [
        (row.measure.label, *(figure(value, row.measure.digits) for value in (row.earlier, row.later, row.change)))
        for row in progress(takes)
    ]
    return [*aligned(rows), "", *aligned(trend)]
