"""Each voice, through the engine and the take's file."""

from dataclasses import replace
from itertools import groupby, pairwise
from random import Random
from statistics import fmean, median

import mido
import pytest

from miles_bridge.app.offline import trade
from miles_bridge.band import kit
from miles_bridge.formats.charts import load_chart
from miles_bridge.music.exchange import Answer
from miles_bridge.music.expression import expression_of
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.riff import riff
from miles_bridge.music.take import Tempo
from miles_bridge.partners.voices.phrasing import BREATH_S, LONGEST_BREATH_S, legato, with_breaths
from miles_bridge.protocol.settings import Settings
from miles_bridge.takes.file import read_take, take_bytes
from tests.rig.bench import Bench
from tests.support import run_of

CHART = load_chart("rhythm-changes")
CALLS = [n for bar in range(0, 64, 8) for n in shifted(riff(CHART.changes(bar, 4), bar, 140, "swing"), 4 * bar)]


def take_in(voice, **settings):
    return trade(CHART, Settings(voice=voice, seed=3, **settings), key_events(CALLS), [Tempo(0, 140)])


def tracks(take, tmp_path):
    (tmp_path / "take.mid").write_bytes(take_bytes(take))
    return {track.name: [m for m in track if not m.is_meta] for track in mido.MidiFile(tmp_path / "take.mid").tracks}


@pytest.mark.parametrize("partner", ["sideman", "oracle-v2"])
def test_the_left_hand_comps_softly_under_the_line(partner, tmp_path):
    take = take_in("piano", partner=partner)
    onsets = sorted({note.onset_beats for note in take.left_hand})
    assert 2.0 <= len(onsets) / 32 <= 3.2
    assert 3.0 <= len(take.left_hand) / len(onsets) <= 3.6
    assert 0.3 <= fmean(onset % 1 > 0.2 for onset in onsets) <= 0.6
    assert 10 <= fmean(n.velocity for n in take.miles_notes) - fmean(n.velocity for n in take.left_hand) <= 17
    for note in take.left_hand:
        assert 40 <= note.pitch <= 72
        assert note.pitch % 12 in take.changes.chord_at(note.onset_beats + 0.45).scale
    crossed = [
        low
        for low in take.left_hand
        for top in take.miles_notes
        if low.onset_beats <= top.onset_beats < low.end_beats and top.pitch <= low.pitch
    ]
    assert len(crossed) <= 0.02 * len(take.left_hand)
    found = tracks(take, tmp_path)
    assert {m.channel for m in found["MILES left hand"]} == {m.channel for m in found["MILES"]} == {0}


@pytest.mark.parametrize("partner", ["sideman", "note-random"])
@pytest.mark.parametrize(("voice", "lowest", "highest"), [("sax", 44, 77), ("trumpet", 54, 82), ("guitar", 40, 84)])
def test_an_instrument_keeps_to_its_range_and_is_left_as_it_was(voice, lowest, highest, partner, tmp_path):
    take = take_in(voice, partner=partner, key_step=5)
    assert all(lowest <= note.pitch <= highest for note in take.miles_notes)
    messages = tracks(take, tmp_path)["MILES"]
    bends = [m.pitch for m in messages if m.type == "pitchwheel"]
    assert (any(bends), bends[-1]) == (True, 0)
    assert [m.value for m in messages if m.type == "control_change"][-1:] == [127] * (voice != "guitar")


@pytest.mark.parametrize("seed", range(20))
def test_a_horn_breathes_whatever_the_line(seed):
    chance = Random(seed)
    bpm = chance.choice([50, 120, 300])
    line = with_breaths(run_of([chance.randint(60, 72) for _ in range(200)], step=chance.choice([0.25, 0.5, 2])), bpm)
    blown_from = line[0].onset_beats
    for note, after in pairwise(line):
        assert (note.end_beats - blown_from) * 60 / bpm <= LONGEST_BREATH_S + 0.1
        if (after.onset_beats - note.end_beats) * 60 / bpm >= BREATH_S - 1e-6:
            blown_from = after.onset_beats
    assert len(line) > 160


