"""Carrying out what the user asks for in the window or with a pedal."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from miles_bridge.app.loaded_tune import LoadedTune, opening, tunes_for
from miles_bridge.app.screen import Screen
from miles_bridge.app.settings_file import store_settings
from miles_bridge.app.worker import Mailbox, Worker
from miles_bridge.errors import MilesError, reason_for
from miles_bridge.folders import reports_folder, settings_file
from miles_bridge.formats.files import write_whole
from miles_bridge.music.chart import Chart
from miles_bridge.partners.registry import check_partner, partners
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.timing import Configuration, Mode, Order, Rerun
from miles_bridge.protocol.window import (
    Act,
    Command,
    Configure,
    Learn,
    Loaded,
    OpenReport,
    OpenTune,
    Partners,
    PlayDemo,
    PlayTake,
)
from miles_bridge.takes.file import read_take

_STORE_S = 1.0
_RIG = {"in_port", "out_port", "band_port", "input_latency_ms", "output_latency_ms", "cc"}
_SYNC = {"sync", "quantum_beats", "form_start_bar", "share_transport"}
_FREE_IN_A_STUDY = _RIG | _SYNC | {"armed", "hint_seen", "on_top"}
"""The settings that fit MILES to the rig, and are no part of a study's conditions."""

_Wish = Callable[[Settings], Mapping[str, object]]


class Commands:
    """Changes are worked out on one errand thread, in order, and take effect on the session's."""

    def __init__(
        self, loaded_tune: LoadedTune, mode: Mode, mailbox: Mailbox, screen: Screen, order: Callable[[Order], None]
    ) -> None:
        self._loaded_tune = self._draft = loaded_tune
        self._mode, self._screen, self._order = mode, screen, order
        self.worker = Worker(mailbox, self._refused)
        self._unstored: dict[str, object] = {}
        self._owed: dict[str, object] = {}
        """Changes that the file could not take. Only the disk's thread uses them."""
        self._stored_s = 0.0
        self._held = False

    @property
    def settings(self) -> Settings:
        return self._loaded_tune.settings

    @property
    def chart(self) -> Chart:
        return self._loaded_tune.chart

    def configuration(self, since: LoadedTune | None = None) -> Configuration:
        """Only `miles play` ever joins Link."""
        configuration = self._loaded_tune.configuration(since)
        sync = self.settings.sync if self._mode == "play" else "internal"
        return replace(
            configuration, settings=replace(self.settings, sync=sync, armed=self.settings.armed and not self._held)
        )

    def introduce(self) -> None:
        self._screen.show(self.settings, Loaded(self.chart), _guesses(self.chart))
        if not self._screen.headless:
            self.worker.run(lambda: Partners(partners()), self._screen.show)
            self.worker.run(partial(tunes_for, self.settings), self._screen.show)

    def hold(self, held: bool) -> None:
        """Keep takes from starting, while a study's form is open."""
        self._held = held
        self.worker.run(lambda: None, lambda _: self._order(self.configuration(self._loaded_tune)))

    def impose(self, changes: Mapping[str, object]) -> None:
        """Change settings for this run only."""
        self.worker.run(partial(self._work_out, lambda _: changes), lambda result: self._adopt(result[0], {}))

    def obey(self, command: Command) -> None:
        blind = self._screen.blind
        match command:
            case Act("next-partner") if not blind:
                self._change(_next_partner)
            case Act("start") if self._mode == "demo":
                self._order(PlayDemo())
            case Act() | Learn():
                self._order(command)
            case Configure(changes):
                allowed = {name: value for name, value in changes.items() if not blind or name in _FREE_IN_A_STUDY}
                self._change(lambda _: allowed)
            case _ if blind:
                pass
            case OpenTune(source, song):
                self._change(lambda settings: opening(settings, source, song))
            case PlayDemo():
                self._order(command)
            case PlayTake(path, turn):
                self.worker.run(lambda: Rerun(read_take(Path(path)), turn), self._order)
            case OpenReport(path):
                self.worker.run(partial(_open_report, Path(path)), self._screen.show)

    def tick(self, disk: Worker) -> None:
        if self._unstored and time.monotonic() - self._stored_s > _STORE_S:
            self._store(disk)

    def close(self, disk: Worker) -> None:
        self.worker.abandon()
        self._store(disk)

    def _store(self, disk: Worker) -> None:
        changes, self._unstored, self._stored_s = self._unstored, {}, time.monotonic()
        disk.run(partial(self._write, changes), lambda notices: self._screen.show(*notices))

    def _write(self, changes: Mapping[str, object]) -> list[Notice]:
        self._owed |= changes
        if not self._owed:
            return []
        try:
            store_settings(settings_file(), self._owed)
        except (MilesError, OSError) as error:
            return [Notice("unstored", f"Your changes apply, but are not stored yet: {reason_for(error)}.")]
        self._owed = {}
        return [Notice("unstored")]

    def _change(self, wish: _Wish) -> None:
        self.worker.run(partial(self._work_out, wish), lambda result: self._adopt(*result))

    def _work_out(self, wish: _Wish) -> tuple[LoadedTune, Mapping[str, object]]:
        changes = wish(self._draft.settings)
        draft = self._draft.changed(changes)
        if "partner" in changes:
            check_partner(draft.settings.partner)
        self._draft = draft
        return draft, changes

    def _adopt(self, loaded_tune: LoadedTune, to_store: Mapping[str, object]) -> None:
        old, self._loaded_tune = self._loaded_tune, loaded_tune
        self._order(self.configuration(old))
        self._screen.show(self.settings, Notice("refused"))
        if self.chart is not old.chart:
            self._screen.show(Loaded(self.chart), _guesses(self.chart))
        if "recent_files" in to_store:
            self.worker.run(partial(tunes_for, self.settings), self._screen.show)
        tune = ("tune", "song", "key", "tempo_bpm") if {"key", "tempo_bpm"} & set(to_store) else ()
        self._unstored |= {name: getattr(self.settings, name) for name in (*to_store, *tune)}

    def _refused(self, error: Exception) -> None:
        self._screen.failed(error)
        self._screen.show(self.settings)


def _guesses(chart: Chart) -> Notice:
    more = f" ('miles sheet' lists {len(chart.guesses) - 1} more.)" if chart.guesses[1:] else ""
    return Notice("chart", f"MILES had to guess. {chart.guesses[0]}{more}" if chart.guesses else "")


def _next_partner(settings: Settings) -> dict[str, object]:
    names = list(partners())
    return {"partner": names[(names.index(settings.partner) + 1) % len(names) if settings.partner in names else 0]}


def _open_report(path: Path) -> Notice:
    import webbrowser

    from miles_bridge.analysis.report import takes_html

    page = reports_folder() / f"{path.stem}.html"
    write_whole(page, takes_html([(path.stem, read_take(path))]).encode())
    opened = webbrowser.open(page.resolve().as_uri())
    return Notice("report", "" if opened else f"No browser was found. The report is {page}", "info")
