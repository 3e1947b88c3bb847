"""The main process: it starts the others, and connects them to each other and to the disk."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from miles_bridge.app.commands import Commands
from miles_bridge.app.dispatcher import Dispatcher
from miles_bridge.app.guides import GuideRunner
from miles_bridge.app.loaded_tune import LoadedTune
from miles_bridge.app.loop import Loop
from miles_bridge.app.partner_runner import Prepared, Result
from miles_bridge.app.practice import Practice
from miles_bridge.app.processes.child import stay_awake
from miles_bridge.app.processes.first import FirstProcesses
from miles_bridge.app.processes.partner import PartnerProcess
from miles_bridge.app.processes.sound_handle import SoundProcess
from miles_bridge.app.processes.timing_handle import TimingProcess
from miles_bridge.app.take_keeper import TakeKeeper
from miles_bridge.app.user_interface import UserInterface
from miles_bridge.errors import MilesError
from miles_bridge.protocol.events import Ended, FeedEvent, Notice, Status, TakeEvent, Turns
from miles_bridge.protocol.guide import Guide
from miles_bridge.protocol.partner import Reply
from miles_bridge.protocol.practice import PracticeCommand
from miles_bridge.protocol.timing import ChordTrack, Mode, Rerun, Setup, Sounding, Up
from miles_bridge.protocol.window import Act, Command, Configure, FormReply, PlayDemo, Ports
from miles_bridge.takes.recording import Recording


@dataclass(frozen=True)
class SessionOptions:
    """What the command line asked for."""

    load: Callable[[], LoadedTune]
    """Called while the child processes start."""
    takes: Path
    mode: Mode = "play"
    window: bool = True
    required: tuple[str, ...] = ()
    """As in `Setup`, and "partner" if that must start too."""
    rerun: Rerun | None = None
    guide: Guide | None = None
    notices: list[Notice] = field(default_factory=list)


class Session:
    """Use from the main thread."""

    def __init__(self, options: SessionOptions, first: FirstProcesses | None = None) -> None:
        self._options, self._loop = options, Loop()
        self._loop.stop_on_signals()
        first = first or FirstProcesses()
        self._sound = SoundProcess(lambda report: self._ui.show(report), self._loop, first.sound_line)
        self._timing = TimingProcess(self._from_timing, self._timing_lost, first)
        self._partner = PartnerProcess(self._from_partner, first.partner)
        self._dispatcher = Dispatcher(self._timing.send, self._partner.do)
        self._ui = UserInterface(options.window)
        self._takes = TakeKeeper(
            options.takes,
            self._loop,
            self._ui,
            lambda path: self._guides.take_saved(path),
            private=options.guide is not None,
            records=options.rerun is None,
        )
        self._practice = Practice(self._loop, self._ui, self._timing.send, self._takes)
        self._loop.watch(self._timing, self._timing.poll)
        self._loop.watch(self._partner, self._partner.poll)
        self._loop.watch(self._ui, self._poll_window)
        self._prepared = self._ready = self._begun = self._sounding = False

    def run(self) -> None:
        """Play until the user or the tune ends it. Raises MilesError if MILES cannot start, or a take is unsaved."""
        sys.setswitchinterval(0.001)
        stay_awake()
        try:
            self._start()
            while not self._loop.stopping:
                self._loop.run_once()
                self._tick()
        finally:
            self._shut_down()
        self._takes.check_all_saved()

    @property
    def _recording(self) -> Recording | None:
        """The take or the replay that is running."""
        recording = self._dispatcher.recording
        return None if recording is None or recording.ended else recording

    def _start(self) -> None:
        options, ui = self._options, self._ui
        self._commands = Commands(options.load(), options.mode, self._loop, ui, self._timing.send)
        self._guides = GuideRunner(options.guide, ui, self._commands, self._takes, self._loop.stop)
        silent_replay = options.mode == "replay" and self._commands.settings.sound == "off"
        needs_midi = (options.mode == "play" or silent_replay) and not ui.wants_window
        required = (*options.required, *["midi"] * needs_midi)
        self._timing.send(Setup(self._commands.configuration(), options.mode, required))
        ui.open_window()

    def _tick(self) -> None:
        ui = self._ui
        self._commands.saver.tick()
        if self._timing.up:
            self._takes.tick()
            self._sound.follow(self._commands.settings, self._sounding, self._commands.chart.style)
        if self._timing.up and self._prepared and not self._ready:
            self._announce()
        if self._ready and not self._begun and ui.visible and not self._sound.starting:
            self._begin()
        if self._begun:
            ui.tick(self._recording)
        if ui.closed or (self._options.guide is not None and ui.headless and self._ready):
            self._loop.stop()

    def _from_timing(self, reports: Sequence[object]) -> None:
        for report in reports:
            self._dispatcher.take_in(report)
            if isinstance(report, TakeEvent) and (recording := self._dispatcher.recording) is not None:
                self._from_take(report, recording)
            elif isinstance(report, Act | Configure):
                self._from_user(report)
            elif isinstance(report, ChordTrack):
                self._commands.daw_chords.hear(report)
            elif isinstance(report, Sounding):
                self._sounding = report.on
            elif isinstance(report, Up):
                self._ui.show(*self._options.notices)
                self._commands.show_state()
                self._takes.open()
        self._ui.show(*(report for report in reports if isinstance(report, FeedEvent | Ports)))
        self._takes.flush()
        for report in reports:
            if isinstance(report, Status):
                self._guides.status_changed(report)

    def _from_take(self, event: TakeEvent, recording: Recording) -> None:
        self._takes.take_in(event, recording)
        if isinstance(event, Turns) and not recording.began.replay:
            self._ui.show_missed_deadline(event, recording)
        one_off = self._options.mode != "play" or self._commands.settings.choruses is not None
        if isinstance(event, Ended) and event.complete and one_off and self._ui.headless:
            self._loop.stop()

    def _timing_lost(self, crashed: bool) -> Setup:
        self._sound.release()
        if (recording := self._recording) is not None:
            self._from_timing([Ended(recording.reached_beats), Status()])
        if crashed:
            self._ui.show(Notice("timing", "The timing process stopped and was restarted. The take is kept.", "error"))
        return Setup(self._commands.configuration(), self._options.mode)

    def _from_partner(self, result: Result) -> None:
        if isinstance(result, Reply):
            self._timing.send(result)
        elif isinstance(result, Notice):
            self._ui.show(result)
        elif isinstance(result, Prepared):
            if result.error and not self._ready and "partner" in self._options.required:
                raise MilesError(result.error)
            text = result.error and f"A plain riff stands in for the partner: {result.error}."
            self._ui.show(Notice("partner-start", text, "error"))
            self._prepared = True

    def _poll_window(self) -> None:
        for command in self._ui.commands(self._recording):
            self._from_user(command)

    def _from_user(self, command: Command) -> None:
        if isinstance(command, FormReply):
            self._guides.replied(command)
        elif isinstance(command, PracticeCommand):
            self._practice.obey(command)
        else:
            self._commands.obey(command)

    def _announce(self) -> None:
        self._ready = True
        options, commands, ports = self._options, self._commands, self._ui.latest(Ports)
        where = f" on {ports.own_in} and {ports.own_out}" if ports and options.mode != "demo" else ""
        what = f"{commands.chart.title} with {commands.settings.partner}"
        what = options.rerun.take.chart.title if options.rerun else what
        self._ui.say("MILES is ready" + where + ("." if options.guide else f": {what}."))

    def _begin(self) -> None:
        self._begun = True
        options, settings = self._options, self._commands.settings
        if options.guide is not None:
            options.guide.begin(self._guides)
        elif options.rerun is not None:
            self._timing.send(options.rerun)
        elif options.mode == "demo":
            self._timing.send(PlayDemo())
        elif self._ui.headless and settings.sync == "internal" and not settings.start_on_note:
            self._timing.send(Act("start"))
        if self._ui.headless:
            self._ui.offer_enter(lambda: self._loop.call_soon(self._start_or_stop))

    def _start_or_stop(self) -> None:
        self._from_user(Act("stop" if self._recording else "start"))

    def _shut_down(self) -> None:
        """The timing process releases every note and reports the take's end; then that take is saved."""
        self._loop.stop()
        self._timing.quit()
        self._partner.end()
        self._practice.close()
        if self._timing.up:
            self._takes.close()
            self._commands.close()
        self._timing.end()
        self._sound.end()
        self._takes.ask_about_unsaved()
        self._ui.close()
