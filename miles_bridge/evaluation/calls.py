"""The playing that partners are given to answer in an evaluation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path
from random import Random

from miles_bridge.corpus.sources import read_solo
from miles_bridge.corpus.store import TAKE_SOURCE
from miles_bridge.errors import MilesError
from miles_bridge.evaluation.limits import Distortion
from miles_bridge.music.chart import Changes, Chart
from miles_bridge.music.grid import feel_over
from miles_bridge.music.line import LANDING_BEATS
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.phrase import Phrase, Solo
from miles_bridge.music.riff import riff
from miles_bridge.music.swing import offbeat_at, swung
from miles_bridge.takes.file import MILES_TRACK, PLAYER_TRACK, is_take

FOUR = 4
CALLS_IN_A_TAKE = 4
TAKE_BARS = 2 * FOUR * CALLS_IN_A_TAKE
MAX_PHRASE_BARS = 128
USUAL_BPM = 140.0
_YARDSTICK_FOURS = 1500
_EARLY_BEATS = 0.1


@dataclass(frozen=True)
class Calls:
    """The player's side of one take, and for a recorded solo what its soloist played in between."""

    chart: Chart
    notes: tuple[Note, ...]
    tempo_bpm: float
    caption: str
    bar_count: int = TAKE_BARS
    solo: Solo | None = None
    reference: str | None = None
    """The solo to learn from, which is never the one that the calls are cut from."""


def four_of(solo: Solo, first_bar: int) -> Phrase:
    """A note just before a barline is the next bar's downbeat, played early."""
    whole = solo.phrase
    start, end = (whole.changes.barlines_beats[bar] for bar in (first_bar, first_bar + FOUR))
    notes = [note for note in whole.notes if start <= note.onset_beats + _EARLY_BEATS < end]
    bars = whole.changes.bars[first_bar : first_bar + FOUR + 2]
    return replace(whole, notes=shifted(notes, -start), changes=Changes(bars[:FOUR], bars[FOUR:]))


def baseline_fours(solos: Sequence[Solo], chance: Random) -> list[Phrase]:
    places = [(solo, bar) for solo in solos for bar in range(0, len(solo.phrase.changes.bars) - FOUR + 1, FOUR)]
    return [four_of(*place) for place in chance.sample(places, min(len(places), _YARDSTICK_FOURS))]


def _can_trade(solo: Solo) -> bool:
    bars = solo.phrase.changes.bars[:TAKE_BARS]
    has_chords = all(change.chord.root is not None for bar in bars[1:] for change in bar.chords)
    return len(bars) == TAKE_BARS and has_chords and not solo.name.startswith(f"{TAKE_SOURCE}/")


def calls_from_solos(solos: Sequence[Solo], takes: int, chance: Random) -> list[Calls]:
    """The odd fours of solos drawn at random, or nothing if too few will do.

    Tunes with a second solo come first, since partners can then learn that one and not be handed the answers.
    """
    usable = [solo for solo in solos if _can_trade(solo)]
    if len(usable) < max(takes, 2):
        return []
    chance.shuffle(usable)
    siblings = {s.name: [other for other in solos if other.title == s.title and other is not s] for s in usable}
    usable.sort(key=lambda solo: not siblings[solo.name])
    drawn = []
    for solo in usable[:takes]:
        phrase = solo.phrase
        chart = Chart(solo.title, phrase.changes.bars[: TAKE_BARS + FOUR], solo.key, phrase.tempo_bpm, phrase.feel)
        fours = (shifted(four_of(solo, bar).notes, chart.beat_of(bar)) for bar in range(0, TAKE_BARS, 2 * FOUR))
        reference = chance.choice(siblings[solo.name] or [other for other in usable if other is not solo])
        caption = ", ".join(filter(None, (solo.title, solo.performer and f"call by {solo.performer}")))
        notes = tuple(note for four in fours for note in four)
        drawn.append(Calls(chart, notes, phrase.tempo_bpm, caption, solo=solo, reference=reference.name))
    return drawn


def riff_calls(chart: Chart, seed: int, distort: Distortion | None = None, count: int = CALLS_IN_A_TAKE) -> Calls:
    """Rule-made calls. One seed gives the same ones, however they are then distorted."""
    tempo_bpm, notes = chart.tempo_bpm or USUAL_BPM, list[Note]()
    for bar in range(0, 2 * FOUR * count, 2 * FOUR):
        changes, chance = chart.changes(bar, FOUR), Random(f"{seed} {bar}")
        feel = feel_over(changes, chart.feel)
        call = Phrase(riff(changes, chance.getrandbits(32), tempo_bpm, feel), changes, tempo_bpm, feel)
        notes += shifted(distort(call, chance) if distort else call.notes, chart.beat_of(bar))
    return Calls(chart, tuple(sorted(notes)), tempo_bpm, chart.title, 2 * FOUR * count)


def calls_from_rules(charts: Sequence[Chart], takes: int, chance: Random) -> list[Calls]:
    return [riff_calls(chart, chance.getrandbits(32)) for chart, _ in zip(cycle(charts), range(takes))]


def read_phrase(path: Path, chart: Chart, tracks: Sequence[str]) -> Calls:
    """A user's phrase from bar 1 of the chart, to the end of the bar in which its last note starts."""
    solo = read_solo(path, tracks or ((PLAYER_TRACK, MILES_TRACK) if is_take(path) else ()))
    notes, tempo_bpm, bars = solo.phrase.notes, solo.phrase.tempo_bpm, solo.phrase.changes.bars
    if solo.name.startswith("musicxml/"):
        pickup_beats = bars[0].beats if bars[0].beats < chart.bars[0].beats else 0.0
        notes = swung(shifted(notes, -pickup_beats), offbeat_at(tempo_bpm, chart.feel))
    bar_count = max(chart.bar_at(notes[-1].onset_beats + min(notes[-1].length_beats, LANDING_BEATS) / 2) + 1, 1)
    if bar_count > MAX_PHRASE_BARS:
        raise MilesError(f"{path} is longer than the limit for a seed phrase, {MAX_PHRASE_BARS} bars")
    return Calls(chart, notes, tempo_bpm, path.name, bar_count)


def last_four(phrase: Calls) -> Calls:
    """The end of a phrase as the first call of a take, over the chart turned round to begin there."""
    chart, first_bar = phrase.chart, phrase.bar_count - FOUR
    turned = replace(chart, bars=chart.changes(first_bar, len(chart.bars)).bars, melody=())
    notes = tuple(note for note in shifted(phrase.notes, -chart.beat_of(first_bar)) if note.onset_beats >= -1)
    return replace(phrase, chart=turned, notes=notes, bar_count=2 * FOUR)
