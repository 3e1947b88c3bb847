"""What every registered partner owes the engine."""

from dataclasses import replace
from functools import cache
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from miles_bridge.music.exchange import Controls, Reference, Request, Stage
from miles_bridge.music.notes import Note
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.swing import swung
from miles_bridge.partners.registry import ignores, load_partner, partners
from tests.support import BLUES, chart_of, run_of

EVERY_PARTNER = pytest.mark.parametrize("name", partners())
LICK = [65, 68, 69, 72, 74, 72, 69, 65, 63, 62, 60, 62]


def wandering(changes, seed):
    """Swung eighths with a breath in every second bar."""
    random, pitch, notes = Random(seed), 67, []
    for eighth in range(int(2 * changes.length_beats)):
        pitch = min(max(pitch + random.choice([-3, -2, -1, 1, 2, 4]), 55), 84)
        if eighth % 16 < 13:
            notes.append(Note(eighth / 2, 0.45, pitch, random.randint(60, 110)))
    return Phrase(swung(notes), changes)


def new_partner(name, chart):
    reference = Reference(wandering(chart.changes(0, 24), 1), (wandering(chart.chorus, 2),))
    return load_partner(name)(Stage(chart, lambda: reference))


shared_partner = cache(new_partner)


def request_of(chart, notes, bars=4, seed=1, **fields):
    return Request(Phrase(notes, chart.changes(0, bars)), chart.changes(bars, bars), seed, song_bar=bars, **fields)


def check_playable(answer, request):
    controls = request.controls
    for note in answer.notes:
        assert type(note.pitch) is int and controls.lowest_pitch <= note.pitch <= controls.highest_pitch
        assert type(note.velocity) is int and 1 <= note.velocity <= 127
        assert -request.pickup_beats <= note.onset_beats < note.end_beats <= request.changes.length_beats + 1 + 1e-6
    assert all(note.end_beats <= after.onset_beats + 1e-6 for note, after in pairwise(answer.notes))


FOUR_FOUR = chart_of()
CASES = {
    "a lick": (FOUR_FOUR, swung(run_of(LICK * 2)), 4),
    "silence": (FOUR_FOUR, (), 4),
    "one note": (FOUR_FOUR, run_of([70], start=3), 4),
    "clusters": (FOUR_FOUR, tuple(Note(beat, 1.5, pitch) for beat in range(0, 16, 2) for pitch in range(60, 68)), 4),
    "500 notes": (FOUR_FOUR, run_of([50 + 7 * i % 40 for i in range(500)], step=16 / 500), 4),
    "lowest keys": (FOUR_FOUR, run_of([0, 1, 3, 5, 21, 22] * 4, velocity=1), 4),
    "highest keys": (FOUR_FOUR, run_of([127, 125, 124, 108] * 6, velocity=127), 4),
    "pickup and landing": (FOUR_FOUR, run_of(LICK * 3, start=-1.4), 4),
    "3/4": (chart_of(BLUES, (3, 4)), run_of(LICK), 4),
    "7/8": (chart_of(BLUES, (7, 8)), run_of(LICK), 4),
    "no chords": (chart_of("N.C. | N.C. | C7alt | Fsus"), run_of(LICK), 2),
    "1 bar": (FOUR_FOUR, run_of(LICK[:6]), 1),
    "8 bars": (FOUR_FOUR, swung(run_of(LICK * 5)), 8),
}


@EVERY_PARTNER
@pytest.mark.parametrize("case", CASES)
def test_answers_are_playable_and_repeatable(name, case):
    chart, notes, bars = CASES[case]
    partner, request = shared_partner(name, chart), request_of(chart, notes, bars)
    answer = partner.answer(request)
    assert answer.notes
    check_playable(answer, request)
    assert partner.answer(request) == answer


@EVERY_PARTNER
def test_a_draft_leaves_no_trace_in_later_answers(name):
    drafting, plain = new_partner(name, FOUR_FOUR), new_partner(name, FOUR_FOUR)
    for turn, notes in enumerate([run_of(LICK), (), run_of(LICK[::-1] * 2)]):
        request = request_of(FOUR_FOUR, notes, seed=turn)
        drafting.answer(request_of(FOUR_FOUR, run_of([61, 66, 71] * 4), seed=turn))
        answer = plain.answer(request)
        assert drafting.answer(request) == answer
        for partner in (drafting, plain):
            if hasattr(partner, "learn"):
                partner.learn(request.call, Phrase(answer.notes, request.changes))


@EVERY_PARTNER
def test_a_replan_continues_its_opening_in_the_asked_register(name):
    request = request_of(FOUR_FOUR, run_of(LICK * 2), controls=Controls(lowest_pitch=53, highest_pitch=72))
    request = replace(request, opening=(Note(0, 0.5, 60), Note(0.5, 0.5, 62)), free_from_beats=1.0)
    answer = shared_partner(name, FOUR_FOUR).answer(request)
    check_playable(answer, request)
    assert answer.notes[:2] == request.opening
    assert len(answer.notes) > 2


@EVERY_PARTNER
@settings(max_examples=10)
@given(
    st.lists(st.builds(Note, st.floats(-2, 16.2), st.floats(0.001, 8), st.integers(0, 127), st.integers(1, 127))),
    st.integers(0, 2**32),
    st.floats(20, 999),
    st.sampled_from(["swing", "straight"]),
)
def test_any_call_gets_a_playable_answer(name, notes, seed, tempo_bpm, feel):
    request = request_of(FOUR_FOUR, tuple(sorted(notes)), seed=seed, tempo_bpm=tempo_bpm, feel=feel)
    check_playable(shared_partner(name, FOUR_FOUR).answer(request), request)


@EVERY_PARTNER
def test_an_empty_reference_solo_does_no_harm(name):
    partner = load_partner(name)(Stage(FOUR_FOUR, lambda: Reference(Phrase((), FOUR_FOUR.chorus))))
    request = request_of(FOUR_FOUR, ())
    check_playable(partner.answer(request), request)


@EVERY_PARTNER
def test_an_option_is_refused_only_for_a_partner_on_which_it_has_no_effect(name):
    chart, asked = chart_of(), []
    reference = Reference(wandering(chart.changes(0, 24), 1), (wandering(chart.chorus, 2),))
    partner = load_partner(name)(Stage(chart, lambda: asked.append(True) or reference))
    assert ignores(name, "solo") == ignores(name, "artist") == (not asked)
    call = wandering(chart.changes(0, 4), 3).notes
    for control in ("response", "density", "adventure"):
        low, high = (
            [partner.answer(request_of(chart, call, seed=s, controls=Controls(**{control: value}))) for s in range(4)]
            for value in (0, 1)
        )
        assert ignores(name, control) == (low == high), control
