from collections import Counter
from dataclasses import replace
from itertools import pairwise
from statistics import fmean, median, pstdev

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miles_bridge.music.exchange import Controls, Request, Stage
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.swing import offbeat_at, swung
from miles_bridge.partners.sideman import Sideman
from tests.support import BLUES, chart_of, run_of

CHART = chart_of()
HARD_CHORDS = "C7alt | Fsus4 | Bdim7 | Eb/F | N.C. | Dm7b5 G7b9 | Cm(maj7) | Ab7#11"
BLUE_NOTES = (5, 8, 3)
LICK = (65, 68, 69, 72, 75, 74, 72, 69)
CALL = swung(run_of(LICK, 0.5) + run_of((70, 74, 77, 76, 72), 7) + run_of((69, 67, 65, 62, 63, 67, 70, 69), 12))


def no_reference():
    raise AssertionError("sideman needs no reference solo")


def sideman(chart=CHART):
    return Sideman(Stage(chart, no_reference))


def request(notes=CALL, seed=0, chart=CHART, bars=4, tempo_bpm=140, feel="swing", **controls):
    call = Phrase(tuple(notes), chart.changes(0, bars), tempo_bpm, feel)
    return Request(call, chart.changes(bars, bars), seed, tempo_bpm, feel, bars, Controls(**controls))


def answers(count=8, notes=CALL, **options):
    return [sideman().answer(request(notes, seed, **options)) for seed in range(count)]


def notes_of(played):
    return [note for answer in played for note in answer.notes]


def moves(notes):
    return [after.pitch - before.pitch for before, after in pairwise(notes)]


def replanned(partner, asked, commit_beats=2.0):
    """A draft that has not heard the last beat, and the replan that follows it, as the engine asks for them."""
    heard = tuple(note for note in asked.call.notes if note.onset_beats < asked.call.changes.length_beats - 1)
    draft = partner.answer(replace(asked, call=replace(asked.call, notes=heard)))
    opening = tuple(note for note in draft.notes if note.onset_beats < commit_beats)
    again = replace(asked, opening=opening, free_from_beats=max([commit_beats, *(n.end_beats for n in opening)]))
    return draft, again, partner.answer(again)


@pytest.fixture(scope="module")
def usual():
    return answers(60)


@pytest.fixture(scope="module")
def freer():
    return answers(30, response=0.35)


def of_device(played, device):
    chosen = [answer for answer in played if answer.device == device]
    assert chosen, f"no answer was a {device}"
    return chosen


@st.composite
def requests(draw):
    meter = draw(st.sampled_from([(4, 4), (3, 4), (5, 4), (2, 4), (6, 8), (7, 8)]))
    chart, bars = chart_of(draw(st.sampled_from([BLUES, HARD_CHORDS])), meter), draw(st.sampled_from([1, 2, 3, 4, 8]))
    onsets = draw(st.sets(st.integers(-30, round(24 * bars * chart.bars[0].beats) + 5), max_size=40))
    notes = [Note(onset / 24, 0.04, draw(st.integers(21, 108)), draw(st.integers(1, 127))) for onset in sorted(onsets)]
    lowest, share = draw(st.integers(21, 96)), st.floats(0, 1)
    asked = request(
        notes,
        draw(st.integers(0, 2**32)),
        chart,
        bars,
        draw(st.integers(20, 400)),
        draw(st.sampled_from(["swing", "straight"])),
        response=draw(share),
        density=draw(share),
        adventure=draw(share),
        lowest_pitch=lowest,
        highest_pitch=draw(st.integers(lowest + 11, 108)),
    )
    return replace(asked, final=draw(st.booleans()))


@given(requests())
def test_any_call_gets_one_playable_line_within_the_turn_and_the_range(asked):
    draft, again, answer = replanned(sideman(), asked, min(2.0, asked.changes.length_beats - 1))
    assert draft.notes
    assert answer.notes[: len(again.opening)] == again.opening
    assert all(note.onset_beats >= again.free_from_beats for note in answer.notes[len(again.opening) :])
    for played in (draft, answer):
        assert all(before.end_beats <= after.onset_beats + 1e-9 for before, after in pairwise(played.notes))
        assert set(played.answer_motif) <= set(played.notes)
        assert set(played.call_motif) <= set(asked.call.notes)
        for note in played.notes:
            assert 0 <= note.onset_beats < note.end_beats <= asked.changes.length_beats + 1
            assert asked.controls.lowest_pitch <= note.pitch <= asked.controls.highest_pitch
            assert 1 <= note.velocity <= 127