def test_legato_joins_neighbours_but_not_repeats_or_rests():
    first, second, third, _ = legato((Note(0, 0.4, 60), Note(0.5, 0.4, 62), Note(1, 0.4, 62), Note(3, 1, 64)), 120)
    assert (first.end_beats > 0.5, second.length_beats, third.length_beats) == (True, 0.4, 0.4)


def test_short_notes_and_the_piano_get_no_expression():
    assert expression_of(Note(0, 0.5, 60), "sax", 120) == expression_of(Note(0, 4, 60), "piano", 120) == []


def test_stopping_in_a_horns_long_note_leaves_its_controllers_at_rest():
    bench = Bench(partner=lambda request: Answer((Note(0, 8, 70),)), voice="sax", count_in_bars=0)
    bench.run(bench.start() + 10)
    swelling = [m[2] for _, _, m in bench.sent if m[:2] == (0xB0, 11)]
    bench.finish()
    assert swelling[-1] < 120
    assert [m for _, _, m in bench.sent if m[:2] == (0xB0, 11)][-1][2] == 127
    assert [m for _, _, m in bench.sent if m[0] == 0xE0][-1] == (0xE0, 0, 64)


def test_the_drummer_plays_the_calls_rhythm_keeps_time_and_sets_up_the_downbeat(tmp_path):
    take = take_in("drums", key_step=3)
    assert take.miles_notes == ()
    for call, turn in zip(take.turns[::2], take.turns[1::2], strict=True):
        strokes = shifted((n for n in take.drum_solo if 0 <= n.onset_beats - turn.start_beats < 16), -turn.start_beats)
        hands = [note.onset_beats for note in strokes if note.pitch in (kit.SNARE, *kit.TOMS)]
        for note in take.phrase(call).notes:
            assert note.onset_beats >= 12 or min(abs(note.onset_beats - beat) for beat in hands) < 0.05
        assert {1, 3, 5, 7, 9, 11} <= {note.onset_beats for note in strokes if note.pitch == kit.PEDAL_HAT}
        assert sum(beat >= 12 for beat in hands) >= 3
    assert len({note.pitch for note in take.drum_solo}) >= 6
    assert {m.channel for m in tracks(take, tmp_path)["MILES"]} == {9}
    assert len(read_take(tmp_path / "take.mid").drum_solo) == len(take.drum_solo)


def test_the_drummer_takes_a_breath_after_a_busy_call():
    call = run_of([60, 62, 64, 67] * 8, step=0.5)
    take = trade(CHART, Settings(voice="drums", seed=3), key_events(call), [Tempo(0, 140)])
    hands = [note.onset_beats - 16 for note in take.drum_solo if note.pitch != kit.PEDAL_HAT]
    assert sum(0 <= beat < 10.1 for beat in hands) >= 20
    assert not [beat for beat in hands if 10.1 < beat < 11.9]


def test_the_left_hand_moves_over_one_long_triad():
    take = trade(load_chart("F | F | F | F"), Settings(voice="piano", seed=3), key_events(CALLS), [Tempo(0, 140)])
    for turn in take.turns[1::2]:
        notes = sorted(note for note in take.left_hand if turn.start_beats <= note.onset_beats < turn.end_beats)
        chords = [[note.pitch for note in chord] for _, chord in groupby(notes, lambda note: note.onset_beats)]
        assert max(len(list(repeats)) for _, repeats in groupby(chords)) <= 3


def test_the_trumpet_answers_a_low_call_in_the_middle_of_its_range():
    calls = [replace(note, pitch=note.pitch - 24) for note in CALLS]
    take = trade(CHART, Settings(voice="trumpet", seed=3), key_events(calls), [Tempo(0, 140)])
    assert 64 <= median(note.pitch for note in take.miles_notes) <= 74
