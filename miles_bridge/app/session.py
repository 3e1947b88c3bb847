"""The main process: it starts the others, passes their messages on, and keeps the takes."""

from __future__ import annotations

import select
import signal
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from miles_bridge.app.commands import Commands
from miles_bridge.app.loaded_tune import LoadedTune
from miles_bridge.app.partner_runner import Prepared, Result, job_for
from miles_bridge.app.processes.channel import Channel
from miles_bridge.app.processes.child import Child, stay_awake
from miles_bridge.app.processes.partner import PartnerProcess
from miles_bridge.app.screen import Screen
from miles_bridge.app.unsaved import ask_before_quitting
from miles_bridge.app.worker import Mailbox, Worker
from miles_bridge.errors import MilesError
from miles_bridge.protocol.events import Began, Ended, Notice, Status, TakeEvent, Turns
from miles_bridge.protocol.guide import Guide
from miles_bridge.protocol.partner import PartnerOrder, Reply
from miles_bridge.protocol.timing import Mode, Order, Quit, Refused, Rerun, Restore, Setup, Up
from miles_bridge.protocol.window import Act, Blind, Command, Configure, Form, FormReply, PlayDemo, Ports
from miles_bridge.takes.library import TakeLibrary, listing
from miles_bridge.takes.recording import Recording

_TICK_S = 0.1
_FAREWELL_S = 0.8
_RETRY_S = 2.0
_RESTART_PAUSE_S = 1.0
_LAST_NOTES_S = 6.0
"""How long the final note-offs may wait for a stalled MIDI server."""


@dataclass(frozen=True)
class Plan:
    """What the command line asked for."""

    load: Callable[[], LoadedTune]
    """Called while the child processes start."""
    takes: Path
    mode: Mode = "play"
    window: bool = True
    required: tuple[str, ...] = ()
    """As in `Setup`."""
    rerun: Rerun | None = None
    guide: Guide | None = None
    notices: list[Notice] = field(default_factory=list)


