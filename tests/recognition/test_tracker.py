import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from miles_bridge.music.chart import Key
from miles_bridge.music.midi_events import MidiEvent, key_events
from miles_bridge.music.notes import Note, shifted
from miles_bridge.recognition.daw_chart import waiting_chart
from miles_bridge.recognition.repetition import period_of
from miles_bridge.recognition.tracker import ChordTracker
from tests.support import chart_of

LOOP = "Bmaj7 | G#m7 | C#m7 | F#7 | D#m7 | G#m7 | C#m7 F#7 | Bmaj7"


def notes_of(text, meter=(4, 4), broken=False):
    chart, notes = chart_of(text, meter), []
    for index, bar in enumerate(chart.bars):
        for change in bar.chords:
            start, length = chart.beat_of(index) + change.beat, bar.beats / len(bar.chords)
            pitches = [48 + (change.chord.root or 0) + step for step in sorted(change.chord.intervals)]
            if broken:
                notes += [Note(start + i / 2, 0.45, pitches[i % len(pitches)]) for i in range(int(2 * length))]
            else:
                notes += [Note(start, length - 0.05, pitch) for pitch in pitches]
    return notes


def play(tracker, notes, start, end, located=True):
    """One pass, reported each half beat. Returns the chart after each report."""
    events, charts = [event for event in key_events(notes) if event.beat >= start], {}
    for half in range(int(2 * start), int(2 * end)):
        heard = [event for event in events if half / 2 - 0.5 < event.beat <= half / 2]
        charts[half / 2] = tracker.hear(heard, half / 2 + 0.01, located, jumped=half == 2 * start)
    return charts


def text_of(chart, first=0, count=None):
    bars = chart.changes(first, count or len(chart.bars)).bars
    return " | ".join(" ".join(change.chord.symbol for change in bar.chords) for bar in bars)


def repeated(text, times):
    return " | ".join([text] * times)


@pytest.fixture
def tracker():
    return ChordTracker(waiting_chart())


def test_the_first_pass_follows_what_sounds_and_holds_it(tracker):
    charts = play(tracker, notes_of(LOOP), 0, 32)
    assert text_of(charts[0], 0, 3) == "Bmaj7 | Bmaj7 | Bmaj7"
    assert text_of(charts[8], 0, 5) == "Bmaj7 | G#m7 | C#m7 | C#m7 | C#m7"
    assert text_of(charts[26], 6, 2) == "C#m7 F#7 | F#7"


@pytest.mark.parametrize("broken", [False, True])
def test_from_the_second_pass_the_loop_is_known_and_stays_still(tracker, broken):
    notes = notes_of(LOOP, broken=broken)
    play(tracker, notes, 0, 32)
    charts = play(tracker, notes, 0, 32)
    assert {text_of(chart) for chart in charts.values()} == {LOOP}
    assert (charts[0].key, tracker.feel) == (Key(11), "straight" if broken else None)
    assert len({id(chart) for chart in play(tracker, notes, 0, 32).values()}) == 1


def test_an_edit_is_followed_at_once_and_remembered(tracker):
    edited = LOOP.replace("D#m7", "A7")
    play(tracker, notes_of(LOOP), 0, 32)
    assert text_of(play(tracker, notes_of(edited), 0, 32)[16]) == edited
    assert text_of(play(tracker, notes_of(edited), 0, 32)[0]) == edited


def test_a_deleted_chord_gives_way_to_the_one_before(tracker):
    play(tracker, notes_of(LOOP), 0, 32)
    play(tracker, notes_of(LOOP.replace("D#m7", "N.C.")), 0, 32)
    assert text_of(play(tracker, [], 0, 1)[0]) == LOOP.replace("D#m7", "F#7")


def test_a_muted_track_and_a_start_in_mid_chord_forget_nothing(tracker):
    play(tracker, notes_of(LOOP), 0, 32)
    play(tracker, [], 0, 32)
    play(tracker, notes_of(LOOP), 0, 13.5)
    play(tracker, notes_of(LOOP), 6, 32)
    assert text_of(play(tracker, notes_of(LOOP), 0, 1)[0]) == LOOP


