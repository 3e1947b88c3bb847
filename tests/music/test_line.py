"""From two hands to one line."""

import pytest

from miles_bridge.music.line import CallWindow, line_of
from miles_bridge.music.midi_events import MidiEvent, played_notes
from miles_bridge.music.notes import Note
from tests.support import run_of

TUNE = [72, 74, 75, 77, 79, 77, 75, 72]


def heard(*parts, window=(0, 16), bpm=120):
    return [note.pitch for note in line_of([note for part in parts for note in part], CallWindow(*window), bpm)]


def chord(beat, pitches, length=1.5, velocity=65, roll=0.0):
    return [Note(beat + i * roll, length, pitch, velocity) for i, pitch in enumerate(pitches)]


@pytest.mark.parametrize("beats", [(0, 2), (0.25, 1.75), (5, 7), (-0.02, 2.03)])
def test_left_hand_voicings_are_left_out_wherever_they_fall(beats):
    assert heard(run_of(TUNE), *(chord(beat, (51, 57, 62, 65)) for beat in beats)) == TUNE


def test_a_rolled_voicing_in_a_rest_is_left_out():
    assert heard(run_of(TUNE), chord(6, (50, 56, 60, 65), roll=0.06)) == TUNE


def test_bass_notes_under_the_line_are_left_out():
    assert heard(run_of(TUNE), run_of([41, 45, 48, 46, 45, 43], start=0.25, step=1)) == TUNE


def test_a_walking_bass_that_outnumbers_the_melody_is_left_out():
    melody = run_of([72, 75, 77, 72], start=0.5, step=2)
    assert heard(melody, run_of([41, 45, 48, 46, 45, 43, 41, 40] * 2, step=1)) == [72, 75, 77, 72]


@pytest.mark.parametrize("under", [(12,), (3, 7, 12), (3,), (12, 24)])
def test_octaves_and_block_chords_give_their_top(under):
    assert heard(run_of(TUNE), *(run_of([p - gap for p in TUNE], start=0.01) for gap in under)) == TUNE


def test_a_low_line_is_still_a_line():
    low = [pitch - 28 for pitch in TUNE]
    assert heard(run_of(low)) == low


def test_a_line_may_sweep_the_keyboard():
    sweep = [84, 81, 77, 72, 69, 65, 60, 57, 53, 48, 53, 65]
    assert heard(run_of(sweep)) == sweep


def test_legato_overlaps_become_one_note_at_a_time():
    line = line_of([Note(i / 2, 0.8, pitch) for i, pitch in enumerate(TUNE)], CallWindow(0, 16), 120)
    assert [(note.pitch, note.length_beats) for note in line[:-1]] == [(pitch, 0.5) for pitch in TUNE[:-1]]


@pytest.mark.parametrize("graze", [Note(1.01, 0.06, 76, 40), Note(0.95, 0.05, 74, 70), Note(5, 0.04, 90, 12)])
def test_a_grazed_key_is_dropped(graze):
    assert heard(run_of(TUNE), [graze]) == TUNE


def test_a_fast_run_is_not_taken_for_chords_or_grazes():
    scale = list(range(60, 84))
    assert heard(run_of(scale, step=0.25), bpm=280) == scale


def test_pickups_and_the_landing_note_belong_to_the_call():
    notes = run_of([67, 69, 71], start=14.5) + run_of(TUNE * 4, start=16) + run_of([70], start=32.1)
    assert heard(notes, window=(16, 32)) == [67, 69, 71, *TUNE * 4, 70]


def test_comping_on_either_side_does_not():
    comping = chord(15.5, (57, 63, 67)) + chord(14.5, (57, 63, 67)) + chord(32.05, (56, 62, 67))
    assert heard(comping, run_of(TUNE, start=16), window=(16, 32)) == TUNE
    assert heard(comping, window=(16, 32)) == []


def events(*timed):
    return [MidiEvent(beat, tuple(message)) for beat, *message in timed]


def test_the_pedal_lengthens_nothing():
    played = events((0, 0xB0, 64, 127), (0, 0x90, 60, 80), (1, 0x80, 60, 0), (2, 0x90, 60, 70), (3, 0xB0, 64, 0))
    assert played_notes([*played, MidiEvent(4, (0x80, 60, 0))]) == (Note(0, 1, 60, 80), Note(2, 2, 60, 70))


def test_any_channel_is_heard_and_velocity_zero_releases():
    assert played_notes(events((0, 0x94, 60, 80), (1, 0x94, 60, 0), (5, 0xB4, 1, 9))) == (Note(0, 1, 60, 80),)


def test_all_notes_off_closes_a_note():
    assert played_notes(events((0, 0x90, 60, 80), (2, 0xB0, 123, 0), (5, 0xB0, 1, 9))) == (Note(0, 2, 60, 80),)


def test_a_repeated_note_whose_release_trails_its_next_press_keeps_its_length():
    played = events((0, 0x90, 60, 80), (1, 0x90, 60, 70), (1, 0x80, 60, 0), (2, 0x80, 60, 0))
    assert played_notes(played) == (Note(0, 1, 60, 80), Note(1, 1, 60, 70))


def test_high_voicings_in_the_rests_are_left_out_and_a_melody_note_just_over_one_is_not():
    low_tune = [pitch - 5 for pitch in TUNE]
    assert heard(run_of(low_tune), chord(5, (60, 63, 67, 70)), chord(0, (56, 60, 65))) == low_tune
