"""Learn the band's drum tables from the training split of the Groove MIDI Dataset: `python -m training.drums FOLDER`.

`band/learned.py` describes the tables. A recording counts by the square root of its length, so that no long one rules.
"""

from __future__ import annotations

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean, median, pstdev, quantiles
from typing import NamedTuple

from miles_bridge.band import kit
from miles_bridge.band.learned import TABLES
from training.grooves import Recording, read_grooves

CREDIT = (
    "Learned from the training split of the Groove MIDI Dataset: Gillick, Roberts, Engel, Eck and Bamman, "
    "'Learning to Groove with Inverse Sequence Transformations' (2019), Google, CC BY 4.0."
)
_MEAN_VELOCITY, _GHOST_BELOW, _MOST_LEAN_MS = 64, 60, 10


class Source(NamedTuple):
    """Which recordings a table is learned from."""

    styles: str
    triplets: bool = False
    beats_per_bar: int = 4
    doubled: bool = False
    rides: bool = False
    """Only bars in which the ride cymbal keeps time."""


_JAZZ = "jazz(/swing|/mediumfast|/fast)?"
GROOVES = {
    "swing": Source(_JAZZ, triplets=True, rides=True),
    "waltz": Source(_JAZZ, triplets=True, beats_per_bar=3, rides=True),
    "shuffle": Source("(blues|rock|neworleans)/shuffle", triplets=True),
    "bossa": Source(".*bossa"),
    "samba": Source(".*samba", doubled=True),
    "afro-cuban": Source("afrocuban(/rhumba)?|.*songo", doubled=True),
    "funk": Source("funk(?!/purdie).*"),
    "rock": Source("rock(?!/shuffle|/halftime).*"),
    "pop": Source("pop.*|soul.*|country"),
}
FILLS = {
    "triplets": Source("jazz.*|.*shuffle|.*bembe|neworleans.*", triplets=True),
    "latin": Source("latin.*|afrocuban.*"),
    "funk": Source("funk.*|soul.*|jazz/funk"),
    "rock": Source("rock.*|pop.*"),
}


class Stroke(NamedTuple):
    beat: int
    step: int
    drum: int
    velocity: float
    """As if the recording's mean were `_MEAN_VELOCITY`."""
    late_ms: float

    @property
    def letter(self) -> str:
        """As in `kit.LETTERS`, with `c` for a cymbal that keeps time, `p` the hi-hat's pedal and `x` the side stick."""
        if self.drum == kit.SNARE:
            return "g" if self.velocity < _GHOST_BELOW else "s"
        others = {kit.PEDAL_HAT: "p", kit.SIDE_STICK: "x"} | dict.fromkeys(kit.TIME_CYMBALS, "c")
        return ({drum: letter for letter, drum in kit.LETTERS.items()} | others).get(self.drum, "")


def chosen(recordings: Iterable[Recording], source: Source, fills: bool) -> list[Recording]:
    return [
        one.doubled() if source.doubled else one
        for one in recordings
        if one.is_fill == fills
        and one.beats_per_bar == source.beats_per_bar
        and re.fullmatch(source.styles, one.style)
        and (one.in_triplets == source.triplets or (source.triplets and not fills))
    ]


