"""Standard MIDI files, in beats."""

from __future__ import annotations

import struct
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from operator import attrgetter, itemgetter
from pathlib import Path

from miles_bridge.errors import MilesError
from miles_bridge.formats.midi_tracks import Message, messages_in, text_of, track_chunk, track_chunks, unwrapped
from miles_bridge.music.backing import CHANNELS
from miles_bridge.music.chart import Key
from miles_bridge.music.chords.key import key_name
from miles_bridge.music.midi_events import MidiEvent, is_press
from miles_bridge.music.notes import TICKS_PER_BEAT, on_tick, to_ticks
from miles_bridge.music.take import Tempo
from miles_bridge.music.transpose import fifths_of

MAX_BYTES = 8_000_000
MAX_BEATS = 250_000
"""Neither limit holds for a take, which is as long as its player made it."""
_STANDARD_TEMPO = Tempo(0.0, 120.0)
_NAME, _MARKER, _TEMPO, _METER, _KEY = b"\x03", b"\x06", b"\x51", b"\x58", b"\x59"
_PRIVATE = b"\x7dMILES"
"""Opens MILES's sequencer-specific events; 0x7D is the ID that MIDI reserves for non-commercial use."""
_OWN = b"\x7f" + _PRIVATE
_FEWEST_MPE_CHANNELS = 4
_CHUNK_BYTES = 4000
_BAND_NAMES = {_NAME + part.title().encode() for part in CHANNELS}


@dataclass(frozen=True)
class Track:
    name: str
    events: tuple[MidiEvent, ...]
    channel: int | None = None
    """From 0, if this is one channel of a track that holds several instruments."""
    is_mpe: bool = False
    """Whether its channels are the notes of one keyboard, so that channel 10 is no drum kit."""

    @property
    def label(self) -> str:
        return self.name if self.channel is None else f"channel {self.channel + 1}"

    @property
    def has_notes(self) -> bool:
        return any(is_press(event.message) for event in self.events)

    @property
    def channels(self) -> set[int]:
        """Those that have notes, from 0."""
        return {event.message[0] & 0x0F for event in self.events if is_press(event.message)}


@dataclass(frozen=True)
class MidiSong:
    tracks: tuple[Track, ...]
    tempos: tuple[Tempo, ...]
    """At least one, the first on beat 0."""
    meters: tuple[tuple[float, tuple[int, int]], ...] = ()
    """(beat, meter) for each time signature."""
    markers: tuple[tuple[float, str], ...] = ()
    private: bytes = b""
    """MILES's own data, which other programs skip."""
    keys: tuple[tuple[float, Key], ...] = ()
    """(beat, key) for each key signature. They are written, and not read."""

    def events_of(self, wanted: Sequence[str]) -> tuple[MidiEvent, ...]:
        """The merged events of the tracks with these names, or these numbers among the tracks that have notes."""
        playing = [track for track in self.tracks if track.has_notes]
        chosen: list[Track] = []
        for name in wanted:
            folded = unicodedata.normalize("NFC", name).strip().casefold()
            found = [track for track in self.tracks if folded in (track.name.casefold(), track.label)]
            if not found and name.isdecimal() and 1 <= int(name) <= len(playing):
                found = [playing[int(name) - 1]]
            if not found:
                raise MilesError(f"there is no track {name!r}; the tracks with notes are {self.track_list() or 'none'}")
            chosen += [track for track in found if track not in chosen]
        return tuple(sorted((event for track in chosen for event in track.events), key=lambda event: event.beat))

    @property
    def has_tempo(self) -> bool:
        return self.tempos[0] is not _STANDARD_TEMPO or len(self.tempos) > 1

    def track_list(self) -> str:
        playing = (track for track in self.tracks if track.has_notes)
        return ", ".join(f"{number} {track.label!r}" for number, track in enumerate(playing, 1))

    def meter_at(self, beat: float) -> tuple[int, int]:
        return next((meter for start, meter in reversed(self.meters) if start <= beat), (4, 4))

    def downbeat(self, bar_number: int) -> float:
        """Of a bar of the DAW's project, from 1, by the file's own time signatures."""
        beat = 0.0
        for _ in range(bar_number - 1):
            count, unit = self.meter_at(beat)
            beat += count * 4 / unit
        return beat

    def since(self, origin_beats: float) -> MidiSong:
        """With that beat as beat 0. What was played before it has negative beats."""
        if not origin_beats:
            return self
        tracks = (
            replace(track, events=tuple(MidiEvent(on_tick(e.beat - origin_beats), e.message) for e in track.events))
            for track in self.tracks
        )
        tempos = {max(tempo.beat - origin_beats, 0.0): tempo.bpm for tempo in self.tempos}
        return MidiSong(
            tuple(tracks),
            tuple(Tempo(*mark) for mark in tempos.items()) if self.has_tempo else self.tempos,
            tuple({max(beat - origin_beats, 0.0): meter for beat, meter in self.meters}.items()),
        )


