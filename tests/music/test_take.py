from miles_bridge.music.notes import Note
from tests.takes.builders import WALTZ, changing_take


def symbols(bars):
    return [bar.chords[0].chord.symbol for bar in bars]


def test_a_turns_chords_are_those_that_were_played_and_look_ahead():
    take = changing_take()
    changes = take.phrase(take.turns[1]).changes
    assert (symbols(changes.bars), symbols(changes.following)) == (["G7", "C7", "D7", "G7"], ["Cm7", "G7"])
    assert take.changes_of(take.turns[2]).following == WALTZ.bars[::-1]
    assert take.changes.length_beats == 38


def test_miless_phrase_is_the_top_line_with_its_pickup_and_landing_note():
    take = changing_take()
    assert take.phrase(take.turns[0]).notes == (Note(-0.5, 1, 64), Note(1, 1, 67), Note(2, 1, 65), Note(16, 1, 69))


def test_two_turns_in_a_row_share_no_note():
    take = changing_take()
    assert [[note.pitch for note in take.phrase(turn).notes] for turn in take.turns[2:]] == [[71, 72], [74, 75]]
