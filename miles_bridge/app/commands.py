"""Carrying out what the user asks for in the window or with a pedal."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from miles_bridge.app.daw_chords import DawChords
from miles_bridge.app.loaded_tune import LoadedTune, opening, tunes_for
from miles_bridge.app.loop import Loop
from miles_bridge.app.settings_saver import SettingsSaver
from miles_bridge.app.tune_memory import FOR_EACH_TUNE
from miles_bridge.app.user_interface import UserInterface
from miles_bridge.app.worker import Worker
from miles_bridge.folders import reports_folder
from miles_bridge.formats.files import write_whole
from miles_bridge.music.chart import Chart
from miles_bridge.partners.registry import DEFAULT_PARTNER, check_partner, is_built_in, partners
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.settings import DECLARED, Settings
from miles_bridge.protocol.timing import Configuration, Mode, Order, Rerun
from miles_bridge.protocol.window import (
    Act,
    Command,
    Configure,
    CorrectChord,
    KeyPress,
    Learn,
    LoopBars,
    LoopSelection,
    OpenReport,
    OpenTune,
    Partners,
    PlayDemo,
    PlayTake,
    SaveChart,
    UndoCorrections,
    Watching,
)
from miles_bridge.takes.file import read_take

_FREE_IN_A_STUDY = {name for name, setting in DECLARED.items() if setting.page.free_in_a_study}
"""The settings that fit MILES to the rig, and are no part of a study's conditions."""
_OF_THE_TUNE = ("tune", "song", "chord_track", *FOR_EACH_TUNE, "tunes")
"""These are stored together, so that no tune is ever stored with another's key."""

_Changes = Callable[[Settings], Mapping[str, object]]
"""Works out changes from the settings that all earlier commands have left."""


