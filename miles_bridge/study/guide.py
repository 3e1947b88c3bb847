"""Guides that put forms between takes: through a study's sitting, or after each ordinary take."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from miles_bridge.errors import MilesError
from miles_bridge.formats.files import write_whole
from miles_bridge.protocol.events import Notice, Status
from miles_bridge.protocol.window import Blind, Form, FormReply
from miles_bridge.study.conditions import chart_of, check_unedited, departure, keep_partner, same_tempo
from miles_bridge.study.questions import QUESTIONS, SCALE
from miles_bridge.study.records import Scores, SelfRating, Thoughts, ratings_path, write_record
from miles_bridge.takes.file import read_take

if TYPE_CHECKING:
    from miles_bridge.protocol.guide import GuidedSession
    from miles_bridge.study.folder import Study
    from miles_bridge.study.plan import Sitting, Slot

_TOPIC = "study"
_CALL = "Please call the researcher"


class _Asker:
    """Keeps one form open until it has had a whole reply, and that has been stored."""

    _session: GuidedSession
    _open: tuple[Form, Callable[[FormReply], None]] | None = None

    def _ask(self, form: Form, then: Callable[[FormReply], None]) -> None:
        self._open = (form, then)
        self._session.show(form)

    def _ask_ratings(self, title: str, decline_label: str, then: Callable[[FormReply], None]) -> None:
        statements = tuple(question.for_player for question in QUESTIONS)
        self._ask(Form("ratings", title, "", statements, "Any comment? (optional)", "Save", decline_label), then)

    def replied(self, reply: FormReply) -> None:
        if self._open is None or reply.name != self._open[0].name:
            return
        form, then = self._open
        if reply.accepted and (len(reply.ratings) != len(form.statements) or not set(reply.ratings) <= set(SCALE)):
            self._ask(form, then)
            return
        self._open = None
        self._session.show(Notice(_TOPIC))
        try:
            then(reply)
        except OSError as error:
            self._session.show(
                Notice(_TOPIC, f"Your answer could not be saved ({error.strerror}). Try again.", "error")
            )
            self._ask(form, then)


def _store(take: Path, reply: FormReply) -> None:
    scores = cast("Scores", tuple(reply.ratings)) if reply.accepted else None
    write_record(ratings_path(take), SelfRating(scores=scores, comment=reply.comment.strip()))


class RatingGuide(_Asker):
    """Asks the study's four questions after each take, and keeps the answers beside it."""

    def begin(self, session: GuidedSession) -> None:
        self._session = session

    def status_changed(self, status: Status) -> None:
        pass

    def take_saved(self, path: Path) -> None:
        self._ask_ratings("How was that take?", "Skip", lambda reply: _store(path, reply) if reply.accepted else None)