def test_one_seed_gives_one_answer_and_other_seeds_give_others(usual):
    partner = sideman()
    assert [partner.answer(request(seed=seed)) for seed in (1, 0, 1)] == [usual[1], usual[0], usual[1]]
    assert len({answer.notes for answer in usual}) == len(usual)


def test_changing_only_the_last_beat_changes_the_answer():
    other_ending = CALL[:-2] + shifted(CALL[-2:], semitones=-9)
    assert all(note.onset_beats >= 15 for note in CALL[-2:])
    picked_up = 0
    for seed in range(12):
        (draft, _, one), (same_draft, _, other) = (replanned(sideman(), request(c, seed)) for c in (CALL, other_ending))
        assert draft == same_draft
        if one.device == "pick-up":
            picked_up += 1
            assert (one.call_motif[-1], other.call_motif[-1]) == (CALL[-1], other_ending[-1])
            assert moves(one.answer_motif)[-2] > 0 > moves(other.answer_motif)[-2]
    assert picked_up


def test_a_replan_keeps_the_device_and_finishes_a_motif_that_the_draft_began():
    begun = 0
    for seed in range(16):
        draft, again, answer = replanned(sideman(), request(seed=seed))
        assert answer.device == draft.device
        opened = [note for note in draft.answer_motif if note in again.opening]
        begun += bool(opened)
        assert list(answer.answer_motif[: len(opened)]) == opened
    assert begun >= 4


def test_a_syncopated_motif_survives_the_replan():
    offbeats = swung([Note(beat + 0.5, 0.95, pitch) for beat, pitch in enumerate((65, 68, 70, 72, 75), 8)])
    begun = 0
    for seed in range(10):
        draft, again, answer = replanned(sideman(), request(offbeats, seed, response=1.0))
        if draft.answer_motif[0] in again.opening:
            begun += 1
            assert [n.onset_beats for n in answer.answer_motif[:3]] == [n.onset_beats for n in draft.answer_motif[:3]]
    assert begun


def test_it_continues_an_opening_that_it_did_not_write():
    opening = swung(run_of((60, 62, 63, 65)))
    answer = sideman().answer(replace(request(), opening=opening, free_from_beats=2.0))
    assert answer.notes[:4] == opening
    assert answer.notes[4].onset_beats >= 2 and answer.notes[-1].onset_beats >= 11


@pytest.mark.parametrize("response", [0.7, 1.0])
def test_a_long_take_varies_its_devices_and_never_repeats_itself(response):
    partner, played = sideman(), []
    for turn in range(30):
        asked = request(seed=turn, response=response)
        played.append(partner.answer(asked))
        partner.learn(asked.call, Phrase(played[-1].notes, asked.changes))
    assert Counter(answer.device for answer in played).most_common(1)[0][1] <= 0.4 * len(played)
    long_licks = [{tuple(line[i : i + 12]) for i in range(len(line) - 11)} for line in (moves(a.notes) for a in played)]
    assert max(Counter(lick for licks in long_licks for lick in licks).values()) == 1


