"""`miles play`: the bridge. The demo, replay and studies start their sessions through here too."""

from __future__ import annotations

import argparse
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from miles_bridge.cli.options import add_settings, applied, changes_from
from miles_bridge.cli.sheet import add_chart_arguments
from miles_bridge.errors import MilesError

if TYPE_CHECKING:
    from miles_bridge.app.session import SessionOptions
    from miles_bridge.protocol.guide import Guide
    from miles_bridge.protocol.timing import Mode, Rerun

_ROLES = {"in_port": "in", "out_port": "out", "band_port": "band"}


def add_session_arguments(parser: argparse.ArgumentParser, command: str) -> None:
    parser.add_argument("sheet", metavar="SHEET", nargs="?", help="a chart file or a bundled tune (default: blues)")
    parser.add_argument("--no-window", action="store_true", help="show one status line in the terminal instead")
    parser.add_argument("--takes", metavar="DIR", type=Path, help="where to save takes (default: your data folder)")
    add_chart_arguments(parser)
    add_settings(parser, command)


def configure(parser: argparse.ArgumentParser) -> None:
    add_session_arguments(parser, "play")


def run(args: argparse.Namespace) -> None:
    run_session(args, "play")


def run_guided(args: argparse.Namespace, guide: Guide) -> int:
    from miles_bridge.app.processes.window import missing_display

    if missing_display():
        raise MilesError("a sitting needs the window for its forms, and there is no display")
    run_session(args, "play", guide=guide)
    return 0


def _can_choose(args: argparse.Namespace, mode: Mode, guide: Guide | None) -> bool:
    """Whether a playlist's song can be left to the window. It cannot if an option is meant for that song."""
    from miles_bridge.app.processes.window import missing_display

    for_the_song = any(getattr(args, name, None) for name in ("bars", "key", "transpose", "tempo_bpm", "band_style"))
    return mode == "play" and not (guide or for_the_song or args.no_window or missing_display())


def run_session(args: argparse.Namespace, mode: Mode, guide: Guide | None = None, rerun: Rerun | None = None) -> None:
    from miles_bridge.app.processes.first import FirstProcesses

    with closing(FirstProcesses()) as first:
        from miles_bridge.app.session import Session

        Session(_options(args, mode, guide, rerun), first).run()


def _options(args: argparse.Namespace, mode: Mode, guide: Guide | None, rerun: Rerun | None) -> SessionOptions:
    """What the command line names must work. What was stored gives way to the defaults if it no longer does."""
    from miles_bridge.app.loaded_tune import LoadedTune, listed_as
    from miles_bridge.app.session import SessionOptions
    from miles_bridge.app.settings_file import read_settings
    from miles_bridge.app.tune_memory import recalled, remembering
    from miles_bridge.folders import settings_file, takes_folder
    from miles_bridge.formats.charts import DEFAULT_TUNE, PlaylistError
    from miles_bridge.protocol.events import Notice

    stored, complaint = read_settings(settings_file())
    notices = [Notice("settings", complaint)]
    given = {name: value for name, value in vars(args).items() if value is not None}
    stored = stored.changed({"tunes": {}} if guide else remembering(stored))
    changes = {name: given[name] for name in ("song", "key", "chord_track") if name in given} | changes_from(args)
    own_tune = recalled(stored, *listed_as(given.get("sheet", DEFAULT_TUNE), given.get("song")))
    if "sheet" in given:
        changes.pop("song", None)
    if given.get("transpose"):
        changes = {"key": None} | changes
    if guide is not None:
        changes["armed"] = False
    if mode == "demo":
        changes = {"in_port": None, "start_on_note": False, "head_choruses": 0, "choruses": None} | changes
    settings = applied(stored.changed(own_tune) if "sheet" in given else stored, changes)
    takes: Path = given.get("takes", takes_folder()).expanduser()
    if takes.exists() and not takes.is_dir():
        raise MilesError(f"--takes needs a folder, and {takes} is a file")

    def load() -> LoadedTune:
        try:
            return LoadedTune.of(settings, given.get("bars"), given.get("transpose", 0))
        except MilesError as error:
            if isinstance(error, PlaylistError) and "sheet" in given and _can_choose(args, mode, guide):
                meanwhile = settings.changed(recalled(stored, DEFAULT_TUNE, None))
                return replace(LoadedTune.of(meanwhile), playlist=args.sheet)
            if {"sheet", "song", "bars", "key"} & set(given):
                raise
            notices.append(
                Notice("tune", f"The tune in {settings_file()} does not open, so the blues is loaded. {error}")
            )
            return LoadedTune.of(settings.changed(own_tune | changes), None, given.get("transpose", 0))

    required = [role for name, role in _ROLES.items() if changes.get(name)]
    required += ["midi"] * bool(required or changes.get("midi_api")) + ["partner"] * bool(
        {"partner", "solo", "artist"} & set(changes)
    )
    return SessionOptions(load, takes, mode, not given.get("no_window"), tuple(required), rerun, guide, notices)