class Commands:
    """Changes to the tune and settings are worked out in order on a thread, and take effect on the main one.

    Reports and lists have a thread each, so that no change waits for them.
    """

    def __init__(
        self, tune: LoadedTune, mode: Mode, loop: Loop, ui: UserInterface, order: Callable[[Order], None]
    ) -> None:
        self._tune = self._draft = tune
        self._mode, self._ui, self._order = mode, ui, order
        self.changes = Worker(loop, self._refused)
        self.lists, self.reports = Worker(loop, ui.show_error), Worker(loop, ui.show_error)
        self.saver = SettingsSaver(loop, ui)
        self.daw_chords = DawChords(lambda: self._tune, self._revise, ui.show)
        self._held = False

    @property
    def settings(self) -> Settings:
        return self._tune.settings

    @property
    def chart(self) -> Chart:
        return self._tune.chart

    def configuration(self, since: LoadedTune | None = None) -> Configuration:
        """What the timing process needs, less a chart that it has. Only `miles play` ever joins Link."""
        sync = self.settings.sync if self._mode == "play" else "internal"
        armed = self.settings.armed and not self._held
        settings = replace(self.settings, sync=sync, armed=armed, tunes={}, recent_files=())
        return Configuration(settings, None if since and since.chart is self.chart else self.chart)

    def show_state(self) -> None:
        if self._mode != "play":
            self._ui.show(Watching())
        self._ui.show(self.settings, self._tune.loaded, _guesses(self.chart), _corrections(self._tune))
        if not self._ui.headless:
            self.lists.run(_partners, self._ui.show)
            self.lists.run(partial(tunes_for, self.settings), self._ui.show)
        if self._tune.playlist:
            self.obey(OpenTune(self._tune.playlist))

    def hold(self, held: bool) -> None:
        """Keep takes from starting, while a study's form is open. It applies after the changes under way."""
        self._held = held
        self.changes.run(lambda: None, lambda _: self._order(self.configuration(self._tune)))

    def change_for_now(self, changes: Mapping[str, object]) -> None:
        """Change settings without storing them."""
        self.changes.run(partial(self._work_out, lambda _: changes), lambda result: self._adopt(result[0], {}))

    def obey(self, command: Command) -> None:
        blind = self._ui.blind
        match command:
            case Act("next-partner") if not blind:
                self._change(_next_partner)
            case Act("start") if self._mode == "demo":
                self._order(PlayDemo())
            case Act() | Learn() | KeyPress():
                self._order(command)
            case Configure(changes):
                allowed = {name: value for name, value in changes.items() if not blind or name in _FREE_IN_A_STUDY}
                self._change(lambda _: allowed)
            case _ if blind:
                pass
            case OpenTune(source, song):
                self._change(lambda settings: opening(settings, source, song))
            case LoopBars(written):
                self._edit(lambda tune: tune.looping(written))
            case LoopSelection(first, last):
                self._edit(lambda tune: tune.narrowed(first, last))
            case CorrectChord():
                self._edit(lambda tune: tune.correcting(command), revised=True)
            case UndoCorrections():
                self._edit(lambda tune: tune.with_corrections([]), revised=True)
            case SaveChart(path):
                self.changes.run(lambda: None, lambda _: self._save_chart(Path(path)))
            case PlayDemo():
                self._order(command)
            case PlayTake(path, turn):
                self.changes.run(lambda: Rerun(read_take(Path(path)), turn), self._order)
            case OpenReport(path):
                self.reports.run(partial(_open_report, Path(path)), self._ui.show)

    def close(self) -> None:
        """Store every change, even the last moment's."""
        self.changes.finish()
        self.saver.flush()
        self.lists.cancel()
        self.reports.cancel()

    def _change(self, changes_to: _Changes) -> None:
        self.changes.run(partial(self._work_out, changes_to), lambda result: self._adopt(*result))

    def _edit(self, edited: Callable[[LoadedTune], LoadedTune], revised: bool = False) -> None:
        """A `revised` chart is in force at once, and keeps the take's place."""

        def work_out() -> LoadedTune:
            self._draft = edited(self._draft)
            return self._draft

        self.changes.run(work_out, lambda tune: self._adopt(tune, ["tunes"] * revised, revised))

    def _revise(self, chart: Chart) -> None:
        """Take up the chords that have been heard from the DAW."""
        self._tune = replace(self._tune, chart=chart, whole=chart)
        self._order(replace(self.configuration(), revised=True))
        self._ui.show(self._tune.loaded)

    def _save_chart(self, path: Path) -> None:
        self.lists.run(partial(_save_chart, self._tune, path), self._ui.show)

    def _work_out(self, changes_to: _Changes) -> tuple[LoadedTune, Mapping[str, object]]:
        changes = changes_to(self._draft.settings)
        draft = self._draft.changed(changes)
        if "partner" in changes:
            check_partner(draft.settings.partner)
        self._draft = draft
        return draft, changes

    def _adopt(self, tune: LoadedTune, to_store: Collection[str], revised: bool = False) -> None:
        old = self._tune
        if tune.from_daw and tune.written is old.written:
            tune = replace(tune, chart=old.chart, whole=old.whole)
        self._tune = tune
        self._order(replace(self.configuration(old), revised=revised))
        self._ui.show(self.settings, Notice("refused"))
        if tune.chart is not old.chart or tune.bars != old.bars:
            self._ui.show(tune.loaded, _guesses(self.chart), _corrections(tune))
        if "recent_files" in to_store:
            playlist = "" if "tune" in to_store else self.settings.recent_files[0]
            self.lists.run(partial(tunes_for, self.settings, playlist), self._ui.show)
        also = _OF_THE_TUNE if set(_OF_THE_TUNE) & set(to_store) else ()
        self.saver.add({name: getattr(self.settings, name) for name in (*to_store, *also)})

    def _refused(self, error: Exception) -> None:
        self._ui.show_error(error)
        self._ui.show(self.settings)


def _corrections(tune: LoadedTune) -> Notice:
    if tune.unfit:
        where = f"bar{'s' * (len(tune.unfit) > 1)} {', '.join(map(str, sorted(tune.unfit)))}"
        return Notice("corrections", f"The chart has changed at {where}, so what you corrected there is set aside.")
    text = "MILES keeps your corrections to this tune, and leaves its source as it is."
    return Notice("corrections", text if tune.loaded.corrected else "", "info")


def _save_chart(tune: LoadedTune, path: Path) -> Notice:
    from miles_bridge.formats.chart_writer import save_chart

    save_chart(tune.whole, path, tune.settings.tune)
    return Notice("chart-saved", f"The chart is saved as {path}", "info")


def _partners() -> Partners:
    listed = partners()
    return Partners(listed, tuple(name for name in listed if is_built_in(name) and name != DEFAULT_PARTNER))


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
