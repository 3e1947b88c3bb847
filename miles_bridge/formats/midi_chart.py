"""A chart from a MIDI file: the chords that its markers name, or else those that its notes spell."""

from __future__ import annotations

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median

import numpy as np

from miles_bridge.errors import MilesError
from miles_bridge.formats.midi import MidiSong, read_midi
from miles_bridge.formats.midi_markers import marked_chords, with_marked
from miles_bridge.music.chart import Change
from miles_bridge.music.chords.chord import NO_CHORD
from miles_bridge.music.chords.key import likely_key
from miles_bridge.music.form.marks import MAX_BARS, Sheet, WrittenBar, checked_meter
from miles_bridge.music.midi_events import DRUM_CHANNEL, MidiEvent, played_notes
from miles_bridge.music.notes import Note
from miles_bridge.recognition.barring import Meter, barred, pulses_of
from miles_bridge.recognition.listening import chord_share, feel_of, is_line, keeps_to_click
from miles_bridge.recognition.names import spelled
from miles_bridge.recognition.pedal import sounding_notes
from miles_bridge.recognition.recogniser import recognise

MAX_BEATS = 16_000
_DRUM_TRACK = re.compile(r"\b(?:drums?|drumkit|kit|perc|percussion|kick|snare|hi-? ?hats?|click)\b", re.IGNORECASE)
_HIGHEST_BASS = 55
_SLACK_BEATS = 0.25


def read_midi_chart(path: Path, chord_track: str | None = None) -> Sheet:
    """Bar 1 is the file's start."""
    try:
        song = read_midi(path)
    except MilesError as error:
        raise MilesError(str(error).replace(str(path), "it", 1)) from None
    parts = [song.events_of([chord_track])] if chord_track else _pitched_tracks(song)
    keys = [played_notes(events) for events in parts]
    notes = [note for index in _harmonic(keys) for note in sounding_notes(parts[index])]
    markers = marked_chords(song.markers)
    end_beats = max((_end_beats(part) for part in keys if part), default=0.0)
    meters = _meters(song, max(end_beats, markers[-1].beat + _SLACK_BEATS if markers else 0.0))
    fault = _fault(song, keys, chord_track)
    heard = [Change(0.0, NO_CHORD)] if fault else _recognised(notes, meters)
    if not song.meters and _in_three(markers or heard):
        meters = [(3, 4)] * math.ceil(max(end_beats, (markers or heard)[-1].beat + 1) / 3)
    key = likely_key(barred(heard, meters))
    changes = with_marked([replace(c, chord=spelled(c.chord, key)) for c in heard], markers)
    if fault and all(change.chord.root is None for change in changes):
        raise MilesError(fault)
    sheet = Sheet()
    for number, bar in enumerate(barred(changes, meters), 1):
        sheet.add(WrittenBar(number, bar.meter, list(bar.chords)))
    sheet.bars[0].tempo_bpm = _main_tempo_bpm(song, end_beats)
    if feel := feel_of([note for part in keys for note in part]):
        sheet.bars[0].words.append(feel)
    return sheet


def _pitched_tracks(song: MidiSong) -> list[list[MidiEvent]]:
    tracks = (t for t in song.tracks if t.channel is not None or not _DRUM_TRACK.search(t.name) or _is_alone(song))
    return [[e for e in track.events if track.is_mpe or e.message[0] & 0x0F != DRUM_CHANNEL] for track in tracks]


def _is_alone(song: MidiSong) -> bool:
    """A file's only track is named after the song."""
    return sum(track.has_notes for track in song.tracks) == 1


def _harmonic(parts: Sequence[Sequence[Note]]) -> list[int]:
    """Which parts to hear. Melodies are left out where another part has chords all through."""
    span = max((part[-1].onset_beats for part in parts if part), default=0.0)
    melodies = {i for i, part in enumerate(parts) if part and is_line(part) and _middle(part) > _HIGHEST_BASS}
    chordal = (part for i, part in enumerate(parts) if part and i not in melodies and chord_share(part) > 0.4)
    covered = any(_end_beats(part) - part[0].onset_beats > 0.75 * span for part in chordal)
    return [index for index in range(len(parts)) if not (covered and index in melodies)]