class SittingGuide(_Asker):
    """Consent, warm-up, takes with their ratings, and closing thoughts.

    What comes next is always read from the study's folder, so a sitting resumes wherever it was left.
    """

    def __init__(self, study: Study, sitting: Sitting, title_of: Callable[[Slot], str]) -> None:
        self._study, self._sitting, self._title_of = study, sitting, title_of
        self._slot: Slot | None = None
        self._status = Status()
        self._wanted_bpm = 0.0

    def begin(self, session: GuidedSession) -> None:
        self._session = session
        self._caption("welcome")
        if self._study.has_consented(self._sitting.participant):
            self._start()
        else:
            text = self._study.config.consent.strip()
            self._ask(Form("consent", "Consent", text, accept_label="I agree", decline_label="No"), self._consented)

    def status_changed(self, status: Status) -> None:
        self._status = status
        if self._slot is not None and self._open is None and self._daw_differs():
            self._wait_for_daw(self._slot)

    def take_saved(self, path: Path) -> None:
        if self._slot is None or self._open is not None:
            return
        if path.parent != (folder := self._study.slot_folder(self._slot)):
            self._fetch(path, folder)
        elif self._slot.place:
            self._review(self._slot, path)
        else:
            self._offer_warm_up("Ready?", "From here on, you rate each take.", "Warm up again")

    def _fetch(self, stray: Path, folder: Path) -> None:
        """A take that went to a spare folder would be neither counted nor deleted by a withdrawal."""

        def chosen(reply: FormReply) -> None:
            if reply.accepted:
                write_whole(folder / stray.name, stray.read_bytes())
            stray.unlink(missing_ok=True)
            if reply.accepted:
                self.take_saved(folder / stray.name)
            else:
                self._session.finish()

        text = f"The study's folder is full or read-only, so the take is at {stray} for now."
        self._ask(Form("stray", _CALL, text, (), "", "Try again", "Delete it and stop"), chosen)

    def _caption(self, step: str) -> None:
        self._session.show(Blind(f"{self._sitting.participant}, sitting {self._sitting.number}: {step}"))

    def _consented(self, reply: FormReply) -> None:
        if reply.accepted:
            self._study.record_consent(self._sitting.participant)
            self._start()
        else:
            self._session.finish()

    def _left(self) -> list[Slot]:
        return [slot for slot in self._sitting.slots if not self._study.played(slot)]

    def _start(self) -> None:
        left, total = self._left(), len(self._sitting.slots)
        if self._sitting.warm_up is None or not left or self._study.unrated(left[0]):
            self._go_on()
        elif len(left) == total:
            self._prepare(self._sitting.warm_up)
        else:
            self._offer_warm_up(
                "Welcome back", f"You have played {total - len(left)} of {total} takes.", "Warm up first"
            )

    def _offer_warm_up(self, title: str, text: str, label: str) -> None:
        def chosen(reply: FormReply) -> None:
            if reply.accepted or self._sitting.warm_up is None:
                self._go_on()
            else:
                self._prepare(self._sitting.warm_up)

        self._ask(Form("ready", title, text, accept_label="Go on", decline_label=label), chosen)

    def _go_on(self) -> None:
        left = self._left()
        if not left:
            self._slot = None
            self._caption("all takes played")
            label = "Any thoughts on the partners, the tunes or the playing? (optional)"
            self._ask(Form("thoughts", "Thank you", comment_label=label, accept_label="Finish"), self._closed)
        elif waiting := self._study.unrated(left[0]):
            self._announce(left[0])
            self._review(left[0], waiting)
        else:
            self._prepare(left[0])

    def _announce(self, slot: Slot) -> None:
        self._slot = slot
        step = f"take {slot.place} of {len(self._sitting.slots)}" if slot.place else "warm-up"
        self._session.show(Blind(f"{self._title_of(slot)}: {step}"))

    def _prepare(self, slot: Slot) -> None:
        """The DAW's tempo is checked first, because a tempo that is set in MILES would reach it over Link."""
        self._announce(slot)
        try:
            check_unedited(self._study)
            keep_partner(self._study, slot.partner)
            chart, settings = chart_of(self._study, slot.tune)
        except (MilesError, OSError):
            self._stop_for_files()
            return
        self._wanted_bpm = settings.tempo_for(chart)
        if self._daw_differs():
            self._wait_for_daw(slot)
            return
        changes = self._study.conditions(slot.tune) | {"partner": self._study.partner(slot.partner), "seed": slot.seed}
        self._session.prepare(changes | {"armed": True}, self._study.slot_folder(slot))

    def _stop_for_files(self) -> None:
        """The cause is left to the command, since it could name a partner."""
        text = "One of the study's files has changed or cannot be used. 'miles study run' will say which."
        self._ask(Form("files", _CALL, text, accept_label="Close"), lambda _: self._session.finish())

    def _daw_differs(self) -> bool:
        """Only Link tells a tempo ahead of the take. That of MIDI clock is checked afterwards."""
        return (
            self._status.source.startswith("link")
            and self._status.peers > 0
            and not same_tempo(self._status.tempo_bpm, self._wanted_bpm)
        )

    def _wait_for_daw(self, slot: Slot) -> None:
        text = f"The DAW is at {self._status.tempo_bpm:g} bpm. Set it to {self._wanted_bpm:g} for this tune."
        form = Form("tempo", _CALL, text, accept_label="Try again")
        self._ask(form, lambda _: self._go_on() if slot.place else self._prepare(slot))

    def _review(self, slot: Slot, path: Path) -> None:
        def rated(reply: FormReply) -> None:
            _store(path, reply)
            self._go_on()

        def cut_short(reply: FormReply) -> None:
            if reply.accepted:
                rated(FormReply(reply.name, accepted=False))
            else:
                rate()

        rate = partial(self._ask_ratings, f"How was take {slot.place}?", "Something went wrong: play it again", rated)
        try:
            take = read_take(path, band=False)
        except MilesError:
            rated(FormReply("", accepted=False))
            return
        try:
            check_unedited(self._study)
            departed = departure(self._study, slot, take)
        except (MilesError, OSError):
            self._stop_for_files()
            return
        played, wanted = len(take.bars), len(take.chart.bars) * self._study.conditions(slot.tune)["choruses"]
        if departed:
            form = Form("departed", "That take cannot count", departed, accept_label="Play it again")
            self._ask(form, lambda reply: rated(FormReply(reply.name, accepted=False)))
        elif played >= wanted and not take.turns[-1].cut:
            rate()
        else:
            text = f"It did not reach the end of its {wanted} bars."
            form = Form("short", "That take stopped early", text, (), "", "Play it again", "Rate it as it is")
            self._ask(form, cut_short)

    def _closed(self, reply: FormReply) -> None:
        write_record(self._study.thoughts_path(self._sitting), Thoughts(text=reply.comment.strip()))
        self._session.finish()
