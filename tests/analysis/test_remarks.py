from dataclasses import replace
from random import Random

import pytest
from pytest import approx

from miles_bridge.analysis.remarks import progress, remarks
from miles_bridge.analysis.turns import measured
from miles_bridge.evaluation.comparison import Round, row_of
from miles_bridge.evaluation.population import shares_of
from miles_bridge.music.chart import Key
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.phrase import Phrase
from miles_bridge.music.swing import swung
from tests.analysis.builders import take_of
from tests.support import chart_of, run_of

ON_C = chart_of("C | C | C | C", key=Key(0))
LINE = run_of([72, 74, 76, 79, 77, 76, 72] * 4)
RIGHT, WRONG = run_of([72, 76] * 14), run_of([73])


def said(player, miles=(), turns=4, **fields):
    return " ".join(remarks(measured("", take_of(player, miles, turns, **fields))))


def at_random(chance, count, starts):
    onsets = [start + chance.uniform(0, 16) for start in starts for _ in range(count)]
    return [Note(onset, chance.uniform(0.1, 0.5), chance.randint(64, 84)) for onset in onsets]


@pytest.mark.parametrize("count", [1, 4, 12, 30, 80])
@pytest.mark.parametrize("bpm", [60, 120, 240])
def test_random_playing_earns_no_praise(count, bpm):
    for seed in range(8):
        chance = Random(f"{seed} {count} {bpm}")
        text = said(at_random(chance, count, (0, 32, 64)), shifted(LINE, 16) + shifted(LINE, 48), 6, bpm=bpm)
        assert not [words for words in ("You sat", "eighths", "closest reply") if words in text]
        assert "spread too widely" in text or "loose" in text or count < 12
        assert "Random keys would give 33%" in text or count < 12


def test_a_handful_of_notes_gets_no_verdict():
    assert said(run_of([72, 74, 76, 77, 79]), turns=2) == ""


@pytest.mark.parametrize(
    ("late_ms", "spread_ms", "words"),
    [(0, 8, "sat on the beat"), (40, 8, "ms behind the beat"), (-40, 8, "ms ahead of the beat"), (0, 60, "loose")],
)
def test_timing_is_judged_by_its_spread(late_ms, spread_ms, words):
    chance = Random(1)
    beats = [start + beat for start in range(0, 256, 32) for beat in range(16)]
    text = said([Note(beat + chance.gauss(late_ms, spread_ms) / 500, 0.4, 72) for beat in beats], turns=16)
    assert words in text
    assert ("You sat" in text) == (words != "loose")


def test_turns_that_are_late_and_early_by_turns_are_not_on_the_beat():
    assert "loose" in said(shifted(LINE, 0.12) + shifted(LINE, 32 - 0.12))


def test_swing_and_a_real_reply_are_named():
    line = swung(LINE, 2 / 3)
    text = said(swung(RIGHT, 2 / 3) + shifted(line, 32), shifted(line, 16))
    assert "swung like triplets, at 2.0 to 1" in text
    assert "closest reply to MILES begins in chorus 1, bar 9." in text


def test_a_takes_shares_are_over_its_notes():
    one = measured("", take_of(RIGHT + shifted(WRONG, 32) + shifted(WRONG, 64), turns=6, chart=ON_C))
    shares = [one.means["player"][key] for key in ("chord_tone_share", "note_share_135", "extrema_ratio")]
    assert shares == approx([28 / 30, 28 / 30, 26 / 30])
    assert "93% of your notes were chord tones." in " ".join(remarks(one))


def test_the_sounding_share_is_over_beats_and_the_edit_share_over_tokens():
    take = take_of([Note(0, 16, 72)], turns=3)
    short = replace(take.turns[2], length_beats=4.0, bar_count=1)
    assert measured("", replace(take, turns=(*take.turns[:2], short))).means["player"]["density"] == approx(16 / 20)
    echoed = measured("", take_of(LINE + shifted(WRONG, 32), shifted(LINE, 16) + run_of([80, 60], 50), turns=4))
    exact, far = echoed.traded("miles")
    assert exact.edit_share == 0
    assert 0 < echoed.means["miles"]["edit_share"] < far.edit_share / 3


def test_progress_and_a_partners_row_are_over_notes_too():
    takes = [measured("", take_of(notes, chart=ON_C)) for notes in (RIGHT, WRONG, WRONG, WRONG)]
    row = next(row for row in progress(takes) if row.measure.key == "chord_tone_share")
    assert (row.earlier, row.later) == (approx(28 / 29), 0)
    answers = [Phrase(notes, ON_C.chorus) for notes in (RIGHT, WRONG, WRONG)]
    partner = row_of("", [Round(answers, answers)], shares_of(answers), None)
    assert partner.values["chord_tone_share"] == approx(28 / 30)


@pytest.mark.parametrize("start", [0, 32])
def test_a_short_push_into_the_turn_is_in_its_share(start):
    take = take_of([Note(start - 0.33, 0.2, 73), *run_of([72, 76, 79], start + 0.5)], turns=3, chart=ON_C)
    assert measured("", take).means["player"]["chord_tone_share"] == 0.75


def test_a_push_out_of_the_head_belongs_to_the_first_turn():
    take = take_of([*run_of([72, 74]), Note(15.6, 1, 76), Note(17, 1, 79)])
    head, first = take.turns
    one = measured("", replace(take, turns=(replace(head, head=True), replace(first, side="player"))))
    assert [turn.features.note_count for turn in one.turns] == [2, 2]
