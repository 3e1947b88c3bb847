"""Reading solos for the corpus from the Weimar database, MIDI files, takes and MusicXML."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

from miles_bridge.corpus.store import TAKE_SOURCE
from miles_bridge.errors import MilesError
from miles_bridge.formats.charts import load_piece
from miles_bridge.formats.midi import MidiSong, read_midi
from miles_bridge.music.backing import CHANNELS
from miles_bridge.music.chart import Bar, Change, Changes
from miles_bridge.music.chords.chord import NO_CHORD
from miles_bridge.music.line import CallWindow, line_of
from miles_bridge.music.midi_events import played_notes
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.phrase import Phrase, Solo
from miles_bridge.music.swing import Feel
from miles_bridge.music.take import Take
from miles_bridge.takes.file import take_of

MAX_BARS = 20_000
_MIDI_SUFFIXES = (".mid", ".midi", ".smf")
_MUSICXML_SUFFIXES = (".musicxml", ".xml", ".mxl")
_LEAST_SWING = 0.56
"""Offbeats that fall later in the beat than this are swung."""


def is_weimar(path: Path) -> bool:
    if path.is_dir():
        return any(path.glob("melody.csv*")) or any(path.glob("solo_info.csv*"))
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def solo_files(folder: Path) -> list[Path]:
    """The MIDI and MusicXML files that lie directly in a folder."""
    named = (path for path in folder.iterdir() if path.suffix.lower() in _MIDI_SUFFIXES + _MUSICXML_SUFFIXES)
    return sorted(path for path in named if path.is_file() and not path.name.startswith("."))


def read_solo(path: Path, tracks: Sequence[str] = ()) -> Solo:
    """The solo in a MIDI file, take or MusicXML file. `tracks` chooses among a MIDI file's, by name or number."""
    if path.suffix.lower() in _MUSICXML_SUFFIXES:
        solo = _of_score(path)
    elif path.suffix.lower() in _MIDI_SUFFIXES:
        song = read_midi(path, band=bool(tracks))
        solo = _of_take(take_of(song, str(path))) if song.private and not tracks else _of_song(song, path, tracks)
    else:
        raise MilesError(f"{path} is not a solo: give a MIDI (.mid) or MusicXML (.musicxml, .mxl) file")
    if not solo.phrase.notes:
        raise MilesError(f"{path} holds no notes{' of the player' if solo.name == TAKE_SOURCE else ''}")
    _check_length(len(solo.phrase.changes.bars), path)
    return replace(solo, name=f"{solo.name}/{'-'.join(path.stem.split())}")


def _check_length(bars: int, path: Path) -> None:
    if bars > MAX_BARS:
        raise MilesError(f"{path} is longer than the limit for a solo, {MAX_BARS:,} bars")


def _of_take(take: Take) -> Solo:
    """The player's line in their own turns: never MILES's notes, and not the head."""
    notes: list[Note] = []
    turns = [turn for turn in take.turns if turn.side == "player" and not turn.head]
    for turn in turns:
        line = shifted(take.phrase(turn).notes, turn.start_beats)
        # With short turns, one turn's landing note can be the next one's pickup.
        notes += [note for note in line if not notes or note.onset_beats > notes[-1].onset_beats + 1e-6]
    phrase = Phrase(tuple(notes), take.changes, take.tempo_at(0), (turns or take.turns)[0].feel)
    first = take.bars[0]
    key = first.key if all(bar.key == first.key for bar in take.bars) else None
    one_form = all((bar.title, bar.form_bars) == (first.title, first.form_bars) for bar in take.bars)
    return Solo(TAKE_SOURCE, first.title, "", phrase, key, first.form_bars if one_form else len(take.bars))


def _of_song(song: MidiSong, path: Path, tracks: Sequence[str]) -> Solo:
    def pitched(names: Sequence[str]) -> tuple[Note, ...]:
        return played_notes(event for event in song.events_of(names) if event.message[0] & 0x0F != CHANNELS["drums"])

    numbers = [str(number + 1) for number in range(sum(track.has_notes for track in song.tracks))]
    parts = [pitched(tracks)] if tracks else [notes for number in numbers if (notes := pitched([number]))]
    if len(parts) > 1:
        raise MilesError(
            f"{path} has several tracks with notes ({song.track_list()}); "
            "say which is the solo with 'miles corpus add --track'"
        )
    notes = parts[0] if parts else ()
    changes = _bars_until(notes[-1].onset_beats if notes else 0.0, song, path)
    tempo_bpm = song.tempos[0].bpm
    line = line_of(notes, CallWindow(0.0, changes.length_beats), tempo_bpm)
    return Solo("midi", path.stem.replace("_", " "), "", Phrase(line, changes, tempo_bpm, _feel_of(line)))


def _bars_until(last_beat: float, song: MidiSong, path: Path) -> Changes:
    bars: list[Bar] = []
    coming, meter, downbeat = list(reversed(song.meters)), (4, 4), 0.0
    while downbeat <= last_beat:
        while coming and coming[-1][0] <= downbeat:
            meter = coming.pop()[1]
        bars.append(Bar((Change(0.0, NO_CHORD),), meter))
        downbeat += bars[-1].beats
        if bars[-1].beats < 0.25:
            raise MilesError(f"{path} has an impossible time signature, {meter[0]}/{meter[1]}")
        _check_length(len(bars), path)
    return Changes(tuple(bars))


def _feel_of(notes: Sequence[Note]) -> Feel:
    offbeats = [phase for note in notes if 0.4 < (phase := note.onset_beats % 1) < 0.8]
    return "swing" if offbeats and median(offbeats) > _LEAST_SWING else "straight"


def _of_score(path: Path) -> Solo:
    """As written, so its feel is straight whatever the score asks of a performer."""
    piece = load_piece(str(path.absolute()))
    phrase = Phrase(piece.melody, piece.chorus, feel="straight")
    return Solo("musicxml", piece.title, "", replace(phrase, tempo_bpm=piece.tempo_bpm or phrase.tempo_bpm), piece.key)
