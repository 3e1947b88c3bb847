"""Simulated pupils, who play arpeggios, scales and approach notes, and who miss chords as pupils do."""

from miles_bridge.music.midi_events import key_events
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Take, Tempo, Turn


def _moved(tones, semitones):
    return [(tone + semitones) % 12 for tone in tones]


MISTAKES = {
    "arpeggio a semitone up": lambda chord, before, key: _moved(chord.core, 1),
    "arpeggio a semitone down": lambda chord, before, key: _moved(chord.core, -1),
    "arpeggio a tritone away": lambda chord, before, key: _moved(chord.core, 6),
    "scale a semitone up": lambda chord, before, key: _moved(chord.scale, 1),
    "the chord before": lambda chord, before, key: before.core,
    "the home key": lambda chord, before, key: _moved((0, 2, 4, 5, 7, 9, 11), key.tonic + 3 * key.minor),
}
"""The pitch classes that are played instead."""


def _wrong_tones(chart, bar, chord, mistake):
    return MISTAKES[mistake](chord, chart.bar(bar - 1).chords[-1].chord, chart.key)


def is_audible(chart, bar, mistake):
    """Whether at least two of its notes lie outside the scale of each chord in the bar."""
    chords = [change.chord for change in chart.bar(bar).chords]
    return all(one.tones and len(set(_wrong_tones(chart, bar, one, mistake)) - set(one.scale)) > 1 for one in chords)


def pupil_notes(chart, rng, beats, mistakes, bar_count=None):
    """Even notes that run up and down. `mistakes` names one of `MISTAKES` for some bars, which count from 0."""
    notes, pitch, way = [], 72, 1
    for bar in range(bar_count or len(chart.bars)):
        by_scale = beats < 2 and rng.random() < 0.5
        for offset in (beats * i for i in range(int(chart.bar(bar).beats / beats))):
            chord = [change.chord for change in chart.bar(bar).chords if change.beat <= offset][-1]
            tones = chord.scale if by_scale else chord.core
            if tones := _wrong_tones(chart, bar, chord, mistakes[bar]) if bar in mistakes else tones:
                way = 1 if pitch < 66 else -1 if pitch > 82 else way
                pitch = next(near for near in range(pitch + way, pitch + 13 * way, way) if near % 12 in tones)
                if beats < 1 and offset % 2 == 1 and bar not in mistakes and pitch % 12 in chord.core and notes:
                    notes[-1] = Note(notes[-1].onset_beats, notes[-1].length_beats, pitch - 1)
                notes.append(Note(chart.beat_of(bar) + offset, beats * 0.9, pitch))
    return notes


def solo_take(chart, notes, bpm=140.0, bar_count=None):
    """The player has every bar."""
    count = bar_count or len(chart.bars)
    spans = [(bar, min(bar + 4, count)) for bar in range(0, count, 4)]
    turns = [Turn("player", chart.beat_of(a), chart.beat_of(b) - chart.beat_of(a), a, b - a) for a, b in spans]
    return Take(chart, "", 0, "", (Tempo(0, bpm),), tuple(turns), key_events(sorted(notes)), ())