def test_a_quote_keeps_the_shape_and_falls_in_different_places(usual):
    quotes = of_device(usual, "quote")
    pairs = [pair for a in quotes for pair in zip(moves(a.call_motif), moves(a.answer_motif), strict=True)]
    assert fmean(abs(theirs - ours) <= 1 for theirs, ours in pairs) > 0.9
    assert len({answer.answer_motif[0].onset_beats // 4 for answer in quotes}) >= 3
    assert all(len(answer.call_motif) <= len(CALL) / 2 for answer in quotes)


def test_an_inversion_turns_the_intervals_over(freer):
    turned = of_device(freer, "inversion")
    pairs = [pair for a in turned for pair in zip(moves(a.call_motif), moves(a.answer_motif), strict=True)]
    assert fmean(theirs * ours < 0 for theirs, ours in pairs) > 0.9


def test_same_rhythm_keeps_the_gaps_and_changes_the_pitches(freer):
    for answer in of_device(freer, "same rhythm"):
        lag = answer.answer_motif[0].onset_beats - answer.call_motif[0].onset_beats
        expected = [note.onset_beats + lag for note in answer.call_motif]
        assert [note.onset_beats for note in answer.answer_motif] == pytest.approx(expected, abs=0.07)
        assert moves(answer.answer_motif) != moves(answer.call_motif)


@pytest.mark.parametrize(("device", "same_pitch"), [("sequence", False), ("riff", True)])
def test_a_repeated_motif_moves_in_a_sequence_and_stays_in_a_riff(usual, device, same_pitch):
    for answer in of_device(usual, device):
        first, second, *_ = answer.answer_motif[:: len(answer.call_motif)]
        assert (first.pitch == second.pitch) == same_pitch


def test_contrast_answers_a_busy_call_with_space(freer):
    assert all(len(answer.notes) < 0.8 * len(CALL) for answer in of_device(freer, "contrast"))


def test_it_breathes_lands_and_clears_the_way(usual):
    rests = [max(b.onset_beats - a.end_beats for a, b in pairwise(answer.notes)) for answer in usual]
    assert fmean(rest >= 0.75 for rest in rests) > 0.5
    endings = [answer.notes[-1] for answer in usual]
    assert all(11 <= note.onset_beats < note.end_beats <= 16.5 for note in endings)
    assert fmean(note.end_beats <= 15.5 for note in endings) > 0.55
    assert 0.03 < fmean(note.onset_beats >= 16 for note in endings) < 0.3
    changes = CHART.changes(4, 4)
    assert (
        fmean(note.pitch % 12 in changes.chord_at(note.onset_beats + 0.5).scale + BLUE_NOTES for note in endings) > 0.9
    )


def test_the_downbeat_is_left_to_a_player_who_runs_into_it(usual):
    assert min(answer.notes[0].onset_beats for answer in usual) > 0


def test_the_last_turn_ends_on_a_held_chord_tone():
    for seed in range(8):
        asked = replace(request(seed=seed), final=True)
        last = sideman().answer(asked).notes[-1]
        assert last.pitch % 12 in asked.changes.chord_at(15.9).core
        assert last.end_beats == pytest.approx(16)


def test_it_follows_the_players_density_register_and_loudness():
    beginner = run_of((84, 86, 89, 86, 84), 1, step=2.5, velocity=50)
    virtuoso = run_of((55, 57, 58, 60, 62, 63, 65, 64, 62, 60) * 5, 1, step=0.25, velocity=100)
    for call in (beginner, virtuoso):
        played = answers(6, call, tempo_bpm=110)
        assert 0.7 <= median(len(answer.notes) for answer in played) / len(call) <= 1.5
        assert median(n.pitch for n in notes_of(played)) == pytest.approx(median(n.pitch for n in call), abs=5)
        assert fmean(note.velocity for note in notes_of(played)) == pytest.approx(call[0].velocity, abs=5)


def held(played):
    return median(a.length_beats / (b.onset_beats - a.onset_beats) for one in played for a, b in pairwise(one.notes))


def test_a_staccato_call_gets_a_more_detached_answer(usual):
    staccato = answers(3, [replace(note, length_beats=0.15) for note in CALL])
    assert held(staccato) < 0.75 * held(usual)


def test_it_keeps_the_players_level_when_they_lay_out():
    partner, quiet = sideman(), request(run_of((84, 86, 89, 86), 1, step=2, velocity=50))
    partner.learn(quiet.call, Phrase(partner.answer(quiet).notes, quiet.changes))
    answer = partner.answer(request(()))
    assert len(answer.notes) <= 9 and fmean(note.velocity for note in answer.notes) < 56


def usual_offbeat(played):
    return median(n.onset_beats % 1 for n in notes_of(played) if 0.45 < n.onset_beats % 1 < 0.74)


def test_swing_follows_the_tempo_the_feel_and_the_player():
    for tempo_bpm in (100, 280):
        assert usual_offbeat(answers(3, (), tempo_bpm=tempo_bpm)) == pytest.approx(offbeat_at(tempo_bpm), abs=0.04)
    even = run_of(LICK * 3)
    assert usual_offbeat(answers(3, even, feel="straight")) == 0.5
    assert 0.5 < usual_offbeat(answers(3, even)) < usual_offbeat(answers(3, swung(even))) - 0.05


def test_a_sloppy_call_gets_a_tight_answer():
    sloppy = [replace(n, onset_beats=n.onset_beats + 0.04 * (i * 7 % 5 - 2)) for i, n in enumerate(run_of(LICK * 3, 1))]
    steps = [12 * note.onset_beats for note in notes_of(answers(6, sloppy, feel="straight"))]
    assert steps == pytest.approx([round(step) for step in steps])


def test_nothing_is_too_quick_for_fingers_at_300_bpm():
    played = answers(4, run_of(LICK * 6, step=1 / 3), tempo_bpm=300, density=1.0)
    assert min(b.onset_beats - a.onset_beats for answer in played for a, b in pairwise(answer.notes)) * 0.2 > 0.05


def test_peaks_are_accented_and_troughs_ghosted(usual):
    turns = [
        (b.pitch > a.pitch, b.velocity)
        for answer in usual
        for a, b, c in zip(answer.notes, answer.notes[1:], answer.notes[2:], strict=False)
        if (b.pitch - a.pitch) * (b.pitch - c.pitch) > 0 and c.onset_beats - a.onset_beats <= 1
    ]
    assert fmean(v for peak, v in turns if peak) > fmean(v for peak, v in turns if not peak) + 10
    assert 8 <= median(pstdev(note.velocity for note in answer.notes) for answer in usual) <= 18


def test_the_density_control_sets_how_much_it_plays():
    sparse, even, busy = (len(notes_of(answers(6, density=density))) for density in (0.0, 0.5, 1.0))
    assert sparse < 0.7 * even and busy > 1.5 * even


def test_the_adventure_control_moves_it_outside_the_chords():
    changes = CHART.changes(4, 4)

    def outside(adventure):
        played = notes_of(answers(12, (), adventure=adventure))
        return fmean(note.pitch % 12 not in changes.chord_at(note.onset_beats).scale for note in played)

    assert outside(1.0) > 2 * outside(0.0)


def test_at_no_response_it_takes_nothing_from_the_call():
    assert {(answer.device, answer.call_motif) for answer in answers(6, response=0.0)} == {("own line", ())}


@pytest.mark.parametrize("symbol", ["C7alt", "Fsus4", "Bdim7", "Eb/F", "Dm7b5"])
def test_it_plays_the_chord_it_is_given(symbol):
    chart = chart_of(symbol)
    chord = chart.bars[0].chords[0].chord
    played = [note for seed in range(6) for note in sideman(chart).answer(request((), seed, chart)).notes]
    assert fmean(note.pitch % 12 in chord.scale for note in played) > len(chord.scale) / 12 + 0.08


def test_a_32_bar_turn_is_played_through_and_returns_to_its_motif():
    answer = sideman().answer(request(shifted(CALL, 112), 3, bars=32, response=1.0, density=1.0))
    assert max(b.onset_beats - a.onset_beats for a, b in pairwise(answer.notes)) <= 12
    assert answer.notes[0].onset_beats < 8 and answer.notes[-1].onset_beats > 122
    assert answer.answer_motif[0].onset_beats < 32 and answer.answer_motif[-1].onset_beats > 96


@pytest.mark.parametrize("meter", [(6, 8), (7, 8)])
def test_it_plays_evenly_in_meters_of_eighths(meter):
    played = answers(4, run_of(LICK * 2), chart=chart_of(BLUES, meter), tempo_bpm=110, feel="straight")
    assert {round(12 * note.onset_beats, 3) % 1 for note in notes_of(played)} == {0}
    assert any(note.onset_beats % 1 == 0.5 for note in notes_of(played))


def test_a_bar_is_room_enough_to_take_something_from_the_call():
    asked = [request(swung(run_of(LICK)), seed, bars=1, response=1) for seed in range(30)]
    devices = Counter(replanned(sideman(), one)[2].device for one in asked)
    assert devices["own line"] <= 3


def test_in_swing_its_downbeats_lie_a_little_behind_the_beat(usual):
    behind = [note.onset_beats % 1 for note in notes_of(usual) if note.onset_beats % 1 < 0.12]
    assert 0.015 < fmean(behind) < max(behind) < 0.062


def test_it_plays_pickups_only_where_it_may_and_the_player_has_stopped():
    def firsts(notes, pickup_beats):
        asked = (replace(request(notes, seed), pickup_beats=pickup_beats) for seed in range(20))
        return [sideman().answer(one).notes[0].onset_beats for one in asked]

    early = CALL[:13]
    assert -0.5 <= min(firsts(early, 0.5)) < 0
    assert min(firsts(early, 0.0)) >= 0
    assert min(firsts((*early, Note(14.7, 0.2, 70)), 0.5)) >= 0


def test_it_plays_long_lines_and_leaves_long_rests():
    played = answers(30, ())
    runs, rests = [], []
    for answer in played:
        start = answer.notes[0].onset_beats
        for before, after in pairwise(answer.notes):
            rests.append(after.onset_beats - before.onset_beats)
            start = after.onset_beats if rests[-1] > 1.2 else start
            runs.append(after.onset_beats - start)
    busy = answers(10, run_of(LICK * 3 + LICK[:4]))
    assert max(rests) >= 4 and max(runs) >= 4
    assert any(all(b.onset_beats - a.onset_beats < 0.8 for a, b in pairwise(one.notes[:17])) for one in busy)


def test_it_hears_and_quotes_quarter_note_triplets():
    triplets = run_of((72, 70, 69, 67, 65, 63, 62), 4, step=2 / 3)
    for answer in of_device(answers(8, triplets, response=1.0), "quote"):
        gaps = [b.onset_beats - a.onset_beats for a, b in pairwise(answer.answer_motif)]
        assert gaps == pytest.approx([2 / 3] * len(gaps), abs=0.07)
