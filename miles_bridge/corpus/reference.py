"""Choosing the solos that the thesis's partners learn from before the player has played."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from random import Random

from miles_bridge.corpus.reference_fit import Fit, fit_to_chart
from miles_bridge.corpus.store import TAKE_SOURCE, Corpus, Entry
from miles_bridge.errors import MilesError
from miles_bridge.folders import corpus_folder
from miles_bridge.formats.chart_titles import folded_title
from miles_bridge.music.chart import Chart
from miles_bridge.music.exchange import Controls, Reference, Request, Stage
from miles_bridge.music.grid import feel_over
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.phrase import Phrase, Solo
from miles_bridge.music.transpose import shortest_way, transposed
from miles_bridge.partners.registry import DEFAULT_PARTNER, load_partner

OTHER_SOLOS = 4
_SAME_TUNE_AGREEMENT = 0.5
"""A solo whose chords agree less than this with the chart's is on another tune of the same name."""
_MOST_TRIED = 24
_IMPROVISED_BARS = 64
_USUAL_BPM = 140.0


def find_reference(chart: Chart, seed: int, solo: str | None = None, artist: str | None = None) -> Reference:
    """The solo asked for, or one by the artist asked for, or the corpus's on this tune, or else an improvised one.

    `solo` is a name or title in the corpus, or a file. The same arguments and corpus give the same result.
    """
    corpus = Corpus(corpus_folder())
    entries = corpus.entries()
    Random(seed).shuffle(entries)
    entries.sort(key=lambda entry: entry.source == TAKE_SOURCE)
    pool = _by_artist(entries, artist) if artist else entries
    chosen = _asked_for(corpus, entries, pool, solo, chart) if solo else _on_tune(corpus, pool, chart)
    if artist and not chosen:
        fitted = (_fitted(corpus.solo(entry.name), chart) for entry in pool[:_MOST_TRIED])
        chosen = max(fitted, key=lambda pair: pair[1].agreement)

    if chosen:
        played, fit = chosen
        phrase, source = fit.phrase, f"Learning from {_described(played)}{_moved(fit.semitones)}"
        performer = _words(played.performer)
        same = pool if artist else [entry for entry in pool if performer and _words(entry.performer) == performer]
        pool = [entry for entry in same or pool if entry.name != played.name]
    else:
        phrase = _improvised(chart, seed)
        source = f"Learning from a solo that {DEFAULT_PARTNER} improvised, as the corpus has none on this tune"
    others = [corpus.solo(entry.name) for entry in pool[:OTHER_SOLOS]]
    if others:
        performers = ", ".join(dict.fromkeys(other.performer for other in others if other.performer))
        source += f", and from {len(others)} more{f' by {performers}' if performers else ''}"
    return Reference(phrase, tuple(_in_key(other, chart) for other in others), f"{source}.")


def _title_key(title: str) -> str:
    """Without a remark such as "(alternate take)"."""
    return folded_title(re.sub(r"\([^()]*\)", "", title)) or folded_title(title)


def _words(name: str) -> set[str]:
    return {folded_title(word) for word in name.split()}


def _by_artist(entries: Sequence[Entry], artist: str) -> list[Entry]:
    """The solos of the one performer who has this name, or this part of a name."""
    asked = _words(artist)
    found = [entry for entry in entries if _words(entry.performer) == asked]
    found = found or [entry for entry in entries if asked <= _words(entry.performer)]
    if not asked or not found:
        advice = "'miles corpus list' shows who is there" if entries else "it is empty; see 'miles corpus download'"
        raise MilesError(f"the corpus has no solo by '{artist}': {advice}")
    performers = sorted({frozenset(_words(entry.performer)): entry.performer for entry in found}.values())
    if len(performers) > 1:
        raise MilesError(f"artist '{artist}' could be {' or '.join(performers)}")
    return found


def _fitted(solo: Solo, chart: Chart) -> tuple[Solo, Fit]:
    return solo, fit_to_chart(solo.phrase, chart)


def _on_tune(corpus: Corpus, pool: Sequence[Entry], chart: Chart) -> tuple[Solo, Fit] | None:
    title = _title_key(chart.title)
    for entry in [entry for entry in pool if title and _title_key(entry.title) == title][:_MOST_TRIED]:
        solo, fit = _fitted(corpus.solo(entry.name), chart)
        if fit.agreement >= _SAME_TUNE_AGREEMENT or not fit.by_chords:
            return solo, fit
    return None


def _asked_for(
    corpus: Corpus, entries: Sequence[Entry], pool: Sequence[Entry], name: str, chart: Chart
) -> tuple[Solo, Fit]:
    if any(entry.name == name for entry in entries):
        return _fitted(corpus.solo(name), chart)
    if (path := Path(name).expanduser()).is_file():
        from miles_bridge.corpus.sources import read_solo

        return _fitted(read_solo(path), chart)
    for entry in pool:
        if _title_key(entry.title) == _title_key(name):
            return _fitted(corpus.solo(entry.name), chart)
    among = "in the corpus" if pool is entries else f"among {pool[0].performer}'s solos"
    raise MilesError(f"solo '{name}' is neither a file nor a name or title {among}; see 'miles corpus list'")


def _described(solo: Solo) -> str:
    whose = f"{solo.performer}'s" if solo.performer else "the"
    return f"{whose} solo on {solo.title} ({solo.name})"


def _moved(semitones: int) -> str:
    size = abs(semitones)
    return f", moved {'up' if semitones > 0 else 'down'} {size} semitone{'s' * (size > 1)}" if size else ""


def _in_key(solo: Solo, chart: Chart) -> Phrase:
    """The solo under the chart's key signature, since tokens know nothing of keys; as it is if either is unknown."""
    if not solo.key or not chart.key:
        return solo.phrase
    wanted, own = (key.tonic + 3 * key.minor for key in (chart.key, solo.key))
    semitones = shortest_way(wanted - own)
    moved = transposed(Chart(solo.title, solo.phrase.changes.bars, solo.key, melody=solo.phrase.notes), semitones)
    return replace(solo.phrase, notes=moved.melody, changes=moved.chorus)


@lru_cache(maxsize=8)
def _improvised(chart: Chart, seed: int) -> Phrase:
    """Whole choruses in which the default partner answers itself, four bars at a time."""
    random, tempo_bpm = Random(seed), chart.tempo_bpm or _USUAL_BPM
    call = Phrase((), chart.changes(-4, 4), tempo_bpm, chart.feel)
    soloist = load_partner(DEFAULT_PARTNER)(Stage(chart, lambda: Reference(Phrase((), chart.chorus))))
    bar_count = -(-_IMPROVISED_BARS // len(chart.bars)) * len(chart.bars)
    notes: list[Note] = []
    for bar in range(0, bar_count, 4):
        changes = chart.changes(bar, min(4, bar_count - bar))
        feel = feel_over(changes, chart.feel)
        request = Request(call, changes, random.getrandbits(32), tempo_bpm, feel, bar, Controls(response=0.3))
        call = Phrase(soloist.answer(request).notes, changes, tempo_bpm, feel)
        notes += shifted(call.notes, chart.beat_of(bar))
    return Phrase(tuple(notes), chart.changes(0, bar_count), tempo_bpm, feel_over(chart.chorus, chart.feel))
