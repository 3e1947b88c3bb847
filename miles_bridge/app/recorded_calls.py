"""The player's part of a MIDI file, ready to be traded with offline."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from miles_bridge.errors import MilesError
from miles_bridge.formats.midi import MidiSong, read_midi
from miles_bridge.music.chart import Chart
from miles_bridge.music.line import PICKUP_BEATS, PUSH_BEATS
from miles_bridge.music.midi_events import DRUM_CHANNEL, MidiEvent, is_press
from miles_bridge.music.take import Take, Tempo
from miles_bridge.protocol.settings import Settings
from miles_bridge.takes.file import MILES_TRACK, PLAYER_TRACK, take_of


@dataclass(frozen=True)
class RecordedCalls:
    """Beats count from the start of the form."""

    path: Path
    form_start_bar: int
    events: tuple[MidiEvent, ...]
    tempos: Sequence[Tempo]
    doubts: tuple[str, ...]
    """Sentences on what had to be assumed."""

    @classmethod
    def read(cls, path: Path, tracks: list[str] | None, chart: Chart, settings: Settings) -> RecordedCalls:
        song, form_start = read_midi(path), settings.form_start_bar
        if song.private and form_start > 1:
            raise MilesError(f"--form-start has no effect on {path}: it is a take, which begins with its form")
        song = song.since(song.downbeat(form_start))
        events = _played(song, path, tracks)
        presses = [event.beat for event in events if is_press(event.message)]
        if form_start > 1 and presses and presses[-1] < 0:
            raise MilesError(f"{path} has no notes from bar {form_start} on; check --form-start")
        tempos = [Tempo(0.0, settings.tempo_bpm)] if settings.tempo_bpm else song.tempos
        return cls(path, form_start, events, tempos, tuple(_doubts(song, chart, path, settings.tempo_bpm is not None)))

    def unanswered(self, take: Take) -> str:
        """A sentence on why the take made from these calls may not reply to them, or nothing."""
        if not take.player_notes:
            return f"{self.path} has no notes of yours, so MILES had nothing to reply to and played its turns alone."
        if (song_bar := _entry_in_miles_turn(take)) is None:
            return ""
        return (
            f"The playing in {self.path} starts in MILES's turn, at the file's bar {self.form_start_bar + song_bar}, "
            "and MILES answers only what is played in yours. "
            "--first says who has the first turn, and --form-start the bar on which the form begins."
        )


def _entry_in_miles_turn(take: Take) -> int | None:
    """The song bar of the player's first note, if that is MILES's and the note is no pickup."""
    onset = min(note.onset_beats for note in take.player_notes)
    for turn in take.turns:
        if turn.side == "miles" and turn.start_beats - PUSH_BEATS <= onset < turn.end_beats - PICKUP_BEATS:
            return max(bar.song_bar for bar in take.bars if bar.start_beats <= onset + PUSH_BEATS)
    return None


def _played(song: MidiSong, path: Path, tracks: list[str] | None) -> tuple[MidiEvent, ...]:
    """Tracks of one name, or unnamed on one channel, are one pianist's hands. Drums are left out."""
    if tracks:
        return song.events_of(tracks)
    if song.private:
        return take_of(song, str(path)).player_events
    if any(track.name == PLAYER_TRACK for track in song.tracks):
        return song.events_of([PLAYER_TRACK])
    others = [track for track in song.tracks if track.name != MILES_TRACK]
    channels = {channel for track in others for channel in track.channels}
    channels = channels - {DRUM_CHANNEL} or channels
    playing = [track for track in others if track.channels & channels]
    if len({(track.label, track.label or min(track.channels)) for track in playing}) > 1:
        raise MilesError(f"{path} has several tracks ({song.track_list()}); say which are yours with --track")
    events = (
        event for track in playing for event in track.events if track.is_mpe or event.message[0] & 0x0F in channels
    )
    return tuple(sorted(events, key=lambda event: event.beat))


def _doubts(song: MidiSong, chart: Chart, path: Path, tempo_given: bool) -> Iterator[str]:
    yield from chart.guesses
    if not (song.has_tempo or tempo_given):
        yield f"{path} has no tempo, so it is played at 120 bpm; --tempo sets another."
    if song.meters and (meter := song.meters[0][1])[0] * 4 / meter[1] != chart.bars[0].beats:
        yield "{} is in {}/{}, but its beats are counted in the chart's {}/{}.".format(
            path, *meter, *chart.bars[0].meter
        )
