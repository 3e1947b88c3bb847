import json
import random
from dataclasses import replace
from xml.etree import ElementTree

import mido
import pytest

from miles_bridge.analysis.form_fit import form_bars, weakest_places
from miles_bridge.analysis.notation import take_musicxml
from miles_bridge.analysis.report import takes_html
from miles_bridge.analysis.summary import takes_json, takes_text
from miles_bridge.analysis.turns import measured
from miles_bridge.cli.main import main
from miles_bridge.formats.charts import load_chart
from miles_bridge.music.chart import Key
from miles_bridge.music.exchange import Controls
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.notes import Note
from tests.analysis.builders import take_of
from tests.analysis.pupils import MISTAKES, pupil_notes, solo_take
from tests.support import chart_of, run_of

TUNE = chart_of("Dm7 | G7 | Cmaj7 | Cmaj7 | Am7 | Dm7 | Ebm7 | G7", key=Key(0), title="Tune")


def pupil(mistakes, beats=0.5, choruses=2):
    count = 8 * choruses
    return solo_take(TUNE, pupil_notes(TUNE, random.Random(1), beats, mistakes, count), bar_count=count)


def named(take):
    return [(place.first_bar, place.last_bar) for place in weakest_places(take)]


@pytest.mark.parametrize("beats", [0.5, 1, 2])
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_chord_missed_twice_is_named_and_fits_worst(mistake, beats):
    take = pupil(dict.fromkeys((6, 14), mistake), beats)
    assert named(take) == [(7, 7)] and "E♭m7" in weakest_places(take)[0].reason
    assert min(form_bars(take), key=lambda bar: bar.fit).first.written_bar == 7


def test_a_single_lapse_is_not_named():
    assert named(pupil({6: "arpeggio a semitone up"}, choruses=3)) == []


def test_a_miss_is_followed_through_a_change_of_key():
    up = chart_of("Gm7 | C7 | Fmaj7 | Fmaj7 | Dm7 | Gm7 | Abm7 | C7")
    both = replace(TUNE, bars=tuple(replace(bar, number=i % 8 + 1) for i, bar in enumerate(TUNE.bars + up.bars)))
    take = solo_take(both, pupil_notes(both, random.Random(1), 1, dict.fromkeys((6, 14), "the chord before")))
    take = replace(take, bars=(*take.bars[:8], *(replace(bar, key=Key(5)) for bar in take.bars[8:])))
    assert named(take) == [(7, 7)] and weakest_places(take)[0].reason.startswith("You stayed on Dm7 over E♭m7")


@pytest.mark.parametrize(
    "pitches",
    [(71, 72, 75, 76, 78, 79, 82, 83), (72, 73, 74, 75, 76, 77, 78, 79), (73, 71, 72, 77, 75, 76, 80, 79)],
    ids=["approaches", "chromatic run", "enclosures"],
)
def test_notes_that_lead_somewhere_are_no_mistakes(pitches):
    assert form_bars(solo_take(chart_of("Cmaj7", key=Key(0)), run_of(pitches)))[0].fit > 0.9


def test_a_note_held_into_a_chord_that_it_does_not_suit_counts_there():
    bars = form_bars(solo_take(chart_of("Cmaj7 | Cm7"), [Note(0, 7.8, 76)]))
    assert [bar.fit for bar in bars] == [1, 0]


def test_a_bar_of_rests_has_no_fit_and_is_named_if_it_is_always_left_out():
    notes = [n for n in pupil_notes(TUNE, random.Random(1), 1, {}, 24) if TUNE.bar_at(n.onset_beats) % 8 != 6]
    take = solo_take(TUNE, notes, bar_count=24)
    (about,) = json.loads(takes_json([measured("take", take)]))["takes"]
    assert [bar["written_bar"] for bar in about["form_bars"]] == [1, 2, 3, 4, 5, 6, 8]
    assert all(0.8 < bar["fit"] <= 1 for bar in about["form_bars"])
    assert "Bar 7: You left E♭m7 empty all 3 times.\nTo practise it: miles Tune --bars 7-7" in takes_text(
        [measured("take", take)]
    )


def staves(take):
    score = ElementTree.fromstring(take_musicxml(take))
    return dict(zip((name.text for name in score.iter("part-name")), score.iter("part"), strict=True))


def test_turns_on_the_drums_are_written_as_rhythm_and_have_no_figures():
    take = take_of(run_of([69, 72]), drum_solo=run_of([38, 36, 38, 51], 16))
    take = replace(take, turns=(take.turns[0], replace(take.turns[1], controls=Controls(voice="drums"))))
    assert [head.text for head in staves(take)["MILES"].iter("notehead")] == ["slash"] * 4
    assert measured("take", take).means["miles"]["note_count"] is None
    assert "MILES on drums" in takes_html([("take", take)])


def test_a_solo_has_no_staff_for_the_player_and_one_for_the_left_hand():
    take = take_of(miles=run_of([69, 72]), turns=1, left_hand=tuple(Note(0, 2, pitch) for pitch in (51, 57, 62)))
    take = replace(take, turns=(replace(take.turns[0], side="miles"),), bars=())
    found = staves(take)
    assert list(found) == ["MILES", "MILES left hand"] and found["MILES"].find(".//harmony") is not None
    assert [step.text for step in found["MILES left hand"].iter("step")] == ["E", "A", "D"]
    assert named(take) == [] and "You had no turn" in takes_html([("take", take)])


def test_a_daw_export_gets_its_form_bars(tmp_path, capsys):
    chart, file = load_chart("blues"), mido.MidiFile()
    track, tick = file.add_track("Player"), 0
    for event in key_events(
        pupil_notes(chart, random.Random(1), 1, dict.fromkeys((1, 25), "arpeggio a semitone up"), 36)
    ):
        track.append(mido.Message.from_bytes(event.message, time=round(event.beat * 480) - tick))
        tick = round(event.beat * 480)
    file.save(path := tmp_path / "project.mid")
    main(["analyze", str(path), "--sheet", "blues", "--first", "player", "--json"])
    bars = json.loads(capsys.readouterr().out)["takes"][0]["form_bars"]
    assert min(bars, key=lambda bar: bar["fit"])["written_bar"] == 2
