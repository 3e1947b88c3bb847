"""An evaluation: the five views of Sturm and Ben-Tal (2017), applied to partners through the real engine."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from random import Random

from miles_bridge.analysis.marks import title_of
from miles_bridge.analysis.pages import render
from miles_bridge.app.processes.pool import Pool
from miles_bridge.corpus.download import WEIMAR_NOTICE
from miles_bridge.corpus.store import WEIMAR_SOURCE
from miles_bridge.evaluation import calls as sources
from miles_bridge.evaluation.calls import CALLS_IN_A_TAKE, FOUR, TAKE_BARS, Calls
from miles_bridge.evaluation.comparison import Round, row_of
from miles_bridge.evaluation.exchanges import Exchange, exchanges_of
from miles_bridge.evaluation.jobs import Passage, Trial, engrave, play
from miles_bridge.evaluation.limits import LIMIT_TESTS, verdict
from miles_bridge.evaluation.population import Originals, shares_of
from miles_bridge.evaluation.report import Evaluation, Example
from miles_bridge.formats.charts import DEFAULT_TUNE, load_chart
from miles_bridge.formats.midi import MidiSong, Track, midi_bytes
from miles_bridge.music.chart import Chart
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.notes import shifted
from miles_bridge.music.phrase import Solo
from miles_bridge.music.take import Take, Turn
from miles_bridge.protocol.settings import Settings
from miles_bridge.takes.file import take_bytes

SOLOISTS = "the soloists"
BOOK_TITLE = "A book of fours"
_TUNES = (DEFAULT_TUNE, "rhythm-changes", "minor-blues", "bossa")
_MOST_FAULTS = 3
_LEAST_CALL_NOTES = 6


@dataclass(frozen=True)
class EvaluationPlan:
    partners: Sequence[str]
    views: Sequence[str]
    seed: int
    fours: int
    examples: int
    book_fours: int
    """Like `fours` and `examples`, for each partner."""
    temperatures: Sequence[float]
    charts: Sequence[Chart] = ()
    phrase: Calls | None = None
    command: str = ""
    folder: str = ""
    """What the names of the files begin with, as seen from the report."""


def evaluate(plan: EvaluationPlan, solos: Sequence[Solo], pool: Pool) -> tuple[Evaluation, dict[str, bytes]]:
    """What was found, and the files that go with the report. They depend on the plan and the corpus alone."""
    run = _Run(plan, solos, pool)
    for view in plan.views:
        getattr(run, view)()
    return run.found, run.files


class _Run:
    """Has a method for each of `VIEWS`."""

    def __init__(self, plan: EvaluationPlan, solos: Sequence[Solo], pool: Pool) -> None:
        self._plan, self._solos, self._pool = plan, solos, pool
        takes = -(-plan.fours // CALLS_IN_A_TAKE)
        self._chart = plan.charts[0] if plan.charts else load_chart(DEFAULT_TUNE)
        self._calls = [] if plan.charts else sources.calls_from_solos(solos, takes, self._chance("calls"))
        origin = f"every other four of {takes} solos drawn from the corpus"
        if not self._calls:
            charts = plan.charts or [load_chart(tune) for tune in _TUNES[:takes]]
            self._calls = sources.calls_from_rules(charts, takes, self._chance("calls"))
            origin = f"made by rule over {', '.join(chart.title for chart in charts[:takes])}"
        sentence = f"The {takes * CALLS_IN_A_TAKE} calls are {origin}."
        uses_calls = {"population", "reading", "practice"} & set(plan.views)
        credit = WEIMAR_NOTICE * any(solo.name.startswith(f"{WEIMAR_SOURCE}/") for solo in solos)
        self.found = Evaluation(plan.partners, plan.command, sentence if uses_calls else "", len(solos), credit)
        self.files: dict[str, bytes] = {}

    def _chance(self, purpose: str) -> Random:
        return Random(f"{self._plan.seed} {purpose}")

    def _play(self, label: str, trials: Sequence[Trial]) -> dict[str, list[Take]]:
        """Each partner's take of each trial. A trial stays in one process, which prepares its reference solo once."""
        jobs = [Trial(calls, replace(settings, partner=p)) for calls, settings in trials for p in self._plan.partners]
        takes: dict[str, list[Take]] = {partner: [] for partner in self._plan.partners}
        for job, played in zip(jobs, self._pool.map(label, play, jobs, together=len(takes)), strict=True):
            partner = job.settings.partner
            takes[partner].append(played.take)
            if played.faults:
                known = [*self.found.faults.get(partner, []), *played.faults]
                self.found.faults[partner] = list(dict.fromkeys(known))[:_MOST_FAULTS]
        return takes

    @cached_property
    def _exchanges(self) -> dict[str, list[list[Exchange]]]:
        """By partner and take."""
        chance = self._chance("takes")
        trials = [Trial(calls, Settings(seed=chance.getrandbits(32))) for calls in self._calls]
        return {name: list(map(exchanges_of, takes)) for name, takes in self._play("Trading", trials).items()}

    def _draw(self, purpose: str, count: int) -> list[tuple[int, int]]:
        """(take, exchange) pairs, the same for every partner, among the calls that say something."""
        heard = next(iter(self._exchanges.values()))
        places = [(take, index) for take, exchanges in enumerate(heard) for index in range(len(exchanges))]
        places = [
            (take, index) for take, index in places if len(heard[take][index].call.notes) >= _LEAST_CALL_NOTES
        ] or places
        return self._chance(purpose).sample(places, min(count, len(places)))

    def population(self) -> None:
        found, calls = self.found, [[one.call for one in take] for take in next(iter(self._exchanges.values()))]
        corpus = sources.baseline_fours(self._solos, self._chance("yardstick"))
        found.baseline = shares_of(corpus if self._solos else [call for take in calls for call in take])
        rounds = {
            name: [
                Round(heard, [None if one.failed else one.answer for one in take])
                for heard, take in zip(calls, takes, strict=True)
            ]
            for name, takes in self._exchanges.items()
        }
        for heard, source in zip(calls, self._calls, strict=True):
            if solo := source.solo:
                answers = [sources.four_of(solo, bar) for bar in range(FOUR, TAKE_BARS, 2 * FOUR)]
                rounds.setdefault(SOLOISTS, []).append(Round(heard, answers, solo.name))
        originals = Originals(self._solos) if self._solos else None
        found.rows = [row_of(name, played, found.baseline, originals) for name, played in rounds.items()]

    def reading(self) -> None:
        drawn = list(product(self._plan.partners, self._draw("reading", self._plan.examples)))
        exchanges = [self._exchanges[partner][take][index] for partner, (take, index) in drawn]
        passages = [Passage(exchange.excerpt()) for exchange in exchanges]
        engravings = self._pool.map("Engraving", engrave, passages)
        for (partner, (take, _)), one, passage, engraved in zip(drawn, exchanges, passages, engravings, strict=True):
            calls = self._calls[take]
            caption = f"{calls.caption}, from {calls.chart.place(one.turns[0].song_bar)}{_failure(one)}"
            self.found.readings.setdefault(partner, []).append(Example(caption, passage.take, engraved.picture))

    def limits(self) -> None:
        seed = self._plan.seed
        steps = [(test, step) for test in LIMIT_TESTS for step in test.steps]
        distortions = [None, *(test.steps[step] for test, step in steps)]
        trials = [Trial(sources.riff_calls(self._chart, seed, one), Settings(seed=seed)) for one in distortions]
        for partner, takes in self._play("Testing limits", trials).items():
            plain, *distorted = map(exchanges_of, takes)
            self.found.plain_verdicts[partner] = verdict(plain)
            verdicts = self.found.verdicts[partner] = {test.name: {} for test in LIMIT_TESTS}
            extremes = {}
            for (test, step), exchanges in zip(steps, distorted, strict=True):
                verdicts[test.name][step] = verdict(exchanges)
                caption = f"{test.name}: {step}{_failure(exchanges[-1])}"
                extremes[test.name] = Example(caption, exchanges[-1].excerpt())
            self.found.extremes[partner] = list(extremes.values())

    def composition(self) -> None:
        plan, found = self._plan, self.found
        phrase = plan.phrase or replace(sources.riff_calls(self._chart, plan.seed, count=1), bar_count=FOUR)
        given = f"The seed is {phrase.caption}" if plan.phrase else "No --phrase was given, so the seed is made by rule"
        found.seed_phrase = f"{given}, over {phrase.chart.title}."
        call = sources.last_four(phrase)
        wanted = [Settings(seed=plan.seed + i, adventure=heat) for i, heat in enumerate(plan.temperatures)]
        probes = [replace(one, adventure=float(one.adventure < 0.5)) for one in wanted]
        played = self._play("Continuing", [Trial(call, settings) for settings in wanted + probes])
        made = []
        for (partner, takes), stem in zip(played.items(), _stems(played), strict=True):
            kept, probed = takes[: len(wanted)], takes[len(wanted) :]
            heeds = any(a.miles_notes != b.miles_notes for a, b in zip(kept, probed, strict=True))
            found.heeds_temperature[partner] = heeds
            for number, (temperature, take) in enumerate(zip(plan.temperatures, kept, strict=True), 1):
                caption = f"Temperature {temperature:g}" if heeds else f"Draw {number}"
                file = f"{plan.folder}continuations/{stem}-{number}"
                caption += _failure(exchanges_of(take)[0])
                made.append((partner, Example(caption, _continued(phrase, take), file=file)))
        passages = [Passage(example.take, ("Seed", "Continuation")) for _, example in made]
        for (partner, example), engraved in zip(made, self._pool.map("Engraving", engrave, passages), strict=True):
            found.continuations.setdefault(partner, []).append(example._replace(notation=engraved.picture))
            self.files[f"{example.file}.musicxml"] = engraved.musicxml
            self.files[f"{example.file}.mid"] = _one_track(example.take)

    def practice(self) -> None:
        from miles_bridge.analysis.notation import passages_musicxml

        drawn = product(self._plan.partners, self._draw("practice", self._plan.book_fours))
        exchanges = [self._exchanges[partner][take][index] for partner, (take, index) in drawn]
        fours = [exchange.excerpt(blind=True) for exchange in exchanges if not exchange.failed]
        if not fours:
            return
        self._chance("order").shuffle(fours)
        folder = self.found.book_folder = f"{self._plan.folder}book"
        self.found.book_fours = len(fours)
        numbers = [str(number).zfill(max(len(str(len(fours))), 2)) for number in range(1, len(fours) + 1)]
        self.files |= {f"{folder}/four-{n}.mid": take_bytes(take) for n, take in zip(numbers, fours, strict=True)}
        self.files[f"{folder}/book.musicxml"] = passages_musicxml(BOOK_TITLE, list(zip(numbers, fours, strict=True)))
        engravings = self._pool.map("Binding the book", engrave, [Passage(take) for take in fours])
        pages = [(f"four-{n}", engraved.picture) for n, engraved in zip(numbers, engravings, strict=True)]
        page = render("book.html", "miles_bridge.evaluation", title=BOOK_TITLE, fours=pages, credit=self.found.credit)
        self.files[f"{folder}/book.html"] = page.encode()


