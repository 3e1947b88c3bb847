"""How often the report names a bar that a pupil misses, and how often it tells a recorded soloist of one.

python -m benchmarks.form_fit WEIMAR_FOLDER [calibration]

The thresholds were set on the solos of every other performer. The figures are of the rest, or of those.
"""

import random
import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from miles_bridge.analysis.form_fit import form_bars, weakest_of
from miles_bridge.corpus.weimar import read_weimar
from miles_bridge.music.chart import Chart
from tests.analysis.pupils import MISTAKES, is_audible, pupil_notes, solo_take


def chart_of(solo, bar_count):
    bars = solo.phrase.changes.bars[:bar_count]
    return Chart("", tuple(replace(bar, number=i % solo.chorus_bars + 1) for i, bar in enumerate(bars)), solo.key)


def mean_fit(bars):
    return fmean(bar.fit for bar in bars if bar.fit is not None)


def missed(solo, mistake, among_own_notes, rng):
    """The form's bars and the one missed, in two choruses of a pupil or up to three of the soloist."""
    size = solo.chorus_bars
    chart = chart_of(solo, size * (3 if among_own_notes else 2))
    choices = [bar for bar in range(1, size) if is_audible(chart, bar, mistake)]
    if not choices:
        return None
    bar = rng.choice(choices)
    wrong = range(bar, len(chart.bars), size)
    notes = pupil_notes(chart, rng, rng.choice((0.5, 1, 2)), dict.fromkeys(wrong, mistake))
    if among_own_notes:
        notes = [note for note in notes if chart.bar_at(note.onset_beats) in wrong]
        notes += [n for n in solo.phrase.notes if chart.bar_at(n.onset_beats + 0.1) not in wrong]
    return form_bars(solo_take(chart, notes, solo.phrase.tempo_bpm)), bar + 1


def solos_of(folder, calibration):
    solos = [
        solo
        for solo in read_weimar(folder)
        if solo.chorus_bars and solo.key and len(solo.phrase.changes.bars) >= solo.chorus_bars
        if any(chord.root is not None for _, chord in solo.phrase.changes.chord_starts)
    ]
    performers = sorted({solo.performer for solo in solos})[not calibration :: 2]
    return [solo for solo in solos if solo.performer in performers]


def main():
    solos, rng = solos_of(Path(sys.argv[1]), "calibration" in sys.argv), random.Random(1)
    own = [form_bars(solo_take(chart_of(s, None), s.phrase.notes, s.phrase.tempo_bpm)) for s in solos]
    print(f"{len(solos)} solos: {sum(bool(weakest_of(bars)) for bars in own)} are told of a bar")
    some = [solo for solo in solos if len(solo.phrase.changes.bars) >= 2 * solo.chorus_bars][::2]
    keys = [(s, [replace(note, pitch=rng.randint(62, 80)) for note in s.phrase.notes]) for s in some]
    by_chance = fmean(mean_fit(form_bars(solo_take(chart_of(s, None), notes, s.phrase.tempo_bpm))) for s, notes in keys)
    print(f"mean fit {fmean(map(mean_fit, own)):.2f}; with random keys {by_chance:.2f}")
    charts = [chart_of(solo, 2 * solo.chorus_bars) for solo in some]
    right = [form_bars(solo_take(chart, pupil_notes(chart, rng, rng.choice((0.5, 1, 2)), {}))) for chart in charts]
    print(f"{len(right)} pupils without a mistake: {sum(bool(weakest_of(bars)) for bars in right)} are told of a bar")
    for among_own_notes in (False, True):
        for mistake in MISTAKES:
            cases = [case for solo in some if (case := missed(solo, mistake, among_own_notes, rng))]
            told = sum(any(p.first_bar <= bar <= p.last_bar for p in weakest_of(bars)) for bars, bar in cases)
            lowest = sum(
                min((one for one in bars if one.played), key=lambda one: one.fit).first.written_bar == bar
                for bars, bar in cases
            )
            who = "soloist" if among_own_notes else "pupil"
            print(f"{who:8}{mistake:26} told {told:3}, lowest fit {lowest:3}, of {len(cases)}", flush=True)


if __name__ == "__main__":
    main()
