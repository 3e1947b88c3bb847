"""Finding and reading what is to be analysed: takes, and a DAW's own exports cut into turns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from miles_bridge.analysis.features import heard_at
from miles_bridge.analysis.measures import MOST_IN_FULL
from miles_bridge.analysis.name_order import in_counting_order
from miles_bridge.engine.plan import Plan
from miles_bridge.errors import MilesError
from miles_bridge.formats.midi import MidiSong, read_midi
from miles_bridge.music.chart import Chart
from miles_bridge.music.line import LANDING_BEATS, PICKUP_BEATS
from miles_bridge.music.midi_events import MidiEvent, is_press, key_events, played_notes
from miles_bridge.music.notes import Note
from miles_bridge.music.take import FOLLOWING_BARS, Take
from miles_bridge.protocol.settings import Settings
from miles_bridge.takes.file import MILES_TRACK, PLAYER_TRACK, take_of

MIDI_SUFFIXES = (".mid", ".midi", ".smf")
MAX_EXPORT_BARS = 20_000
_SOME_MISPLACED, _TOO_MANY_MISPLACED = 0.08, 0.4
"""Shares of MILES's notes in the player's turns."""

Warn = Callable[[str], None]


@dataclass(frozen=True)
class Export:
    """What a DAW's file does not say about itself."""

    chart: Chart
    settings: Settings
    """For the turns, the feel and the bar on which the form starts."""
    player_tracks: Sequence[str] = ()
    miles_tracks: Sequence[str] = ()


def read_takes(paths: Sequence[Path], export: Export | None, warn: Warn, to_hear: bool) -> list[tuple[str, Take]]:
    """(name, take) for each file, and each MIDI file in a folder. One in a folder that cannot be read is left out.

    The band is most of a file, so it is read only for a few takes that are `to_hear`.
    """
    files = [path for given in paths for path in (_in_folder(given) if given.is_dir() else [given])]
    found: dict[Path, tuple[Path, Take]] = {}
    for path in files:
        try:
            found[path.resolve()] = path, _read(path, export, warn, to_hear and len(files) <= MOST_IN_FULL)
        except MilesError as error:
            if path in paths:
                raise
            warn(f"left out: {error}")
    if not found:
        raise MilesError(f"none of the MIDI files in {', '.join(map(str, paths))} can be analysed")
    uses = Counter(path.name for path, _ in found.values())
    return [(_as_text(path.name if uses[path.name] == 1 else str(path)), take) for path, take in found.values()]


def _in_folder(folder: Path) -> list[Path]:
    files = [path for path in folder.glob("[!.]*") if path.suffix.lower() in MIDI_SUFFIXES and path.is_file()]
    if not files:
        raise MilesError(f"{folder} holds no takes")
    return in_counting_order(sorted(files, key=lambda path: (path.name.casefold(), path.name)))


def _as_text(name: str) -> str:
    return name.encode("utf-8", "replace").decode()


def _read(path: Path, export: Export | None, warn: Warn, band: bool) -> Take:
    song = read_midi(path, band=band)
    if song.private:
        return take_of(song, str(path))
    if export is None:
        raise MilesError(f"{path} is not a take that MILES saved; for a DAW's export, name its chart with --sheet")
    try:
        return _cut(song, export, lambda text: warn(f"{path}: {text}"))
    except MilesError as error:
        raise MilesError(f"{path}: {error}") from None


def _presses(events: Sequence[MidiEvent]) -> int:
    return sum(is_press(event.message) for event in events)


def _sides(song: MidiSong, export: Export) -> tuple[Sequence[MidiEvent], Sequence[MidiEvent]]:
    """The player's events and MILES's. Tracks called Player and MILES need no naming."""
    playing = [track.name.casefold() for track in song.tracks if track.has_notes]
    if not playing:
        raise MilesError("it has no notes")

    def events(named: Sequence[str], usual: str, option: str) -> Sequence[MidiEvent]:
        if not named and usual.casefold() not in playing:
            raise MilesError(f"say which track is which with {option}; the tracks with notes are {song.track_list()}")
        return song.events_of(named or [usual])

    player = events(export.player_tracks, PLAYER_TRACK, "--player and --miles")
    alone = not export.miles_tracks and _presses(player) >= sum(_presses(track.events) for track in song.tracks)
    return player, () if alone else events(export.miles_tracks, MILES_TRACK, "--miles")


def _cut(song: MidiSong, export: Export, warn: Warn) -> Take:
    chart, settings = export.chart, export.settings
    song = song.since(song.downbeat(settings.form_start_bar))
    player, miles = map(list, _sides(song, export))
    last_beat = max((event.beat for event in player + miles if is_press(event.message)), default=-1.0)
    if last_beat < 0:
        raise MilesError(f"those tracks have no notes from bar {settings.form_start_bar} on")
    if chart.bar_at(last_beat) > MAX_EXPORT_BARS:
        raise MilesError(f"it is longer than the limit for an export, {MAX_EXPORT_BARS:,} bars")
    plan = Plan.of(chart, settings)
    turns = plan.turns(max(last_beat - LANDING_BEATS, 1e-6) + 1e-6)
    # A last note across the barline closes its turn, unless it is the player's and opens one of theirs.
    last_heard = max((heard_at(note.onset_beats, note.length_beats) for note in played_notes(player)), default=0.0)
    if last_heard > turns[-1].end_beats and turns[-1].side == "miles":
        turns = plan.turns(last_heard)
    bar_count = turns[-1].song_bar + turns[-1].bar_count
    take = Take(
        chart,
        partner="",
        seed=0,
        started="",
        tempos=song.tempos,
        turns=tuple(turns),
        player_events=tuple(player),
        miles_notes=played_notes(miles),
        bars=plan.bars(0, bar_count),
        following=tuple(bar.bar for bar in plan.bars(bar_count, FOLLOWING_BARS)),
    )

    def in_miles_turn(note: Note, slack: float = 0.0) -> bool:
        return take.bars[take.changes.bar_at(note.onset_beats + slack)].side == "miles"

    if player == miles:
        # MILES's last eighth ends at the barline, and the player's push sounds on past it.
        early = (note for note in take.miles_notes if in_miles_turn(note, 0.1))
        own = tuple(note for note in early if in_miles_turn(note, heard_at(0.0, note.length_beats)))
        return replace(take, player_events=key_events(set(take.miles_notes) - set(own)), miles_notes=own)
    reaches = (0.0, PICKUP_BEATS, -LANDING_BEATS)
    misplaced = sum(not any(in_miles_turn(note, reach) for reach in reaches) for note in take.miles_notes)
    share = misplaced / max(len(take.miles_notes), 1)
    if share > _SOME_MISPLACED:
        doubt = f"{share:.0%} of MILES's notes fall in the player's turns; check --first, --trade and --form-start"
        if share > _TOO_MANY_MISPLACED:
            raise MilesError(f"{doubt}, and which track is which")
        warn(doubt)
    return take
