"""Running partners: building them, teaching them, and surviving their faults."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from miles_bridge.engine.playable import playable
from miles_bridge.engine.requests import exchange_of, request_for
from miles_bridge.errors import MilesError
from miles_bridge.music.exchange import Answer, Partner, Reference, Request, Stage
from miles_bridge.music.phrase import Phrase
from miles_bridge.partners.chart_key import moved_phrase, moved_request
from miles_bridge.partners.registry import load_partner
from miles_bridge.partners.voices.stage import voiced
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.partner import Ask, PartnerOrder, Prepare, Reply, Settled, Warm
from miles_bridge.takes.recording import Recording

KEPT_LESSONS = 64
"""How many exchanges a partner is taught when it joins, or is restarted, in mid-take."""


@dataclass(frozen=True, slots=True)
class Question:
    ticket: int
    partner: str
    request: Request


@dataclass(frozen=True, slots=True)
class Lesson:
    call: Phrase
    answer: Phrase


@dataclass(frozen=True, slots=True)
class Prepared:
    """A `Prepare` or `Warm` is done."""

    error: str = ""
    """Why the partner could not be built."""


Job = Prepare | Warm | Question | Lesson
Result = Prepared | Reply | Notice


def job_for(order: PartnerOrder, recording: Recording | None) -> Job:
    """An order from the engine, with the player's line filled in."""
    if isinstance(order, Prepare | Warm):
        return order
    assert recording is not None
    if isinstance(order, Ask):
        return Question(order.ticket, order.turn.partner, request_for(order, recording))
    assert isinstance(order, Settled)
    return Lesson(*(moved_phrase(phrase, -order.ask.bars[0].semitones) for phrase in exchange_of(order, recording)))


def _cause(error: BaseException) -> str:
    text = " ".join(str(error).split())[:300]
    return text if isinstance(error, MilesError) else f"{type(error).__name__}: {text}".removesuffix(": ")


def _answer_of(partner: Partner, request: Request) -> Answer:
    semitones, length_beats = request.bars[0].semitones, request.changes.length_beats

    def line(asked: Request) -> Answer:
        return playable(partner.answer(moved_request(asked, -semitones)), length_beats, semitones)

    answer = voiced(request, line)
    return answer if request.controls.voice == "line" else playable(answer, length_beats)


class PartnerRunner:
    """The partners of one take at a time. Whatever a partner raises becomes a result."""

    def __init__(self, tell: Callable[[Result], None]) -> None:
        self._tell = tell
        self._prepared: Prepare | None = None
        self._stage: Stage | None = None
        self._partners: dict[str, Partner | None] = {}
        self._lessons: deque[Lesson] = deque(maxlen=KEPT_LESSONS)

    def do(self, job: Job) -> None:
        match job:
            case Prepare():
                self._set_stage(job)
                self._lessons.clear()
                self._tell(Prepared(self._build(job.partner)))
            case Warm(name, chart):
                if self._prepared is not None and chart != self._prepared.chart:
                    self._set_stage(replace(self._prepared, chart=chart))
                self._tell(Prepared(self._build(name)))
            case Lesson():
                self._lessons.append(job)
                for name in self._partners:
                    self._teach(name, job)
            case Question():
                self._answer(job)

    def _set_stage(self, job: Prepare) -> None:
        self._prepared, self._stage, self._partners = job, Stage(job.chart, cache(lambda: self._find(job))), {}

    def _find(self, job: Prepare) -> Reference:
        from miles_bridge.corpus.reference import find_reference

        reference = find_reference(job.chart, job.seed, job.solo, job.artist)
        self._tell(Notice("reference", reference.source, "info"))
        return reference

    def _build(self, name: str) -> str:
        if not name or name in self._partners or self._stage is None:
            return ""
        self._partners[name] = None
        try:
            self._partners[name] = load_partner(name)(self._stage)
        except MilesError as error:
            return str(error)
        except (Exception, SystemExit) as error:
            return f"the partner {name} could not start ({_cause(error)})"
        for lesson in self._lessons:
            self._teach(name, lesson)
        return ""

    def _teach(self, name: str, lesson: Lesson) -> None:
        try:
            if learn := getattr(self._partners[name], "learn", None):
                learn(lesson.call, lesson.answer)
        except (Exception, SystemExit) as error:
            self._tell(Notice("partner", f"The partner {name} failed to learn from a turn ({_cause(error)})."))

    def _answer(self, question: Question) -> None:
        name, answer = question.partner, None
        if error_text := self._build(name):
            self._tell(Notice("partner", f"A plain riff stands in: {error_text}.", "error"))
        try:
            if (partner := self._partners.get(name)) is not None:
                answer = _answer_of(partner, question.request)
        except (Exception, SystemExit) as error:
            self._tell(Notice("partner", f"The partner {name} failed ({_cause(error)}), so a fallback answer played."))
        self._tell(Reply(question.ticket, answer))
