"""Licks as MIDI files that begin on a barline."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from miles_bridge.formats.files import write_whole
from miles_bridge.formats.midi import MidiSong, Track, midi_bytes
from miles_bridge.music.backing import CHANNELS
from miles_bridge.music.chart import Key
from miles_bridge.music.lick import Lick
from miles_bridge.music.midi_events import MidiEvent, key_events
from miles_bridge.music.take import Tempo
from miles_bridge.takes.names import file_words


def licks_midi(licks: Sequence[Lick], title: str) -> bytes:
    """One after another on one track, a bar apart, each with a marker on its first downbeat.

    A pickup gets a whole bar before that, so that every barline is one of the file's.
    """
    events: list[MidiEvent] = []
    tempos, meters, markers = [], dict[float, tuple[int, int]](), []
    keys: list[tuple[float, Key]] = []
    start = 0.0
    for lick in licks:
        first = lick.bars[0]
        downbeat = start + math.ceil(lick.pickup_beats / first.bar.beats) * first.bar.beats
        tempos.append(Tempo(start, lick.tempo_bpm))
        keys += [(start, first.key)] if first.key else []
        markers.append((downbeat, lick.name))
        meter = meters[start] = first.bar.meter
        for bar in lick.bars:
            if bar.bar.meter != meter:
                meter = meters[downbeat + bar.start_beats] = bar.bar.meter
        for notes, channel in ((lick.notes + lick.left_hand, 0), (lick.drums, CHANNELS["drums"])):
            placed = (replace(note, onset_beats=max(note.onset_beats + downbeat, start)) for note in notes)
            events += key_events(placed, channel)
        start = downbeat + lick.length_beats + lick.bars[-1].bar.beats
    track = Track(title, tuple(events))
    return midi_bytes(MidiSong((track,), tuple(tempos), tuple(meters.items()), tuple(markers), keys=tuple(keys)), title)


def write_clip(lick: Lick, folder: Path) -> Path:
    """Each different clip has a folder of its own, since a DAW may go on reading the file that it was given."""
    data = licks_midi([lick], lick.name)
    name = file_words(lick.name, 80) or "Lick"
    path = folder / hashlib.sha256(data).hexdigest()[:12] / f"{name}{' (pickup bar)' * bool(lick.pickup_beats)}.mid"
    if not path.exists():
        write_whole(path, data)
    return path
