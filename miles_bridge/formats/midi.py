"""Standard MIDI files, in beats."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import mido
from mido.midifiles.meta import MetaSpec, add_meta_spec

from miles_bridge.errors import MilesError
from miles_bridge.music.midi_events import MidiEvent, is_press
from miles_bridge.music.notes import TICKS_PER_BEAT, on_tick, to_ticks
from miles_bridge.music.take import Tempo

MAX_BYTES = 8_000_000
MAX_BEATS = 250_000
"""Neither limit holds for a take, which is as long as its player made it."""
_STANDARD_TEMPO = Tempo(0.0, 120.0)
_PRIVATE = (0x7D, *b"MILES")
"""Opens MILES's sequencer-specific events; 0x7D is the ID that MIDI reserves for non-commercial use."""
_CHUNK_BYTES = 4000


class _Unread(MetaSpec):  # type: ignore[misc]
    """Skips a meta event. mido would refuse a file for an odd key signature, and lose an unknown event's time."""

    attributes = defaults = ()

    def decode(self, message: object, data: object) -> None:
        pass


_NAME, _MARKER, _END, _TEMPO, _METER, _SEQUENCER = 0x03, 0x06, 0x2F, 0x51, 0x58, 0x7F
for _kind in set(range(128)) - {_NAME, _MARKER, _END, _TEMPO, _METER, _SEQUENCER}:
    add_meta_spec(type(f"MetaSpec_unread_{_kind}", (_Unread,), {"type_byte": _kind}))


@dataclass(frozen=True)
class Track:
    name: str
    events: tuple[MidiEvent, ...]
    channel: int | None = None
    """From 0, if this is one channel of a track that holds several instruments."""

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

    def events_of(self, wanted: Sequence[str]) -> tuple[MidiEvent, ...]:
        """The merged events of the tracks with these names, or these numbers among the tracks that have notes."""
        playing = [track for track in self.tracks if track.has_notes]
        chosen: list[Track] = []
        for name in wanted:
            folded = name.strip().casefold()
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
        if own := raw.startswith(b"MThd") and bytes(_PRIVATE) in raw:
            raw += file.read()
    if len(raw) > MAX_BYTES and not own:
        raise MilesError(f"{path} is larger than the limit for MIDI files, {MAX_BYTES // 1_000_000} MB")
    if not raw.startswith(b"MThd"):
        raise MilesError(f"{path} is not a MIDI file" if raw else f"{path} is empty")
    if own and not (band and sides) and raw.endswith(bytes((0xFF, _END, 0))):
        # Only as many tracks are read as the header counts. A take's first three are its metadata and the two sides.
        raw = raw[:10] + min(raw[10:12], b"\0\3" if sides else b"\0\1") + raw[12:]
    try:
        midi = mido.MidiFile(file=io.BytesIO(_without_unknown_chunks(raw)), clip=True)
    except (EOFError, OSError, ValueError, LookupError) as error:
        raise MilesError(f"{path} is a damaged MIDI file: {str(error) or 'it is cut short'}") from None
    if midi.type == 2 and len(midi.tracks) > 1:
        raise MilesError(f"{path} is a type 2 MIDI file, whose tracks are separate songs; export it as type 0 or 1")
    if midi.ticks_per_beat == 0:
        raise MilesError(f"{path} is a damaged MIDI file: its beats have no ticks")
    if midi.ticks_per_beat < 0:
        raise MilesError(f"{path} is timed in SMPTE frames; export it again in bars and beats")
    tracks, tempos, meters, markers, private = [], {0.0: _STANDARD_TEMPO}, {}, [], bytearray()
    for track in midi.tracks:
        tick, events = 0, []
        for message in track:
            tick += message.time
            beat = on_tick(tick / midi.ticks_per_beat)
            if not message.is_meta:
                if (data := tuple(message.bytes()))[0] < 0xF0:
                    events.append(MidiEvent(beat, data))
            elif message.type == "set_tempo" and message.tempo:
                tempos[beat] = Tempo(beat, 60e6 / message.tempo)
            elif message.type == "time_signature":
                meters[beat] = message.numerator, message.denominator
            elif message.type == "marker":
                markers.append((beat, _text(message.text)))
            elif message.type == "sequencer_specific" and tuple(message.data[: len(_PRIVATE)]) == _PRIVATE:
                private += bytes(message.data[len(_PRIVATE) :])
        if events and events[-1].beat > MAX_BEATS and not private:
            raise MilesError(f"{path} is longer than the limit for MIDI files, {MAX_BEATS:,} beats")
        whole = Track(_text(track.name).strip(" \0"), tuple(events))
        # The name of a file's only track is the song's, so it does not show that the channels are one instrument.
        tracks += [whole] if whole.name and len(midi.tracks) > 1 else _by_channel(whole)
    tempo_map = tuple(tempos[beat] for beat in sorted(tempos))
    return MidiSong(tuple(tracks), tempo_map, tuple(sorted(meters.items())), tuple(markers), bytes(private))


def _by_channel(track: Track) -> list[Track]:
    if len(track.channels) < 2:
        return [track]
    parts: dict[int, list[MidiEvent]] = {}
    for event in track.events:
        parts.setdefault(event.message[0] & 0x0F, []).append(event)
    return [Track(track.name, tuple(events), channel) for channel, events in sorted(parts.items())]


def _without_unknown_chunks(raw: bytes) -> bytes:
    """The standard lets any chunk stand between the tracks, and mido refuses them."""
    chunks: list[bytes] = []
    start, track_count = 0, int.from_bytes(raw[10:12])
    while start < len(raw) and len(chunks) <= track_count:
        end = start + 8 + int.from_bytes(raw[start + 4 : start + 8])
        if not start or raw.startswith(b"MTrk", start):
            chunks.append(raw[start:end])
        start = end
    return b"".join(chunks)


def _text(latin1: str) -> str:
    return latin1.encode("latin-1").decode("utf-8", "replace")


def midi_bytes(song: MidiSong, title: str) -> bytes:
    """A type 1 file, with the tempo map, meters, markers and private data in its first track."""
    meta = mido.MetaMessage
    chunks = (song.private[i : i + _CHUNK_BYTES] for i in range(0, len(song.private), _CHUNK_BYTES))
    conductor = [
        *((beat, meta("time_signature", numerator=n, denominator=d)) for beat, (n, d) in song.meters),
        *((tempo.beat, meta("set_tempo", tempo=round(60e6 / tempo.bpm))) for tempo in song.tempos),
        *((beat, meta("marker", text=text)) for beat, text in song.markers),
        *((0.0, meta("sequencer_specific", data=(*_PRIVATE, *chunk))) for chunk in chunks),
    ]
    midi = mido.MidiFile(type=1, ticks_per_beat=TICKS_PER_BEAT, charset="utf-8")
    midi.tracks.append(_track(title, sorted(conductor, key=lambda entry: entry[0])))
    for track in song.tracks:
        events = sorted(track.events, key=lambda event: event.beat)
        midi.tracks.append(_track(track.name, ((e.beat, mido.Message.from_bytes(e.message)) for e in events)))
    file = io.BytesIO()
    midi.save(file=file)
    return file.getvalue()


def _track(name: str, messages: Iterable[tuple[float, mido.Message]]) -> Iterator[mido.Message]:
    """Made as they are written, since the messages of a long take would fill tens of megabytes."""
    yield mido.MetaMessage("track_name", name=name)
    tick = 0
    for beat, message in messages:
        message.time = to_ticks(beat) - tick
        tick += message.time
        yield message
