"""Takes as standard MIDI files. What MIDI cannot say is JSON in the first track; see docs/takes.md."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import msgspec

from miles_bridge.errors import MilesError
from miles_bridge.formats.midi import MAX_BEATS, MidiSong, Track, midi_bytes, read_midi
from miles_bridge.music.backing import CHANNELS, PROGRAMS, Part
from miles_bridge.music.chart import Bar, Chart
from miles_bridge.music.form.marks import MAX_BARS
from miles_bridge.music.midi_events import PROGRAM, MidiEvent, is_channel_message, key_events, played_notes
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Take, Turn

FORMAT_VERSION = 1
PLAYER_TRACK, MILES_TRACK = "Player", "MILES"


@dataclass(frozen=True)
class _Version:
    format_version: int


@dataclass(frozen=True)
class _Metadata(_Version):
    partner: str
    seed: int
    started: str
    chart: Chart
    turns: tuple[Turn, ...]
    before_start: tuple[MidiEvent, ...]
    """What the player played before tick 0."""


def take_bytes(take: Take) -> bytes:
    early = tuple(event for event in take.player_events if event.beat < 0)
    metadata = _Metadata(FORMAT_VERSION, take.partner, take.seed, take.started, take.chart, take.turns, early)
    tracks = (
        Track(PLAYER_TRACK, tuple(event for event in take.player_events if event.beat >= 0)),
        Track(MILES_TRACK, key_events(take.miles_notes)),
        *(_band_track(part, notes) for part, notes in sorted(take.band_notes.items())),
    )
    bars = take.changes.bars or take.chart.bars[:1]
    meters = tuple(
        (beat, bar.meter)
        for index, (beat, bar) in enumerate(zip(take.changes.barlines_beats, bars, strict=False))
        if index == 0 or bar.meter != bars[index - 1].meter
    )
    markers = tuple((turn.start_beats, turn_label(take.chart, turn)) for turn in take.turns)
    song = MidiSong(tracks, take.tempos, meters, markers, msgspec.json.encode(metadata))
    return midi_bytes(song, f"{take.chart.title} (take)")


def _band_track(part: Part, notes: tuple[Note, ...]) -> Track:
    program = [MidiEvent(0.0, (PROGRAM | CHANNELS[part], PROGRAMS[part]))] if part in PROGRAMS else []
    return Track(part.title(), (*program, *key_events((n for n in notes if n.onset_beats >= 0), CHANNELS[part])))


def turn_label(chart: Chart, turn: Turn) -> str:
    side = "Head" if turn.head else PLAYER_TRACK if turn.side == "player" else MILES_TRACK
    place = f"{side}: {chart.place(turn.song_bar)}" if turn.song_bar >= 0 else "count-in"
    return f"Jump to {place}" if turn.jump else place


def is_take(path: Path) -> bool:
    """Whether the file is a MIDI file that MILES wrote."""
    try:
        return bool(read_midi(path).private)
    except (MilesError, OSError):
        return False


def read_take(path: Path) -> Take:
    return take_of(read_midi(path), str(path))


def take_of(song: MidiSong, name: str) -> Take:
    """The take in a MIDI file, which errors call `name`."""
    if not song.private:
        raise MilesError(f"{name} is a MIDI file, but not a take that MILES saved")
    try:
        version = msgspec.json.decode(song.private, type=_Version).format_version
        if version > FORMAT_VERSION:
            raise MilesError(f"{name} was saved by a newer MILES (take format {version}); update MILES to open it")
        metadata = msgspec.json.decode(song.private, type=_Metadata)
        _check(metadata, song)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise MilesError(f"{name} is a damaged take: {error}") from None
    events = {track.name: track.events for track in song.tracks}
    return Take(
        metadata.chart,
        metadata.partner,
        metadata.seed,
        metadata.started,
        song.tempos,
        metadata.turns,
        metadata.before_start + events.get(PLAYER_TRACK, ()),
        played_notes(events.get(MILES_TRACK, ())),
        {part: played_notes(events[part.title()]) for part in CHANNELS if part.title() in events},
    )


def _check(metadata: _Metadata, song: MidiSong) -> None:
    chart, turns = metadata.chart, metadata.turns
    if not chart.bars or not all(map(_is_playable, chart.bars)):
        raise ValueError("its chart has no bars, or an impossible one")
    if not turns or any(turn.bar_count < 1 or abs(turn.song_bar) > 10**9 for turn in turns):
        raise ValueError("it has no turns, or an impossible one")
    if any(turn.bar_count > MAX_BARS for turn in turns):
        raise ValueError("a turn has too many bars")
    if any(event.beat > turns[-1].end_beats + MAX_BEATS for track in song.tracks for event in track.events[-1:]):
        raise ValueError("its notes go on long after its last turn")
    joins = [(turns[0].start_beats, 0.0), *((after.start_beats, turn.end_beats) for turn, after in pairwise(turns))]
    joins += [(t.length_beats, chart.beat_of(t.song_bar + t.bar_count) - chart.beat_of(t.song_bar)) for t in turns]
    if not all(math.isclose(found, wanted, abs_tol=1e-3) for found, wanted in joins):
        raise ValueError("its turns do not fit its chart")
    if not all(is_channel_message(event.message) and -MAX_BEATS < event.beat < 0 for event in metadata.before_start):
        raise ValueError("its pickup notes are not MIDI")


def _is_playable(bar: Bar) -> bool:
    count, unit = bar.meter
    classes = [
        pitch_class
        for change in bar.chords
        for pitch_class in (change.chord.root, change.chord.bass, *change.chord.tones)
        if pitch_class is not None
    ]
    return (
        1 <= count <= 255
        and unit in (1, 2, 4, 8, 16, 32, 64, 128)
        and bool(bar.chords)
        and all(0 <= change.beat < bar.beats for change in bar.chords)
        and all(0 <= pitch_class < 12 for pitch_class in classes)
    )