def _middle(notes: Sequence[Note]) -> float:
    return median(note.pitch for note in notes)


def _end_beats(notes: Sequence[Note]) -> float:
    """A release that hangs over a barline by a beat or less opens no bar."""
    return max(max(note.end_beats - 1, min(note.onset_beats + _SLACK_BEATS, note.end_beats)) for note in notes)


def _fault(song: MidiSong, parts: Sequence[Sequence[Note]], chord_track: str | None) -> str:
    """Why no chords can be had from the notes, if so."""
    notes = sorted(note for part in parts for note in part)
    where = f"the track {chord_track!r}" if chord_track else "it"
    if not notes:
        only = "only drums" if not chord_track and any(track.has_notes for track in song.tracks) else "no notes"
        return f"{where} has no harmony: it holds {only}, and MILES needs chords to play over"
    if is_line(notes):
        others = f"; the tracks with notes are {song.track_list()}" if chord_track and not _is_alone(song) else ""
        return f"{where} has no harmony: it holds a single line, and MILES needs chords to play over{others}"
    if not keeps_to_click(notes):
        return (
            f"{where} was not played to a click: the notes do not follow the file's beats, so MILES cannot find the "
            "bars. Quantise it or map its tempo in the DAW, and export it again"
        )
    return ""


def _meters(song: MidiSong, end_beats: float) -> list[Meter]:
    """One for each bar. A time signature in mid-bar cuts that bar short."""
    starts = [beat for beat, _ in song.meters]
    meters: list[Meter] = []
    downbeat = 0.0
    while downbeat < end_beats - 1e-6 or not meters:
        if len(meters) == MAX_BARS or downbeat > MAX_BEATS:
            raise MilesError(f"it is longer than the limit for charts, {MAX_BARS} bars or {MAX_BEATS} beats")
        coming = bisect_right(starts, downbeat + _SLACK_BEATS)
        count, unit = checked_meter(*song.meters[coming - 1][1]) if coming else (4, 4)
        if coming < len(starts):
            count = min(count, max(round((starts[coming] - downbeat) * unit / 4), 1))
        meters.append((count, unit))
        downbeat += count * 4 / unit
    return meters


def _recognised(notes: Sequence[Note], meters: Sequence[Meter]) -> list[Change]:
    """The recogniser counts pulses, which in some meters are not quarter notes."""
    pulses, downbeat = [], 0.0
    for meter in meters:
        pulses += [downbeat + beat for beat in pulses_of(meter)]
        downbeat += meter[0] * 4 / meter[1]
    if (edges := [*pulses, downbeat]) != list(range(len(edges))):
        times = np.interp([(note.onset_beats, note.end_beats) for note in notes], edges, range(len(edges)))
        notes = [note.spanning(*span) for note, span in zip(notes, times.tolist(), strict=True)]
    return [replace(change, beat=pulses[int(change.beat)]) for change in recognise(notes, len(pulses))]


def _in_three(changes: Sequence[Change]) -> bool:
    """For a file with no time signature: whether the chords change on every third beat, and not every second."""
    beats = [round(change.beat) for change in changes[1:]]
    return sum(beat % 3 == 0 for beat in beats) > max(0.75 * len(beats), sum(beat % 2 == 0 for beat in beats))


def _main_tempo_bpm(song: MidiSong, end_beats: float) -> float | None:
    """The tempo that lasts longest."""
    lengths = Counter[float]()
    for (beat, bpm), (end, _) in pairwise([*((t.beat, t.bpm) for t in song.tempos), (end_beats + 1, 0.0)]):
        lengths[round(bpm, 2)] += math.ceil(min(end, end_beats + 1) - beat)
    return lengths.most_common(1)[0][0] if song.has_tempo else None
