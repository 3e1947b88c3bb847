"""`miles answer`: trade with a recorded keyboard track."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from miles_bridge.cli.options import add_settings, applied, changes_from
from miles_bridge.cli.sheet import add_chart_arguments, chart_from
from miles_bridge.errors import MilesError

if TYPE_CHECKING:
    from miles_bridge.formats.midi import MidiSong
    from miles_bridge.music.chart import Chart
    from miles_bridge.music.midi_events import MidiEvent
    from miles_bridge.music.take import Take

MAX_ALTERNATIVES = 100
_DRUM_CHANNEL = 9


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sheet", metavar="SHEET", help="a chart file or a bundled tune's name")
    parser.add_argument("calls", metavar="CALLS.mid", type=Path, help="your playing, or a take")
    parser.add_argument("-o", "--output", metavar="OUT.mid", type=Path, required=True, help="the take to write")
    parser.add_argument("--track", action="append", help="the name or number of a track that you played; repeatable")
    parser.add_argument("--alternatives", metavar="N", type=int, default=1, help="write OUT.mid, OUT-2.mid and so on")
    parser.add_argument("--band", action="store_true", help="add bass, drums and comping")
    add_chart_arguments(parser)
    add_settings(parser, "answer")


def run(args: argparse.Namespace) -> None:
    from dataclasses import replace

    from miles_bridge.app.offline import trade
    from miles_bridge.band.arrange import arrange
    from miles_bridge.formats.files import write_whole
    from miles_bridge.formats.midi import read_midi
    from miles_bridge.music.midi_events import is_press
    from miles_bridge.music.take import Tempo
    from miles_bridge.protocol.settings import Settings
    from miles_bridge.takes.file import take_bytes

    settings = applied(Settings(), changes_from(args))
    for flag, given in (("--band-style", settings.band_style), ("--mute", settings.muted_parts)):
        if given and not args.band:
            raise MilesError(f"{flag} has no effect without --band")
    if not 1 <= args.alternatives <= MAX_ALTERNATIVES:
        raise MilesError(f"--alternatives takes a whole number from 1 to {MAX_ALTERNATIVES}, not {args.alternatives}")
    first: Path = args.output
    paths = [first, *(first.parent / f"{first.stem}-{n}{first.suffix}" for n in range(2, args.alternatives + 1))]
    for path in paths:
        _refuse_to_overwrite(path, args.calls)
    song, chart = read_midi(args.calls), chart_from(args.sheet, args)
    form_start = settings.form_start_bar
    if song.private and form_start > 1:
        raise MilesError(f"--form-start has no effect on {args.calls}: it is a take, which begins with its form")
    song = song.since(song.downbeat(form_start))
    events = _calls(song, args.calls, args.track)
    presses = [event.beat for event in events if is_press(event.message)]
    if form_start > 1 and presses and presses[-1] < 0:
        raise MilesError(f"{args.calls} has no notes from bar {form_start} on; check --form-start")
    tempos = [Tempo(0.0, settings.tempo_bpm)] if settings.tempo_bpm else song.tempos
    said: set[str] = set()

    def say(text: str) -> None:
        if text not in said:
            said.add(text)
            print(text, file=sys.stderr)

    for doubt in _doubts(song, chart, args.calls, settings.tempo_bpm is not None):
        say(doubt)
    for index, path in enumerate(paths):
        seed = (settings.seed or 0) + index
        backing = arrange(chart, settings.band_style, seed, tempos[0].bpm) if args.band else None
        take = trade(chart, replace(settings, seed=seed), events, tempos, backing, lambda notice: say(notice.text))
        write_whole(path, take_bytes(take))
        if not take.player_notes:
            say(f"{args.calls} has no notes, so MILES had nothing to reply to and played its turns on its own.")
        elif (song_bar := _entry_in_miles_turn(take)) is not None:
            say(
                f"The playing in {args.calls} starts in MILES's turn, at the file's bar {form_start + song_bar}, "
                "and MILES answers only what is played in yours. "
                "--first says who has the first turn, and --form-start the bar on which the form begins."
            )
        answers = sum(turn.side == "miles" for turn in take.turns)
        print(f"{path}: {answers} answer{'s' * (answers != 1)} by {take.partner}, seed {seed}")


def _refuse_to_overwrite(path: Path, calls: Path) -> None:
    """Only this command's own results may be replaced, since they can be made again."""
    from miles_bridge.takes.file import is_take, read_take

    if path.is_dir():
        raise MilesError(f"{path} is a folder; -o takes a file's name")
    if not path.exists():
        return
    remade = path.is_file() and (path.stat().st_size == 0 or (is_take(path) and not read_take(path).started))
    if not remade or path.samefile(calls):
        raise MilesError(f"{path} already exists, and MILES will not overwrite it; choose another name")


def _entry_in_miles_turn(take: Take) -> int | None:
    """The song bar of the player's first note, if that is MILES's and the note is no pickup."""
    from miles_bridge.music.line import PICKUP_BEATS, PUSH_BEATS

    onset = min(note.onset_beats for note in take.player_notes)
    for turn in take.turns:
        if turn.side == "miles" and turn.start_beats - PUSH_BEATS <= onset < turn.end_beats - PICKUP_BEATS:
            return take.chart.bar_at(onset + PUSH_BEATS)
    return None


def _calls(song: MidiSong, path: Path, tracks: list[str] | None) -> tuple[MidiEvent, ...]:
    """Tracks of one name, or unnamed on one channel, are one pianist's hands. Drums are left out."""
    from miles_bridge.takes.file import MILES_TRACK, PLAYER_TRACK, take_of

    if tracks:
        return song.events_of(tracks)
    if song.private:
        return take_of(song, str(path)).player_events
    if any(track.name == PLAYER_TRACK for track in song.tracks):
        return song.events_of([PLAYER_TRACK])
    others = [track for track in song.tracks if track.name != MILES_TRACK]
    channels = {channel for track in others for channel in track.channels}
    channels = channels - {_DRUM_CHANNEL} or channels
    playing = [track for track in others if track.channels & channels]
    if len({(track.label, track.label or min(track.channels)) for track in playing}) > 1:
        raise MilesError(f"{path} has several tracks ({song.track_list()}); say which are yours with --track")
    events = (event for track in playing for event in track.events if event.message[0] & 0x0F in channels)
    return tuple(sorted(events, key=lambda event: event.beat))


def _doubts(song: MidiSong, chart: Chart, path: Path, tempo_given: bool) -> Iterator[str]:
    yield from chart.guesses
    if not (song.has_tempo or tempo_given):
        yield f"{path} has no tempo, so it is played at 120 bpm; --tempo sets another."
    if song.meters and (meter := song.meters[0][1])[0] * 4 / meter[1] != chart.bars[0].beats:
        yield "{} is in {}/{}, but its beats are counted in the chart's {}/{}.".format(
            path, *meter, *chart.bars[0].meter
        )