class Session:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._folder = plan, plan.takes
        self._mailbox = Mailbox()
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda number, _: self._mailbox.post(partial(self._end, number)))
        self._timing, self._timing_started_s = Child("timing"), time.monotonic()
        self._partner = PartnerProcess(self._from_partner)
        self._screen = Screen(plan.window)
        self._disk = Worker(self._mailbox, self._screen.failed)
        self._library = TakeLibrary(lambda notice: self._mailbox.post(partial(self._screen.show, notice)))
        self._guide = plan.guide
        self._recording: Recording | None = None
        self._take_folder = plan.takes
        self._retried_s = 0.0
        self._may_ask = True
        self._restore = Restore(())
        self._up = self._prepared = self._ready = self._begun = self._done = False

    def run(self) -> None:
        """Play until the user or the tune ends it. Raises MilesError if MILES cannot start, or a take is unsaved."""
        sys.setswitchinterval(0.001)
        stay_awake()
        try:
            loaded_tune = self._plan.load()
            self._commands = Commands(loaded_tune, self._plan.mode, self._mailbox, self._screen, self._order)
            needs_midi = self._plan.mode != "demo" and not self._screen.wants_window
            self._set_up((*self._plan.required, *["midi"] * needs_midi))
            self._screen.open_window()
            while not self._done:
                self._wait()
                self._serve()
        finally:
            self._shut_down()
        if unsaved := self._library.unsaved():
            raise MilesError(unsaved)

    def show(self, update: Form | Blind | Notice) -> None:
        self._screen.show(update)
        if isinstance(update, Form) and self._plan.guide is not None:
            self._commands.hold(True)

    def prepare(self, changes: Mapping[str, object], folder: Path) -> None:
        self._folder = folder
        self._commands.impose(changes)
        self._disk.run(partial(self._library.recover, folder))
        self._reserve()

    def finish(self) -> None:
        self._done = True

    def _end(self, number: int) -> None:
        """Only a first Ctrl-C leaves time for a question."""
        self._may_ask &= number == signal.SIGINT and not self._done
        self.finish()

    def _reserve(self) -> None:
        if self._plan.rerun is None and not self._done:
            self._disk.run(partial(self._library.reserve, self._folder))

    def _set_up(self, required: tuple[str, ...]) -> None:
        self._timing.channel.send(Setup(self._commands.configuration(), self._plan.mode, required=required))

    def _order(self, order: Order) -> None:
        self._timing.channel.send(order)

    def _wait(self) -> None:
        channels = [c for c in (self._timing.channel, self._partner.channel, self._screen.channel) if c is not None]
        readers: list[Mailbox | Channel] = [self._mailbox, *channels]
        select.select(readers, [c for c in channels if c.backlog_bytes], [], _TICK_S)

    def _serve(self) -> None:
        try:
            self._from_timing(self._timing.channel.receive())
        except EOFError:
            self._restart_timing()
        self._partner.poll()
        for command in self._screen.commands(self._recording):
            self._from_user(command)
        self._mailbox.deliver()
        self._commands.tick(self._disk)
        if self._up and self._recording is None and time.monotonic() - self._retried_s > _RETRY_S:
            self._retried_s = time.monotonic()
            self._disk.run(self._library.retry, lambda saved: self._list_takes() if saved else None)
            self._reserve()
        if self._up and self._prepared and not self._ready:
            self._become_ready()
        if self._ready and not self._begun and self._screen.visible:
            self._begin()
        if self._begun:
            self._screen.tick(self._recording)
        if self._screen.closed or (self._plan.guide is not None and self._screen.headless and self._ready):
            self.finish()

    def _from_timing(self, reports: list[object]) -> None:
        unwritten: list[TakeEvent] = []
        for report in reports:
            if isinstance(report, PartnerOrder):
                self._partner.do(job_for(report, self._recording))
            elif isinstance(report, TakeEvent):
                self._record(report, unwritten)
            elif isinstance(report, Act | Configure):
                self._from_user(report)
            elif isinstance(report, Refused):
                raise MilesError(report.cause)
            elif isinstance(report, Up):
                self._timing_up()
        self._screen.show(*(r for r in reports if not isinstance(r, PartnerOrder | Act | Configure | Up)))  # type: ignore[arg-type]
        self._journal(unwritten)
        if self._plan.guide is not None:
            for status in (report for report in reports if isinstance(report, Status)):
                self._plan.guide.status_changed(status)

    def _record(self, event: TakeEvent, unwritten: list[TakeEvent]) -> None:
        if isinstance(event, Began):
            self._recording, self._take_folder = Recording(event), self._folder
            if not event.replay:
                self._disk.run(partial(self._library.begin, self._folder, private=self._plan.guide is not None))
        if self._recording is None:
            return
        self._recording.apply(event)
        if not self._recording.began.replay:
            unwritten.append(event)
            if isinstance(event, Turns) and (late := next((t for t in event.turns if t.misses), None)):
                self._screen.show(_missed(late.song_bar, self._recording))
        if isinstance(event, Ended):
            self._journal(unwritten)
            self._keep()
            one_off = self._plan.mode != "play" or self._commands.settings.choruses is not None
            self._done |= event.complete and one_off and self._screen.headless

    def _journal(self, unwritten: list[TakeEvent]) -> None:
        if unwritten:
            self._disk.run(partial(self._library.note, unwritten[:]))
            unwritten.clear()

    def _keep(self) -> None:
        recording, self._recording = self._recording, None
        if recording is not None and not recording.began.replay:
            self._disk.run(partial(self._library.save, recording, self._take_folder), self._saved)
            self._reserve()

    def _saved(self, path: Path | None) -> None:
        if path is None or self._done:
            return
        self._list_takes()
        if self._plan.guide is None:
            self._guide = None
            if self._commands.settings.ask_ratings and not self._screen.headless:
                from miles_bridge.study.guide import RatingGuide

                self._guide = RatingGuide()
                self._guide.begin(self)
        if self._guide is not None:
            self._guide.take_saved(path)

    def _list_takes(self) -> None:
        if not (self._screen.headless or self._done) and self._plan.guide is None:
            self._commands.worker.run(partial(listing, self._folder), lambda updates: self._screen.show(*updates))

    def _from_partner(self, result: Result) -> None:
        if isinstance(result, Reply):
            self._order(result)
        elif isinstance(result, Notice):
            self._screen.show(result)
        elif isinstance(result, Prepared):
            if result.error and not self._ready and "partner" in self._plan.required:
                raise MilesError(result.error)
            text = result.error and f"A plain riff stands in for the partner: {result.error}."
            self._screen.show(Notice("partner-start", text, "error"))
            self._prepared = True

    def _from_user(self, command: Command) -> None:
        if isinstance(command, FormReply):
            self._screen.form_closed()
            self._commands.hold(False)
            if self._guide is not None:
                self._guide.replied(command)
        else:
            self._commands.obey(command)

    def _timing_up(self) -> None:
        if self._up:
            self._order(self._restore)
            return
        self._up = True
        self._screen.show(*self._plan.notices)
        self._commands.introduce()
        self._disk.run(partial(self._library.recover, self._folder), lambda _: self._list_takes())
        self._reserve()

    def _become_ready(self) -> None:
        self._ready = True
        plan, settings, screen = self._plan, self._commands.settings, self._screen
        ports = screen.latest(Ports)
        where = f" on {ports.own_in} and {ports.own_out}" if ports and plan.mode != "demo" else ""
        what = plan.rerun.take.chart.title if plan.rerun else f"{self._commands.chart.title} with {settings.partner}"
        screen.say("MILES is ready" + where + ("." if plan.guide else f": {what}."))

    def _begin(self) -> None:
        self._begun = True
        plan, settings, screen = self._plan, self._commands.settings, self._screen
        if plan.guide is not None:
            plan.guide.begin(self)
        elif plan.rerun is not None:
            self._order(plan.rerun)
        elif plan.mode == "demo":
            self._order(PlayDemo())
        elif screen.headless and settings.sync == "internal" and not settings.start_on_note:
            self._order(Act("start"))
        if screen.headless:
            screen.offer_enter(lambda: self._mailbox.post(self._toggle))

    def _toggle(self) -> None:
        self._from_user(Act("stop" if self._recording else "start"))

    def _restart_timing(self) -> None:
        status = self._timing.end(0.2)
        if not self._up:
            raise MilesError(f"the timing process stopped while starting (status {status})")
        if (ports := self._screen.latest(Ports)) and ports.wires:
            self._restore = Restore(ports.wires)
        if self._recording is not None:
            self._from_timing([Ended(self._recording.reached_beats), Status()])
        if status:
            text = "The timing process stopped and was restarted. The take is kept."
            self._screen.show(Notice("timing", text, "error"))
        time.sleep(max(self._timing_started_s + _RESTART_PAUSE_S - time.monotonic(), 0.0))
        self._timing, self._timing_started_s = Child("timing"), time.monotonic()
        self._set_up(())

    def _shut_down(self) -> None:
        """The timing process releases every note and reports the take's end; then that take is saved."""
        self._done = True
        channel, deadline_s = self._timing.channel, time.monotonic() + _FAREWELL_S
        channel.send(Quit())
        try:
            while (left_s := deadline_s - time.monotonic()) > 0:
                self._from_timing([report for report in channel.receive(left_s) if isinstance(report, TakeEvent)])
        except EOFError:
            pass
        self._keep()
        self._partner.end()
        if self._up:
            self._disk.run(self._library.retry)
            self._disk.run(self._library.close)
            self._commands.close(self._disk)
            self._disk.finish()
            self._mailbox.deliver()
        self._timing.end(_LAST_NOTES_S if self._up else 0.0)
        if self._library.unsaved() and self._may_ask and (self._screen.closed or not self._screen.headless):
            ask_before_quitting(self._library, self._screen, self._mailbox, lambda: not self._may_ask)
        self._screen.close()


def _missed(song_bar: int, recording: Recording) -> Notice:
    text = f"The answer at {recording.began.chart.place(song_bar)} missed a deadline, so a draft or fallback played."
    return Notice("late", text, "info")