def _strokes(recording: Recording, source: Source) -> list[Stroke]:
    """Triplets take a beat's first three steps. Lateness is from the recording's own place against the click and,
    between the beats of swung music, from its own swing."""
    steps = 3 if source.triplets else 2 if source.doubled else 4
    scale, strokes = _MEAN_VELOCITY / fmean(hit.velocity for hit in recording.hits), []
    for hit in recording.hits:
        beat, step = divmod(nearest := round(hit.beat * steps), steps)
        late_ms = (hit.beat - nearest / steps) * 60_000 / recording.tempo_bpm
        strokes.append(Stroke(beat, step * (4 // steps), hit.drum, hit.velocity * scale, late_ms))
    lateness = defaultdict(list)
    for one in strokes:
        lateness[one.step * source.triplets].append(one.late_ms)
    usual = {step: median(values) for step, values in lateness.items()}
    return [one._replace(late_ms=one.late_ms - usual[one.step * source.triplets]) for one in strokes]


def _bars_of_time(recording: Recording, source: Source) -> list[list[Stroke]]:
    """The bars that are not fills or solos."""
    bars = defaultdict(list)
    for one in _strokes(recording, source):
        bar, beat = divmod(one.beat, source.beats_per_bar)
        bars[bar].append(one._replace(beat=beat))
    return [
        bar
        for bar in bars.values()
        if len(bar) >= 4
        and sum(one.drum in kit.TOMS for one in bar) < 2
        and (not source.rides or sum(one.drum == kit.RIDE for one in bar) >= 3)
    ]


def _spelled(strokes: Iterable[Stroke], beat: int, letters: str) -> str:
    """One letter for each step of a beat: the first of `letters` that is struck there."""
    struck = {(one.step, one.letter) for one in strokes if one.beat == beat}
    return "".join(next((letter for letter in letters if (step, letter) in struck), ".") for step in range(4))


def _shares(counts: Mapping[str, Mapping[str, float]], least: float) -> dict[str, dict[str, int]]:
    """In hundredths, without contexts that were seldom seen or outcomes that seldom followed."""
    totals = {context: sum(seen.values()) for context, seen in counts.items()}
    return {
        context: {
            name: share for name, count in sorted(seen.items()) if (share := round(100 * count / totals[context]))
        }
        for context, seen in sorted(counts.items())
        if totals[context] >= least
    }


def _groove(recordings: Sequence[Recording], source: Source) -> dict[str, object]:
    figures: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    touches: dict[str, list[tuple[float, Stroke]]] = defaultdict(list)
    total, velocity_spreads, shared_spreads, own_spreads = 0.0, [], [], []
    for bars in filter(None, (_bars_of_time(one, source) for one in recordings)):
        weight, places, together = len(bars) ** -0.5, defaultdict(list), defaultdict(list)
        total += weight * len(bars)
        for index, bar in enumerate(bars):
            before = ""
            for beat in range(source.beats_per_bar):
                figure = _spelled(bar, beat, "skg")
                for context in sorted({f"{beat}", f"{beat}{before}"}):
                    figures[context][figure] += weight
                before = figure
            for one in bar:
                if one.letter and one.drum not in kit.TOMS:
                    touches[one.letter].append((weight, one))
                    touches[place := f"{one.letter}{one.beat}{one.step}"].append((weight, one))
                    places[place].append(one.velocity)
                    together[index, one.beat].append(one.late_ms)
        if len(bars) >= 8:
            velocity_spreads.append(median(pstdev(v) / fmean(v) for v in places.values() if len(v) >= 4))
            shared_spreads.append(pstdev(map(fmean, together.values())))
            own_spreads.append(fmean(pstdev(late) for late in together.values() if len(late) > 1))
    return {
        "figures": _shares(figures, total / 50),
        "touch": {place: _touch(seen, total) for place, seen in sorted(touches.items()) if len(seen) >= 12},
        "velocity_spread": round(_steady(velocity_spreads), 3),
        "drift_ms": round(_steady(shared_spreads), 1),
        "spread_ms": round(_steady(own_spreads), 1),
    }


def _steady(spreads: Sequence[float]) -> float:
    """The lower quartile: a band's drummer should be among the steadier ones."""
    return quantiles(spreads, n=4, method="inclusive")[0]


def _touch(seen: Sequence[tuple[float, Stroke]], total: float) -> tuple[float, int, int]:
    weights = [weight for weight, _ in seen]
    late_ms = min(max(fmean([one.late_ms for _, one in seen], weights), -_MOST_LEAN_MS), _MOST_LEAN_MS)
    return round(min(sum(weights) / total, 1), 2), round(fmean([o.velocity for _, o in seen], weights)), round(late_ms)


def _fills(recordings: Sequence[Recording], source: Source) -> dict[str, object]:
    following: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    touches = defaultdict(list)
    for recording in recordings:
        strokes, before = _strokes(recording, source), ".."
        for beat in range(strokes[-1].beat + 1):
            figure = _spelled(strokes, beat, "flhsgk")[: 3 if source.triplets else 4]
            for step, letter in enumerate(figure if figure.strip(".") else ""):
                for context in (f"{step}", f"{step}{before[1:]}", f"{step}{before}"):
                    following[context][letter] += 1
                before = before[1:] + letter
        for one in strokes:
            if one.letter in kit.LETTERS:
                touches[one.letter].append((1.0, one))
                touches[f"{one.letter}{one.step}"].append((1.0, one))
    total = sum(len(seen) for place, seen in touches.items() if len(place) == 1)
    touch = {place: _touch(seen, total) for place, seen in sorted(touches.items()) if len(seen) >= 5}
    return {"following": _shares(following, 6), "touch": touch}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.drums", description=__doc__)
    parser.add_argument("folder", type=Path, help="the dataset's folder, which holds info.csv")
    recordings = list(read_grooves(parser.parse_args().folder, "train"))
    grooves, fills = {}, {}
    for name, source in GROOVES.items():
        grooves[name] = _groove(used := chosen(recordings, source, fills=False), source)
        print(f"{name}: {len(used)} recordings")
    for name, source in FILLS.items():
        fills[name] = _fills(used := chosen(recordings, source, fills=True), source)
        print(f"{name}: {len(used)} fills")
    tables = {"credit": CREDIT, "grooves": grooves, "fills": fills}
    TABLES.write_text(json.dumps(tables, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
