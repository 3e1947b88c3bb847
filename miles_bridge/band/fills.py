"""Fills round the kit, made up stroke by stroke from what drummers played."""

from __future__ import annotations

import math
from random import Random

from miles_bridge.band import kit
from miles_bridge.band.learned import draw, tables
from miles_bridge.band.styles import style_named
from miles_bridge.music.notes import Note
from miles_bridge.music.swing import Feel, offbeat_at

_MOST_STROKES_A_SECOND = 10.5
_SPREAD_MS, _VELOCITY_SPREAD = 7, 0.1


def fill(
    rng: Random,
    style: str,
    length_beats: float,
    tempo_bpm: float,
    feel: Feel,
    energy: float = 0.5,
    compound: bool = False,
) -> list[Note]:
    """Strokes from beat 0, as they are played. `energy`, from 0 to 1, makes them more and louder. A `compound` meter
    is filled in eighths."""
    table = tables()[1]["triplets" if feel == "swing" else style_named(style).drums.fills]
    places = dict(enumerate((0, 1 / 3, 2 / 3) if feel == "swing" else (0, 0.25, 0.5, 0.75)))
    if compound or len(places) * tempo_bpm / 60 > _MOST_STROKES_A_SECOND:
        places = {0: 0, 2: offbeat_at(tempo_bpm, feel)}
    notes: list[Note] = []
    before = ".."
    for beat in range(math.ceil(length_beats)):
        for step, part in places.items():
            if (onset := beat + part) > length_beats - 0.2:
                break
            contexts = (f"{step}{before}", f"{step}{before[1:]}", f"{step}")
            shares = next(table.following[one] for one in contexts if one in table.following)
            if not notes or (before == ".." and step == 0):
                shares = {letter: share for letter, share in shares.items() if letter in "shlf"} or {"s": 1}
            elif before[1] == "k":
                shares = {letter: share for letter, share in shares.items() if letter != "k"} or {"s": 1}
            letter = draw(shares, 2.4 * energy - 0.2, rng)
            before = before[1:] + letter
            if letter != ".":
                _, velocity, late_ms = table.touch.get(f"{letter}{step}") or table.touch.get(letter) or table.touch["s"]
                swell = (0.55 + 0.6 * energy) * (0.9 + 0.2 * onset / length_beats) * rng.gauss(1, _VELOCITY_SPREAD)
                late = min(max(rng.gauss(late_ms, _SPREAD_MS) * tempo_bpm / 60_000, -0.05), 0.05)
                struck = min(max(round(velocity * swell), kit.FAINTEST), 124)
                notes.append(Note(max(onset + late, 0), kit.STROKE_BEATS, kit.LETTERS[letter], struck))
    return notes