def read_midi(path: Path, *, band: bool = True, sides: bool = True) -> MidiSong:
    """`band=False` saves the time of parsing a take's band tracks, and `sides=False` that of all its notes."""
    with path.open("rb") as file:
        raw = file.read(MAX_BYTES + 1)
        if own := raw.startswith(b"MThd") and _PRIVATE in raw:
            raw += file.read()
    if len(raw) > MAX_BYTES and not own:
        raise MilesError(f"{path} is larger than the limit for MIDI files, {MAX_BYTES // 1_000_000} MB")
    if not (raw := unwrapped(raw)).startswith(b"MThd"):
        raise MilesError(f"{path} is not a MIDI file" if raw else f"{path} is empty")
    try:
        chunks = track_chunks(raw)
        kind, _, ticks_per_beat = struct.unpack_from(">2Hh", raw, 8)
        if kind == 2 and len(chunks) > 1:
            raise MilesError(f"{path} is a type 2 MIDI file, whose tracks are separate songs; export it as type 0 or 1")
        if ticks_per_beat == 0:
            raise MilesError(f"{path} is a damaged MIDI file: its beats have no ticks")
        if ticks_per_beat < 0:
            raise MilesError(f"{path} is timed in SMPTE frames; export it again in bars and beats")
        if own and not sides:
            chunks = chunks[:1]
        elif own and not band:
            chunks = [chunk for chunk in chunks if next(messages_in(chunk), (0, b""))[1] not in _BAND_NAMES]
        marks = _Marks()
        wholes = [_read_track(chunk, ticks_per_beat, marks) for chunk in chunks]
    except ValueError as error:
        raise MilesError(f"{path} is a damaged MIDI file: {error}") from None
    if not marks.private and any(event.beat > MAX_BEATS for whole in wholes for event in whole.events[-1:]):
        raise MilesError(f"{path} is longer than the limit for MIDI files, {MAX_BEATS:,} beats")
    return MidiSong(
        # The name of a file's only track is the song's, so it does not show that the channels are one instrument.
        tuple(track for whole in wholes for track in ([whole] if whole.name and wholes[1:] else _by_channel(whole))),
        tuple(marks.tempos[beat] for beat in sorted(marks.tempos)),
        tuple(sorted(marks.meters.items())),
        tuple(marks.markers),
        bytes(marks.private),
    )


@dataclass
class _Marks:
    """What the meta events of all tracks say about the song."""

    tempos: dict[float, Tempo] = field(default_factory=lambda: {0.0: _STANDARD_TEMPO})
    meters: dict[float, tuple[int, int]] = field(default_factory=dict)
    markers: list[tuple[float, str]] = field(default_factory=list)
    private: bytearray = field(default_factory=bytearray)

    def add(self, beat: float, meta: bytes) -> None:
        if meta.startswith(_TEMPO) and (microseconds := int.from_bytes(meta[1:4])):
            self.tempos[beat] = Tempo(beat, 60e6 / microseconds)
        elif meta.startswith(_METER) and len(meta) > 2:
            self.meters[beat] = meta[1], 2 ** meta[2]
        elif meta.startswith(_MARKER):
            self.markers.append((beat, text_of(meta)))
        elif meta.startswith(_OWN):
            self.private += meta[len(_OWN) :]


