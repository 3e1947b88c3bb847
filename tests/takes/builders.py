"""A take that changes as it goes."""

from dataclasses import replace

from miles_bridge.music.chart import Key
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Take, Tempo, Turn, bars_over
from miles_bridge.music.transpose import transposed
from tests.support import chart_of

FIRST = chart_of("F7 | Bb7 | C7 | F7", key=Key(5), melody=(Note(5, 1, 70),))
WALTZ = chart_of("Cm7 | G7", meter=(3, 4), title="Waltz", key=Key(0, minor=True), style="unheard-of")


def changing_take():
    """MILES opens in F, the player follows a tone up, and MILES has two turns of a waltz."""
    turns = (
        Turn("miles", 0, 16, 0, 4),
        Turn("player", 16, 16, 4, 4),
        Turn("miles", 32, 3, 8, 1),
        Turn("miles", 35, 3, 9, 1),
    )
    moved = (replace(bar, semitones=2, tempo_bpm=150) for bar in bars_over(transposed(FIRST, 2), turns[1:2]))
    line = [Note(-0.5, 1, 64), Note(1, 1, 60), Note(1, 2, 67), Note(2, 1, 65), Note(16, 1, 69)]
    line += [Note(31.5, 0.5, 71), Note(34.5, 0.5, 72), Note(35, 1, 74), Note(38, 2, 75)]
    return Take(
        FIRST,
        "sideman",
        1,
        "",
        (Tempo(0, 120), Tempo(16, 150)),
        turns,
        key_events([Note(17, 1, 79), Note(18, 1, 81)]),
        tuple(line),
        {"bass": (Note(0, 1, 41), Note(38, 3, 36)), "drums": (Note(-1, 0.25, 37), Note(20, 0.25, 51))},
        (Note(0, 2, 51), Note(0, 2, 57), Note(33, 1, 53)),
        (*bars_over(FIRST, turns[:1]), *moved, *bars_over(WALTZ, turns[2:])),
        WALTZ.bars,
    )
