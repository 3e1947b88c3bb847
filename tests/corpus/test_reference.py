import csv
import gzip
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miles_bridge.corpus.reference import find_reference
from miles_bridge.corpus.reference_fit import fit_to_chart
from miles_bridge.corpus.store import Corpus
from miles_bridge.errors import MilesError
from miles_bridge.folders import corpus_folder
from miles_bridge.music.chart import Key
from miles_bridge.music.transpose import transposed
from miles_bridge.takes.file import read_take
from tests.corpus.builders import solo_over, write_midi
from tests.support import BLUES, chart_of, miles, run_of

A, B = "Cmaj7 | A7 | Dm7 | G7", "F#m7b5 | B7 | Emaj7 | Eb7"
SONG = chart_of(" | ".join([A, A, B, A]), title="The Café Song", key=Key(0))
TWELVE = chart_of(title="Twelve", key=Key(5))


def source_bars(phrase):
    """The solo's bar, from 1, that each bar of the fitted phrase came from."""
    return [note.velocity for note in phrase.notes if note.onset_beats in phrase.changes.barlines_beats]


def on_chord_tones(phrase):
    return all(note.pitch % 12 in phrase.changes.chord_at(note.onset_beats).tones for note in phrase.notes)


@pytest.fixture
def corpus():
    corpus = Corpus(corpus_folder())
    corpus.add([solo_over(transposed(SONG, 3), "wjazzd/1", title="Cafe song, the")])
    corpus.add(solo_over(TWELVE, f"wjazzd/{number}", title=f"Blues {number}") for number in range(2, 8))
    corpus.add([solo_over(TWELVE, "wjazzd/8", "Bo Reed"), solo_over(SONG, "wjazzd/9", "Bo Reed", title="Contrafact")])
    return corpus


@given(st.integers(-6, 5), st.integers(0, 15), st.integers(16, 50))
def test_a_solo_in_any_key_from_any_bar_ends_up_over_its_own_chords(semitones, first_bar, bars):
    fit = fit_to_chart(solo_over(transposed(SONG, semitones), first_bar=first_bar, bars=bars).phrase, SONG)
    assert fit.semitones == -semitones
    assert len(fit.phrase.changes.bars) % 16 == 0
    assert on_chord_tones(fit.phrase)


def test_whole_choruses_stay_in_order_even_if_the_chart_writes_two_out():
    for chart in (TWELVE, chart_of(f"{BLUES} | {BLUES}")):
        assert source_bars(fit_to_chart(solo_over(TWELVE, bars=49).phrase, chart).phrase) == list(range(1, 49))


def test_a_tag_that_the_chart_lacks_is_left_out():
    tagged = chart_of(" | ".join([A, A, B, A, "Abm7 | Db7"]))
    assert source_bars(fit_to_chart(solo_over(tagged).phrase, SONG).phrase) == [*range(1, 17), *range(19, 35)]


def test_a_solo_without_chords_is_fitted_by_its_notes():
    phrase = replace(solo_over(transposed(SONG, 4), first_bar=8).phrase, changes=chart_of("N.C.").changes(0, 32))
    assert on_chord_tones(fit_to_chart(phrase, SONG).phrase)


def test_the_other_sides_turns_in_a_take_are_filled_from_the_players():
    whole = solo_over(TWELVE).phrase
    fours = replace(whole, notes=tuple(note for note in whole.notes if note.onset_beats % 32 < 16))
    fitted = fit_to_chart(fours, TWELVE).phrase
    assert len(fitted.notes) == len(whole.notes) and on_chord_tones(fitted)


def test_another_meter_gives_a_single_line_in_the_charts_bars():
    notes = fit_to_chart(solo_over(TWELVE).phrase, chart_of(BLUES, (3, 4))).phrase.notes
    assert [note.onset_beats for note in notes] == list(range(72))


def test_the_solo_on_the_tune_comes_with_four_more_by_its_artist_in_the_charts_key(corpus):
    reference = find_reference(SONG, 1)
    assert reference.source == (
        "Learning from Ada Reed's solo on Cafe song, the (wjazzd/1), moved down 3 semitones, "
        "and from 4 more by Ada Reed."
    )
    assert reference.solo.changes.bars == SONG.bars * 2
    assert [other.changes.chord_at(0).symbol for other in reference.others] == ["C7"] * 4
    assert all(map(on_chord_tones, (reference.solo, *reference.others)))


def test_the_seed_decides_among_solos_but_takes_come_last(corpus):
    corpus.add([solo_over(SONG, "midi/x", "Cy"), solo_over(SONG, "take/x", "")])
    sources = [find_reference(SONG, seed).source for seed in range(8)]
    assert sources == [find_reference(SONG, seed).source for seed in range(8)]
    assert {source.split()[2] for source in sources} == {"Ada", "Cy's"}


@pytest.mark.parametrize(
    ("asked", "name"),
    [({"solo": "wjazzd/3"}, "wjazzd/3"), ({"solo": "blues 4"}, "wjazzd/4"), ({"artist": "bo"}, "wjazzd/9")],
)
def test_what_is_asked_for_comes_first(corpus, asked, name):
    assert f"({name})" in find_reference(SONG, 1, **asked).source


def test_a_solo_may_be_a_file(tmp_path):
    path = write_midi(tmp_path / "mine.mid", Sax=solo_over(SONG).phrase.notes)
    reference = find_reference(SONG, 1, solo=str(path))
    assert "midi/mine" in reference.source and len(reference.solo.notes) == 128


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"solo": "wjazzd/99"}, "neither a file nor a name"),
        ({"artist": "Nobody"}, "no solo by 'Nobody'"),
        ({"artist": "Reed"}, "could be Ada Reed or Bo Reed"),
    ],
)
def test_what_cannot_be_found_is_refused(corpus, asked, cause):
    with pytest.raises(MilesError, match=cause):
        find_reference(SONG, 1, **asked)


def test_another_tune_of_the_same_name_is_passed_over(corpus):
    assert "improvised" in find_reference(replace(SONG, title="Twelve"), 1).source


def test_without_a_corpus_sideman_improvises_whole_choruses_by_seed():
    chart = chart_of("Dm7 | G7 | Cmaj7 | A7 | D7", (3, 4))
    reference = find_reference(chart, 1)
    assert "sideman improvised" in reference.source
    assert reference.solo.changes.bars == chart.bars * 13
    assert len(reference.solo.notes) > 65
    assert all(note.onset_beats < after.onset_beats for note, after in pairwise(reference.solo.notes))
    assert find_reference(replace(chart, title="Not cached"), 1) == reference != find_reference(chart, 2)


def test_retrieval_on_billies_bounce_plays_parkers_bars_5_to_8(data, tmp_path):
    assert miles("corpus", "add", data / "wjazzd").returncode == 0
    calls = write_midi(tmp_path / "calls.mid", Piano=run_of([65, 68, 69, 72]))
    done = miles("answer", "billies-bounce", calls, "-o", tmp_path / "out.mid", "--partner", "retrieval")
    assert "Charlie Parker's solo on Billie's Bounce" in done.stdout + done.stderr
    with gzip.open(data / "wjazzd" / "melody.csv.gz", "rt") as file:
        parker = [
            int(row["pitch"]) for row in csv.DictReader(file) if row["melid"] == "52" and 5 <= int(row["bar"]) <= 8
        ]
    assert [note.pitch for note in read_take(tmp_path / "out.mid").miles_notes] == parker
