"""Made-up solos, and the files that hold them."""

import sqlite3
from contextlib import closing

from miles_bridge.formats.midi import MidiSong, Track, midi_bytes
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.notes import Note
from miles_bridge.music.phrase import Phrase, Solo
from miles_bridge.music.take import Tempo


def arpeggios(changes):
    """Each beat plays a tone of its chord. A note's velocity is the number of its bar, from 1."""
    beats = range(int(changes.length_beats))
    cores = [changes.chord_at(beat).core for beat in beats]
    return tuple(Note(b, 0.75, 60 + cores[b][b % len(cores[b])], changes.bar_at(b) + 1) for b in beats)


def solo_over(chart, name="midi/one", performer="Ada Reed", first_bar=0, bars=None, title=None):
    changes = chart.changes(first_bar, bars or 2 * len(chart.bars))
    return Solo(name, title or chart.title, performer, Phrase(arpeggios(changes), changes), chart.key)


def write_midi(path, meters=(), **tracks):
    """A track named Drums is on the drum channel."""
    written = tuple(Track(name, key_events(notes, 9 if name == "Drums" else 0)) for name, notes in tracks.items())
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(midi_bytes(MidiSong(written, (Tempo(0, 150),), meters), ""))
    return path


def write_weimar(path):
    """A database with the official tables' columns that MILES reads, and two solos of two bars."""
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            "create table solo_info (melid integer, title text, performer text, rhythmfeel text, key text);"
            "create table melody (melid integer, onset real, duration real, pitch real, loud_med real);"
            "create table beats (melid integer, onset real, bar integer, chord text, chorus_id integer);"
            "create table sections (melid integer, type text, start integer);"
        )
        for melid, title in enumerate(["First Tune", "Second Tune"], 1):
            database.execute("insert into solo_info values (?, ?, 'Ada Reed', 'SWING', 'F-maj')", (melid, title))
            for beat in range(8):
                database.execute("insert into melody values (?, ?, 0.4, ?, 60)", (melid, beat / 2, 65 + beat))
                row = melid, beat / 2, beat // 4 + 1, "" if beat else "F7"
                database.execute("insert into beats values (?, ?, ?, ?, 1)", row)
    return path