def _read_track(chunk: bytes, ticks_per_beat: int, marks: _Marks) -> Track:
    name, events = None, []
    shared: dict[tuple[int, ...], tuple[int, ...]] = {}
    for tick, message in messages_in(chunk):
        beat = tick / ticks_per_beat if ticks_per_beat == TICKS_PER_BEAT else on_tick(tick / ticks_per_beat)
        if isinstance(message, tuple):
            events.append(MidiEvent(beat, shared.setdefault(message, message)))
        elif name is None and message.startswith(_NAME):
            name = text_of(message).strip(" \0")
        else:
            marks.add(beat, message)
    events.sort(key=attrgetter("beat"))
    channels = {message[0] & 0x0F for message in shared if is_press(message)}
    return Track(name or "", tuple(events), is_mpe=len(channels) > 1 and _is_mpe(events, channels, shared))


def _is_mpe(events: list[MidiEvent], channels: set[int], messages: Collection[tuple[int, ...]]) -> bool:
    """An MPE keyboard announces its zone, or shows it: one sound, one note at a time on each of a run of channels."""
    for master in (0xB0, 0xBF):
        if {(master, 101, 0), (master, 100, 6)} <= set(messages) and master & 0x0F not in channels:
            return True
    programs = {message[1] for message in messages if message[0] & 0xF0 == 0xC0}
    is_run = max(channels) - min(channels) < len(channels) and len(channels) >= _FEWEST_MPE_CHANNELS
    if not is_run or len(programs) > 1:
        return False
    held: dict[int, set[int]] = {channel: set() for channel in range(16)}
    presses = doubled = repeated = last = 0
    for status, pitch, *_ in (event.message for event in events if event.message[0] < 0xA0):
        if is_press((status, pitch, *_)):
            presses, doubled, repeated = presses + 1, doubled + bool(held[status & 0x0F]), repeated + (status == last)
            held[status & 0x0F].add(pitch)
            last = status
        else:
            held[status & 0x0F].discard(pitch)
    # Channel 1 is the master of the usual zone, and the first voice of a score.
    takes_turns = 0 not in channels or (len(channels) > 9 and not repeated)
    return takes_turns and doubled <= presses / 20


def _by_channel(track: Track) -> list[Track]:
    if len(track.channels) < 2 or track.is_mpe:
        return [track]
    parts: dict[int, list[MidiEvent]] = {}
    for event in track.events:
        parts.setdefault(event.message[0] & 0x0F, []).append(event)
    return [Track(track.name, tuple(events), channel) for channel, events in sorted(parts.items())]


def midi_bytes(song: MidiSong, title: str) -> bytes:
    """A type 1 file, with the tempo map, meters, keys, markers and private data in its first track."""
    conductor = [
        *((beat, _METER + bytes((count, unit.bit_length() - 1, 24, 8))) for beat, (count, unit) in song.meters),
        *((beat, _KEY + _signature(key)) for beat, key in song.keys),
        *((tempo.beat, _TEMPO + min(round(60e6 / tempo.bpm), 0xFFFFFF).to_bytes(3)) for tempo in song.tempos),
        *((beat, _MARKER + text.encode()) for beat, text in song.markers),
        *((0.0, _OWN + song.private[i : i + _CHUNK_BYTES]) for i in range(0, len(song.private), _CHUNK_BYTES)),
    ]
    header = b"MThd" + struct.pack(">L3H", 6, 1, 1 + len(song.tracks), TICKS_PER_BEAT)
    return b"".join([header, _track(title, conductor), *(_track(track.name, track.events) for track in song.tracks)])


def _signature(key: Key) -> bytes:
    return struct.pack("b?", fifths_of(key_name(key).split()[0]) - 3 * key.minor, key.minor)


def _track(name: str, messages: Iterable[tuple[float, Message]]) -> bytes:
    timed = ((to_ticks(beat), message) for beat, message in sorted(messages, key=itemgetter(0)))
    return track_chunk(chain([(0, _NAME + name.encode())], timed))
