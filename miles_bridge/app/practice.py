"""Carrying out what the panels for licks and takes ask for."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from miles_bridge.app import practice_jobs as jobs
from miles_bridge.app.another_answer import another_answer
from miles_bridge.app.loop import Loop
from miles_bridge.app.processes.background import BackgroundProcess
from miles_bridge.app.take_keeper import TakeKeeper
from miles_bridge.app.user_interface import UserInterface
from miles_bridge.app.worker import Worker
from miles_bridge.errors import MilesError
from miles_bridge.folders import licks_folder
from miles_bridge.licks import store
from miles_bridge.licks.rounds import rounds_of
from miles_bridge.protocol.events import Notice
from miles_bridge.protocol.practice import (
    Answered,
    AskAgain,
    CancelRender,
    DeleteLick,
    DeleteTake,
    Engrave,
    Engraved,
    ExportLicks,
    FindWeakPlaces,
    KeepLick,
    Licks,
    ListLicks,
    MarkTake,
    PlayLick,
    PracticeCommand,
    Rendering,
    RenderTake,
    WeakPlaces,
)
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.timing import Order, Rerun
from miles_bridge.takes.names import rename
from miles_bridge.takes.trash import move_to_trash

_JOB_LIMIT_S = 60.0


class Practice:
    """What takes thought is done in processes of low priority. A render has its own, so that nothing waits for it."""

    def __init__(self, loop: Loop, ui: UserInterface, order: Callable[[Order], None], takes: TakeKeeper) -> None:
        self._ui, self._order, self._takes = ui, order, takes
        self._files, self._player = Worker(loop, ui.show_error), Worker(loop, ui.show_error)
        self._thinker = BackgroundProcess(_JOB_LIMIT_S)
        self._renderer = BackgroundProcess(_JOB_LIMIT_S, lambda share: ui.show(Rendering(share)))
        self._audio: Path | None = None
        """What is being rendered."""
        for process in (self._thinker, self._renderer):
            loop.watch(process, process.poll)

    def obey(self, command: PracticeCommand) -> None:
        if self._ui.blind:
            return
        show, think, settings = self._ui.show, self._thinker.run, self._ui.latest(Settings) or Settings()
        match command:
            case Engrave(lick):
                think(partial(jobs.engrave, lick), show, lambda error: show(Engraved(lick, None, "", str(error))))
            case PlayLick():
                self._player.run(lambda: Rerun(rounds_of(command), 0, listening=True), self._order)
            case AskAgain(take, seed):
                failed = partial(self._no_answer, seed)
                think(partial(another_answer, take, seed, settings), lambda lick: show(Answered(seed, lick)), failed)
            case ListLicks():
                self._change_licks(lambda: None)
            case KeepLick(lick, path):
                self._change_licks(partial(store.keep, lick, licks_folder(), Path(path) if path else None))
            case DeleteLick(path):
                self._change_licks(partial(move_to_trash, Path(path)))
            case ExportLicks(licks, path):
                think(partial(jobs.export, licks, Path(path)), lambda _: self._say_saved(path), self._ui.show_error)
            case MarkTake(path, name, starred):
                self._takes.change(partial(rename, Path(path), name, starred))
            case DeleteTake(path):
                self._takes.change(partial(move_to_trash, Path(path)))
            case RenderTake():
                self._render(command, settings)
            case CancelRender():
                self._end_render()
            case FindWeakPlaces(path):
                think(partial(jobs.weak_places, path), show, lambda error: show(WeakPlaces(path, (), str(error))))

    def close(self) -> None:
        """A lick that was kept at the last moment is still written."""
        self._player.cancel()
        self._thinker.end()
        self._end_render()
        self._files.finish()

    def _no_answer(self, seed: int, error: MilesError) -> None:
        self._ui.show(Answered(seed, None))
        self._ui.show_error(error)

    def _say_saved(self, path: str) -> None:
        self._ui.show(Notice("saved"), Notice("saved", f"Saved {path}", "info"))

    def _change_licks(self, change: Callable[[], object]) -> None:
        self._files.run(change)
        self._files.run(_kept_licks, lambda updates: self._ui.show(*updates))

    def _render(self, order: RenderTake, settings: Settings) -> None:
        def ended(error: MilesError | None) -> None:
            self._end_render()
            if error:
                self._ui.show_error(error)
            else:
                self._say_saved(order.audio_path)

        self._end_render()
        self._audio = Path(order.audio_path)
        self._ui.show(Rendering(0.0))
        self._renderer.run(partial(jobs.render_take, order, settings), lambda _: ended(None), ended)

    def _end_render(self) -> None:
        self._renderer.end()
        if self._audio is not None:
            with contextlib.suppress(OSError):
                self._audio.with_name(f"{self._audio.name}.part").unlink()
            self._audio = None
            self._ui.show(Rendering(None))


def _kept_licks() -> tuple[Licks, Notice]:
    licks, faults = store.kept_in(licks_folder())
    text = f"Left out of the list of licks: {faults[0]}" if faults else ""
    return Licks(tuple((str(path), lick) for path, lick in licks)), Notice("licks", text, "info")