def test_all_notes_off_just_after_a_wrap_spares_the_first_chord(tracker):
    events = [*(MidiEvent(-0.03, (0x90, pitch, 80)) for pitch in (57, 60, 64)), MidiEvent(-0.02, (0xB0, 123, 0))]
    assert text_of(tracker.hear(events, 0.01, located=True, jumped=True), 0, 1) == "Am"


def test_a_loop_in_mid_song_keeps_its_place(tracker):
    notes = shifted(notes_of(LOOP), 4 * 10)
    play(tracker, notes, 40, 72)
    assert text_of(play(tracker, notes, 40, 41)[40], 10, 8) == LOOP


def test_a_song_that_plays_on_past_its_loop_keeps_every_bar_in_place(tracker):
    song = f"{LOOP} | {repeated('Em7 | A7 | Dmaj7 | Gmaj7 | C7', 7)}"
    play(tracker, notes_of(song), 0, 32)
    charts = play(tracker, notes_of(song), 0, 4 * 43)
    wanted = chart_of(song).chorus
    assert all(charts[beat].bar(beat // 4).chords[0].chord == wanted.chord_at(beat) for beat in range(36, 172, 4))
    assert text_of(charts[171], 0, 43) == song


def test_under_link_the_loop_is_found_from_its_repetition(tracker):
    edited = LOOP.replace("D#m7", "A7")
    charts = play(tracker, notes_of(f"{repeated(LOOP, 3)} | {repeated(edited, 2)}"), 0, 160, located=False)
    assert text_of(charts[40], 8, 8) == LOOP
    assert text_of(charts[72]) == LOOP
    assert text_of(charts[112], 28, 1) == "A7"
    assert text_of(charts[128]) == edited


def test_under_link_the_user_can_give_the_length(tracker):
    tracker.given_bars = 8
    assert text_of(play(tracker, notes_of(repeated(LOOP, 2)), 0, 40, located=False)[32]) == LOOP


def test_under_link_a_second_start_knows_the_loop(tracker):
    play(tracker, notes_of(repeated(LOOP, 3)), 0, 86, located=False)
    assert text_of(play(tracker, notes_of(LOOP), 0, 4, located=False)[0], 0, 8) == LOOP


def test_a_waltz():
    tracker, waltz = ChordTracker(waiting_chart(3)), "Dm7 | G7 | Cmaj7 | A7"
    play(tracker, notes_of(waltz, (3, 4)), 0, 12)
    chart = play(tracker, notes_of(waltz, (3, 4)), 0, 1)[0]
    assert (text_of(chart), chart.bars[0].meter) == (waltz, (3, 4))


@pytest.mark.parametrize(
    ("bars", "period"),
    [
        ("abcdefgh", None),
        ("abcdefgha", 8),
        ("abcdef" * 2, 6),
        ("abcd" * 3 + "abXd" * 2, 4),
        (("abcdefgh" * 2 + "ijklmnop" + "abcdefgh") * 2, 32),
    ],
)
def test_periods(bars, period):
    assert period_of(bars) == period


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(st.floats(-9, 300), st.booleans(), st.booleans(), st.lists(st.integers(0, 127), max_size=4)),
        max_size=12,
    ),
    st.sampled_from([None, 1, 5]),
    st.sampled_from([4, 3.5]),
)
def test_any_reports_give_a_whole_chart(reports, given_bars, bar_beats):
    tracker, now = ChordTracker(waiting_chart(bar_beats)), 0.0
    tracker.given_bars = given_bars
    for beat, located, jumped, pitches in reports:
        now = beat if jumped else now + abs(beat) % 5
        chart = tracker.hear([MidiEvent(now, (0x90, pitch, 80)) for pitch in pitches], now, located, jumped)
        assert all(bar.chords[0].beat == 0 and bar.beats == bar_beats for bar in chart.bars)
