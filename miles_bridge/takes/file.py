"""Takes as standard MIDI files. What MIDI cannot say is JSON in the first track; see docs/takes.md."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import msgspec

from miles_bridge.errors import MilesError
from miles_bridge.formats.midi import MAX_BEATS, MidiSong, Track, midi_bytes, read_midi
from miles_bridge.formats.versions import Versioned, check_version, version_in
from miles_bridge.music.backing import CHANNELS, PROGRAMS
from miles_bridge.music.bars import TakeBar
from miles_bridge.music.chart import Bar, Chart
from miles_bridge.music.form.marks import MAX_BARS
from miles_bridge.music.midi_events import PROGRAM, MidiEvent, is_channel_message, key_events, played_notes
from miles_bridge.music.notes import Note, to_ticks
from miles_bridge.music.take import Take, Turn
from miles_bridge.protocol.events import PERFORMER_CHANNELS, Performer
from miles_bridge.takes.replay import parts_of
from miles_bridge.takes.stored_bars import FormBar, Run, packed, unpacked

FORMAT_VERSION = 2
PLAYER_TRACK, MILES_TRACK, LEFT_HAND_TRACK = "Player", "MILES", "MILES left hand"
_TRACKS: dict[Performer, str] = {
    "miles": MILES_TRACK,
    "drum-solo": MILES_TRACK,
    "left-hand": LEFT_HAND_TRACK,
    "melody": "Melody",
    **{part: part.title() for part in CHANNELS},
}
_MAX_FORMAT_1_BARS = 500_000
"""Over a week of playing. Format 1 only counts its bars, so a small file could claim any number."""
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class _Metadata(Versioned):
    partner: str
    seed: int
    started: str
    chart: Chart
    turns: tuple[Turn, ...]
    before_start: tuple[MidiEvent, ...]
    """What the player played before tick 0."""
    form_bars: tuple[FormBar, ...] = ()
    runs: tuple[Run, ...] = ()
    """Format 1 lacks these and all below. Its bars are those of its chart, repeated."""
    following: tuple[Bar, ...] = ()
    early_notes: tuple[tuple[str, Note], ...] = ()
    """The notes of the other tracks that began before tick 0."""


def take_bytes(take: Take) -> bytes:
    parts = [(who, notes) for who, notes in parts_of(take) if notes or who == "miles"]
    tracks = {PLAYER_TRACK: [event for event in take.player_events if event.beat >= 0]}
    for who, notes in parts:
        events = tracks.setdefault(_TRACKS[who], [])
        if (program := next((number for part, number in PROGRAMS.items() if part == who), None)) is not None:
            events.append(MidiEvent(0.0, (PROGRAM | PERFORMER_CHANNELS[who], program)))
        events += key_events(_as_sounded(n for n in notes if to_ticks(n.onset_beats) >= 0), PERFORMER_CHANNELS[who])
    tracks[MILES_TRACK] += (event for event in take.miles_expression if event.beat >= 0)
    tracks[MILES_TRACK].sort()
    metadata = _Metadata(
        FORMAT_VERSION,
        take.partner,
        take.seed,
        take.started,
        take.chart,
        take.turns,
        tuple(event for event in take.player_events if event.beat < 0),
        *packed(take.bars),
        take.following,
        tuple((_TRACKS[who], note) for who, notes in parts for note in notes if to_ticks(note.onset_beats) < 0),
    )
    song = MidiSong(
        tuple(Track(name, tuple(events)) for name, events in tracks.items()),
        take.tempos,
        _changes_in(take.bars, lambda one: one.bar.meter),
        tuple((turn.start_beats, turn_label(take, turn)) for turn in take.turns),
        msgspec.json.encode(metadata),
        tuple((beat, key) for beat, key in _changes_in(take.bars, lambda one: one.key) if key),
    )
    return midi_bytes(song, f"{take.chart.title} (take)")


def _as_sounded(notes: Iterable[Note]) -> list[Note]:
    """A key is released before it is struck again."""
    sounded: list[Note] = []
    latest: dict[int, int] = {}
    for note in notes:
        index = latest.get(note.pitch)
        if index is not None and (held := sounded[index]).onset_beats < note.onset_beats < held.end_beats:
            sounded[index] = held.spanning(held.onset_beats, note.onset_beats)
        latest[note.pitch] = len(sounded)
        sounded.append(note)
    return sounded


def _changes_in(bars: Sequence[TakeBar], value_of: Callable[[TakeBar], _Value]) -> tuple[tuple[float, _Value], ...]:
    changed = (bar for before, bar in pairwise(bars) if value_of(bar) != value_of(before))
    return tuple((bar.start_beats, value_of(bar)) for bar in (*bars[:1], *changed))


def turn_label(take: Take, turn: Turn) -> str:
    bar = take.bars_of(turn)[0]
    side = "Head" if turn.head else PLAYER_TRACK if turn.side == "player" else MILES_TRACK
    tune = "" if bar.title in ("", take.chart.title) else f" of {bar.title}"
    place = f"{side}: {bar.place}{tune}" if bar.song_bar >= 0 else "count-in"
    return f"Jump to {place}" if turn.jump else place


def is_take(path: Path) -> bool:
    """Whether the file is a MIDI file that MILES wrote."""
    try:
        return bool(read_midi(path, sides=False).private)
    except (MilesError, OSError):
        return False


def read_take(path: Path, *, band: bool = True) -> Take:
    return take_of(read_midi(path, band=band), str(path))


def take_of(song: MidiSong, name: str) -> Take:
    """The take in a MIDI file, which errors call `name`."""
    if not song.private:
        raise MilesError(f"{name} is a MIDI file, but not a take that MILES saved")
    try:
        check_version(version_in(song.private), FORMAT_VERSION, name, "take")
        metadata = msgspec.json.decode(song.private, type=_Metadata)
        _check(metadata, song)
        take = _take(metadata, song)
        _check_bars(take)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise MilesError(f"{name} is a damaged take: {error}") from None
    return take


def _take(metadata: _Metadata, song: MidiSong) -> Take:
    events = {track.name: track.events for track in song.tracks}

    own, kit = events.get(MILES_TRACK, ()), PERFORMER_CHANNELS["drum-solo"]
    on_kit = [event for event in own if event.message[0] & 0x0F == kit]
    events[MILES_TRACK] = tuple(event for event in own if event.message[0] & 0x0F != kit)

    def notes(track: str) -> tuple[Note, ...]:
        return (
            *sorted(note for name, note in metadata.early_notes if name == track),
            *played_notes(events.get(track, ())),
        )

    return Take(
        metadata.chart,
        metadata.partner,
        metadata.seed,
        metadata.started,
        song.tempos,
        metadata.turns,
        metadata.before_start + events.get(PLAYER_TRACK, ()),
        notes(MILES_TRACK),
        {part: notes(part.title()) for part in CHANNELS if part.title() in events},
        notes(LEFT_HAND_TRACK),
        unpacked(metadata.form_bars, metadata.runs),
        metadata.following,
        played_notes(on_kit),
        notes(_TRACKS["melody"]),
    )


def _check(metadata: _Metadata, song: MidiSong) -> None:
    chart, turns, form_bars = metadata.chart, metadata.turns, metadata.form_bars
    if not chart.bars or not all(map(is_playable, (*chart.bars, *metadata.following, *(one.bar for one in form_bars)))):
        raise ValueError("its chart has no bars, or an impossible one")
    if not all(0 <= key.tonic < 12 for key in (chart.key, *(one.key for one in form_bars)) if key):
        raise ValueError("it has an impossible key")
    if not all(0 <= one.form_bar < one.form_bars <= MAX_BARS for one in form_bars):
        raise ValueError("a bar lies outside its chorus")
    if not turns or any(turn.bar_count < 1 or abs(turn.song_bar) > 10**9 for turn in turns):
        raise ValueError("it has no turns, or an impossible one")
    if metadata.format_version > 1 and not any(run.bars for run in metadata.runs):
        raise ValueError("it has no bars")
    if metadata.format_version < 2 and sum(turn.bar_count for turn in turns) > _MAX_FORMAT_1_BARS:
        raise ValueError("its turns have too many bars")
    if any(event.beat > turns[-1].end_beats + MAX_BEATS for track in song.tracks for event in track.events[-1:]):
        raise ValueError("its notes go on long after its last turn")
    if not all(is_channel_message(event.message) and -MAX_BEATS < event.beat < 0 for event in metadata.before_start):
        raise ValueError("its pickup notes are not MIDI")
    if not all(_is_early(note) for _, note in metadata.early_notes):
        raise ValueError("its pickup notes are not MIDI")


def _check_bars(take: Take) -> None:
    if sum(turn.bar_count for turn in take.turns) != len(take.bars):
        raise ValueError("its turns do not fit its bars")
    first, start_beats = 0, 0.0
    for turn in take.turns:
        first += turn.bar_count
        joins = (turn.start_beats, start_beats), (turn.end_beats, take.bars[first - 1].end_beats)
        if not all(math.isclose(found, wanted, abs_tol=1e-3) for found, wanted in joins):
            raise ValueError("its turns do not fit its bars")
        start_beats = turn.end_beats


def _is_early(note: Note) -> bool:
    timed = -MAX_BEATS < note.onset_beats < 0 <= note.length_beats < MAX_BEATS
    return timed and 0 <= note.pitch < 128 and 0 <= note.velocity < 128


def is_playable(bar: Bar) -> bool:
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
