"""What sets each of the thesis's partners apart."""

from random import Random

import pytest

from miles_bridge.music.exchange import Controls, Reference, Request, Stage
from miles_bridge.music.notes import Note
from miles_bridge.music.phrase import Phrase
from miles_bridge.partners.registry import load_partner
from miles_bridge.partners.thesis.shuffle import flipped, mirrored, transposed
from miles_bridge.partners.thesis.tokens.vocabulary import parse, spell
from tests.support import chart_of, run_of

CHART = chart_of("C | C | C | C | C | C")
ON_C = run_of([60] * 48)


def partner_of(name, solo=ON_C, others=(), chart=CHART):
    phrases = [Phrase(notes, chart.chorus, feel="straight") for notes in (solo, *others)]
    return load_partner(name)(Stage(chart, lambda: Reference(phrases[0], tuple(phrases[1:]))))


def call_of(notes):
    return Phrase(notes, CHART.changes(0, 4), feel="straight")


def played(partner, notes=(), seed=1, song_bar=4, feel="straight", chart=CHART):
    return partner.answer(Request(call_of(notes), chart.changes(song_bar, 4), seed, feel=feel, song_bar=song_bar)).notes


def classes(partner, notes=()):
    return {note.pitch % 12 for seed in range(20) for note in played(partner, notes, seed)}


def test_retrieval_plays_its_place_in_the_solo_and_crosses_the_end():
    partner = partner_of("retrieval", run_of(range(60, 66), step=4))
    assert [note.pitch for note in played(partner, run_of([80]), song_bar=4)] == [64, 65, 60, 61]
    assert [note.onset_beats for note in played(partner, song_bar=10)] == [0, 4, 8, 12]


def test_retrieval_keeps_an_early_downbeat_and_swings_a_written_solo():
    partner = partner_of("retrieval", (Note(3.95, 0.5, 60), Note(4.5, 0.5, 62), Note(19.95, 1, 64)))
    assert [note.onset_beats for note in played(partner, song_bar=1, feel="swing")] == pytest.approx([0, 2 / 3])


@pytest.mark.parametrize(("feel", "offbeat"), [("swing", 0.667), ("straight", 0.5)])
def test_note_random_stays_in_the_scale_and_on_the_eighths(feel, offbeat):
    chart = chart_of("Bb7")
    partner = partner_of("note-random", chart=chart)
    notes = [note for seed in range(20) for note in played(partner, seed=seed, feel=feel, chart=chart)]
    assert {note.pitch for note in notes} == {68, 70, 72, 74, 75, 77, 79, 80, 82, 84}
    assert {round(note.onset_beats % 1, 3) for note in notes} == {0, offbeat}


def test_note_oracle_never_stacks_short_notes():
    notes = played(partner_of("note-oracle", run_of([60, 64] * 99, step=0.1)))
    assert [note.onset_beats for note in notes] == [eighth / 2 for eighth in range(32)]


@pytest.mark.parametrize("name", ["note-oracle", "oracle-v1", "oracle-v2"])
def test_oracles_open_with_the_players_notes(name):
    partner, call = partner_of(name), run_of([64, 69] * 16)
    assert all(played(partner, call, seed)[0].pitch % 12 in (4, 9) for seed in range(3))


@pytest.mark.parametrize("name", ["note-oracle", "oracle-v1", "oracle-v2", "markov-v1", "markov-v2", "noterep-markov"])
def test_learners_remember_earlier_turns(name):
    partner = partner_of(name, run_of([60, 67] * 24))
    assert classes(partner) == {0, 7}
    partner.learn(call_of(run_of([64, 69] * 16)), call_of(run_of([62, 65] * 16)))
    assert classes(partner) == {0, 7, 4, 9}


@pytest.mark.parametrize(("name", "heard"), [("markov-v1", True), ("markov-v2", True), ("oracle-v2", False)])
def test_only_the_token_markovs_learn_the_other_solos(name, heard):
    assert (9 in classes(partner_of(name, run_of([60, 67] * 24), [run_of([64, 69] * 24)]))) == heard


def test_noterep_markov_keeps_its_two_octaves_apart_and_fills_the_turn():
    notes = played(partner_of("noterep-markov", run_of([61, 78] * 24)))
    assert {note.pitch for note in notes} == {61, 78}
    assert notes[-1].end_beats == 16


def test_replay_bends_the_call_to_the_new_chords_and_remembers_it_through_silence():
    chart, call = chart_of("Cm7"), run_of([72, 76, 79, 83] * 4, step=1)
    partner = partner_of("replay", chart=chart)
    answer = played(partner, call, chart=chart)
    assert [(note.onset_beats, note.pitch % 12) for note in answer] == list(enumerate([0, 3, 7, 10] * 4))
    partner.learn(call_of(call), call_of(answer))
    partner.learn(call_of(()), call_of(answer))
    assert played(partner, chart=chart) == answer


def test_mirroring_keeps_barlines_and_each_notes_modifiers():
    steps = parse("sL12MFQ3.M4")
    steps[1:5] = mirrored(steps[1:5], Random(0))
    assert spell(steps) == "sL1F.MFQ3sL2MFQ4"


def test_flipping_and_transposing_touch_only_pitches():
    assert spell(flipped(parse("13p.7M"), Random(0))) == "75p.1M"
    assert {spell(transposed(parse("17p"), Random(seed))) for seed in range(60)} == {
        *("43p", "54p", "65p", "76p", "17p", "21p", "32p")
    }


def test_shuffle_varies_the_call_by_seed():
    partner, call = partner_of("shuffle"), run_of([60, 64, 65, 69, 67, 62, 64, 60] * 4)
    answers = {played(partner, call, seed) for seed in range(8)}
    assert len(answers) == 8
    assert {len(answer) for answer in answers} == {32}


@pytest.mark.parametrize("name", ["transformer", "neural-net"])
def test_networks_depend_on_the_call(name):
    partner = partner_of(name)
    calls = [run_of([pitch, pitch + 4] * 16) for pitch in (60, 62, 65, 67)]
    assert len({played(partner, call) for call in calls}) > 1


@pytest.mark.parametrize("name", ["markov-v1", "markov-v2", "noterep-markov", "transformer", "neural-net"])
def test_adventure_reaches_the_samplers(name):
    partner = partner_of(name, run_of(Random(0).choices([60, 64, 67, 69], [12, 4, 1, 1], k=48)))

    def answers(adventure):
        controls = Controls(adventure=adventure)
        return [partner.answer(Request(call_of(()), CHART.changes(0, 4), seed, controls=controls)) for seed in range(4)]

    assert answers(1.0) != answers(0.5)