def _failure(exchange: Exchange) -> str:
    return " (the partner failed, and this is the fallback)" * exchange.failed


def _stems(partners: Iterable[str]) -> list[str]:
    """A different file name for each, though `FILE.py:CLASS` may hold anything."""
    stems = [re.sub(r"[^a-z0-9]+", "-", partner.rpartition(":")[2].lower()).strip("-")[:40] for partner in partners]
    return [stem if stem and stems.count(stem) == 1 else f"{stem}_{n}" for n, stem in enumerate(stems, 1)]


def _continued(phrase: Calls, played: Take) -> Take:
    """The whole seed over its own chart, and then the answer to its last four bars."""
    chart, answer = phrase.chart, played.turns[1]
    end_beats = chart.beat_of(phrase.bar_count)
    seed = [note.spanning(note.onset_beats, min(note.end_beats, end_beats)) for note in phrase.notes]
    turns = (
        Turn("player", 0.0, end_beats, 0, phrase.bar_count, answer.feel),
        Turn("miles", end_beats, answer.length_beats, phrase.bar_count, FOUR, answer.feel, device=answer.device),
    )
    notes, left_hand = (
        shifted(hand, end_beats - answer.start_beats) for hand in (played.miles_notes, played.left_hand)
    )
    return replace(
        played,
        chart=chart,
        turns=turns,
        bars=(),
        player_events=key_events(seed),
        miles_notes=notes,
        left_hand=left_hand,
    )


def _one_track(take: Take) -> bytes:
    """Both sides as a plain MIDI file, for a DAW. MIDI has no time before bar 1, so a push begins on it."""
    sounding = [note for note in take.player_notes + take.miles_notes + take.left_hand if note.end_beats > 0]
    notes = [note.spanning(max(note.onset_beats, 0.0), note.end_beats) for note in sounding]
    song = MidiSong((Track("Line", key_events(notes)),), take.tempos, ((0.0, take.bars[0].bar.meter),))
    return midi_bytes(song, title_of(take))
