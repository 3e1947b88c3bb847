"""The last bar, and the chord on the downbeat after it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from miles_bridge.band import kit
from miles_bridge.band.bass import lowest_tone
from miles_bridge.band.style import Style
from miles_bridge.band.voicings import voicings_of
from miles_bridge.band.walking import LOWEST
from miles_bridge.music.backing import Part
from miles_bridge.music.chart import Bar, Key, chords_in
from miles_bridge.music.chords.chord import NO_CHORD, Chord
from miles_bridge.music.notes import Note, folded

LAST_BAR_COMPING = "X- .X -- .."
"""Two hits, and then room for the drummer to set up the last chord."""
_ROLL_S = 0.09


def closing_chord(bars: Sequence[Bar], key: Key | None) -> Chord:
    """The chord on which the tune comes to rest, which a turnaround in its last bars only leads away from."""
    chords = chords_in(bars)
    if not chords:
        return NO_CHORD
    last_bars = [bar.chords[0].chord for bar in reversed(bars[-2:])]
    cadence = [change.chord for bar in reversed(bars[-4:]) for change in bar.chords]
    at_rest = [
        chord
        for chord in last_bars
        if chord.quality == "major" or (chord.quality == "minor" and 10 not in chord.intervals)
    ]
    tonic = key.tonic if key else chords[0].root
    choices = [
        *(chord for chord in reversed(last_bars) if key and chord.root == tonic and "diminished" not in chord.quality),
        *(chord for chord in chords[-1:] if chord.quality == "major"),
        *at_rest,
        *(chord for chord in chords[-1:] if chord.quality == "minor"),
        *(chord for chord in cadence + chords if chord.root == tonic),
    ]
    return next(iter(choices), chords[0])


def closing_notes(chord: Chord, length_beats: float, tempo_bpm: float, style: Style) -> dict[Part, Iterable[Note]]:
    """A stab, or a chord that is spread upwards and rings over a roll on the cymbal."""
    force, quick = round(80 * style.drums.level), tempo_bpm / 60 * _ROLL_S
    length = min(length_beats, 0.6) if style.ends_short else length_beats
    drums = [Note(0.0, min(length, 1.0), drum, force) for drum in (kit.KICK, kit.CRASH)]
    if style.ends_short:
        drums.append(Note(0.0, length, kit.SNARE, force + 15))
    else:
        count = int(0.7 * length / quick)
        drums += [
            Note(i * quick, quick / 2, kit.RIDE, round(force * (0.6 - 0.35 * i / count))) for i in range(2, count)
        ]
    if (tone := lowest_tone(chord)) is None:
        return {"drums": drums}
    voicings = voicings_of(chord, 4, frozenset(chord.scale if style.jazz_harmony else ()))
    voicing = min(voicings, key=voicings.__getitem__)
    comping = [Note(0.0, length, pitch, style.comping_velocity + 12) for pitch in voicing]
    if not style.ends_short:
        above = ((min((2 + i) * quick, length / 2), pitch + 12) for i, pitch in enumerate(voicing))
        comping += [Note(onset, length - onset, pitch, style.comping_velocity) for onset, pitch in above]
    return {"drums": drums, "bass": [Note(0.0, length, folded(tone, LOWEST, LOWEST + 11), 88)], "comping": comping}
