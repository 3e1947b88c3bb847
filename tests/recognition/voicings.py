"""Charts voiced from a table of a jazz pianist's stock shapes. It shares no code with the training's generator."""

from itertools import cycle, pairwise

from miles_bridge.formats.midi import MidiSong, Track, midi_bytes
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Tempo

# Semitones above the root, from the bottom up: rootless A, rootless B, shell, two-handed.
SHAPES = {
    "maj7": ((4, 7, 11, 14), (11, 14, 16, 19), (0, 4, 11), (0, 11, 16, 19, 26)),
    "6": ((4, 7, 9, 14), (9, 14, 16, 19), (0, 4, 9), (0, 9, 16, 19, 26)),
    "m7": ((3, 7, 10, 14), (10, 14, 15, 19), (0, 3, 10), (0, 10, 15, 19, 26)),
    "m6": ((3, 7, 9, 14), (9, 14, 15, 19), (0, 3, 9), (0, 9, 15, 19, 26)),
    "m(maj7)": ((3, 7, 11, 14), (11, 14, 15, 19), (0, 3, 11), (0, 11, 15, 19, 26)),
    "7": ((4, 9, 10, 14), (10, 14, 16, 21), (0, 4, 10), (0, 10, 16, 21, 26)),
    "7b9": ((4, 7, 10, 13), (10, 13, 16, 21), (0, 10, 16), (0, 10, 16, 19, 25)),
    "7alt": ((4, 8, 10, 15), (10, 15, 16, 20), (0, 10, 16), (0, 4, 10, 15, 20, 24)),
    "7#11": ((4, 6, 10, 14), (10, 14, 16, 18), (0, 10, 16), (0, 4, 10, 14, 18, 21)),
    "7sus4": ((5, 9, 10, 14), (10, 14, 17, 21), (0, 5, 10), (0, 10, 14, 17, 21)),
    "m7b5": ((3, 6, 10, 12), (10, 15, 17, 18), (0, 6, 10, 15), (0, 6, 10, 15, 17)),
    "dim7": ((3, 6, 9, 12), (9, 12, 15, 18), (0, 6, 9, 15), (0, 9, 15, 18, 24)),
    "": ((4, 7, 12), (7, 12, 16), (0, 7, 16), (0, 7, 16, 19, 24)),
    "m": ((3, 7, 12), (7, 12, 15), (0, 7, 15), (0, 7, 15, 19, 24)),
}
TEXTURES = ("rootless", "walking", "pushed", "shells", "two-handed", "broken", "melody")


def guide_tones(chord):
    """The root, third (or suspension) and seventh. A sixth counts as none, except in a diminished chord."""
    steps = chord.intervals
    third = next((step for step in (4, 3, 5, 2) if step in steps), None)
    sevenths = (10, 11, 9) if chord.quality == "diminished" else (10, 11)
    return chord.root, third, next((step for step in sevenths if step in steps), None)


def _shapes(chord):
    _, third, seventh = guide_tones(chord)
    steps = chord.intervals
    if (third, seventh) == (4, 10):
        return SHAPES["7alt" if steps & {3, 8} else "7b9" if 1 in steps else "7#11" if 6 in steps else "7"]
    if (third, seventh) == (3, 10):
        return SHAPES["m7b5" if 6 in steps else "m7"]
    names = {(4, 11): "maj7", (3, 11): "m(maj7)", (3, 9): "dim7", (5, 10): "7sus4"}
    if seventh is None and third in (3, 4) and 7 in steps:
        return SHAPES["m" * (third == 3) + "6" * (9 in steps)]
    return SHAPES.get(names.get((third, seventh)))


def spans(chart):
    """(start, end, chord) for each chord that the table can voice, is no slash chord, and starts on a beat."""
    starts = [*chart.chorus.chord_starts[: sum(len(bar.chords) for bar in chart.bars)], (chart.chorus.length_beats, 0)]
    return [
        (start, end, chord)
        for (start, chord), (end, _) in pairwise(starts)
        if chord.root is not None and chord.bass is None and start % 1 == 0 and _shapes(chord)
    ]


def voiced(chart, texture):
    """Each track's notes."""
    keys, bass, changes = [], [], spans(chart)
    for (start, end, chord), (_, _, following) in zip(changes, [*changes[1:], *changes[:1]], strict=True):
        a, b, shell, spread = _shapes(chord)
        root, length = 36 + chord.root, end - start
        close = min(([root + up + step for step in shape] for shape in (a, b) for up in (0, 12)), key=_off_centre)
        if texture in ("shells", "two-handed"):
            shape = shell if texture == "shells" else spread
            keys += [Note(start, length - 0.1, root + 12 * (chord.root < 6) + step) for step in shape]
        elif texture == "broken":
            for count, step in zip(range(int(4 * length)), cycle(spread)):
                keys.append(Note(start + count / 4, 0.24, root + 12 + step))
        elif texture == "walking":
            hits = [(start, 0.6), (start + 1.66, 0.4)][: 1 + (length > 2)]
            keys += [Note(*hit, pitch) for hit in hits for pitch in close]
            line = [root + step for step in (0, 2, shell[1] if shell[1] < 6 else 12, 6 if 6 in chord.intervals else 7)]
            line = [*(line * 4)[: int(length) - 1], 36 + following.root + (1 if start % 8 else -1)]
            bass += [Note(start + beat, 0.9, pitch if beat else root) for beat, pitch in enumerate(line)]
        else:
            push = 0.34 * (texture == "pushed")
            keys += [Note(max(start - push, 0), length - 0.4, pitch) for pitch in close]
            bass.append(Note(start, length - 0.1, root))
        if texture == "melody":
            for count, tone in zip(range(int(2 * length)), cycle(chord.scale[::-1])):
                keys.append(Note(start + count / 2, 0.45, 72 + tone))
    return {name: notes for name, notes in {"Keys": keys, "Bass": bass}.items() if notes}


def _off_centre(pitches):
    return abs(pitches[0] - 54)


def write_song(path, tracks, meters=((0.0, (4, 4)),), bpm=120.0, markers=(), extra=()):
    """A track named Drums goes on channel 10. `extra` events join the first track."""
    made = []
    for number, (name, notes) in enumerate(tracks.items()):
        events = key_events(notes, 9 if name == "Drums" else number) + tuple(extra) * (not number)
        made.append(Track(name, events))
    path.write_bytes(midi_bytes(MidiSong(tuple(made), (Tempo(0.0, bpm),), tuple(meters), tuple(markers)), "Song"))
    return str(path)


def marks(chart, recognised):
    """For each voiced chord, whether the one recognised in its middle has the same root, third and seventh."""
    heard = (recognised.chorus.chord_at((start + end) / 2 - 0.01) for start, end, _ in spans(chart))
    pairs = zip(heard, spans(chart), strict=True)
    return [found.root is not None and guide_tones(found) == guide_tones(chord) for found, (_, _, chord) in pairs]
