"""Files from other programs. The expected orders are model-labelled from each file's own marks."""

import json

import pytest

from miles_bridge.errors import MilesError
from miles_bridge.formats.charts import load_chart, read_chart, reading_of, song_titles
from miles_bridge.formats.ireal.link import songs_in
from miles_bridge.formats.ireal.song import read_song
from miles_bridge.formats.musicxml.file import score_tree
from miles_bridge.formats.musicxml.reader import read_musicxml
from miles_bridge.music.chords.grammar import parse_chord
from miles_bridge.music.form.unroll import unroll


def found(data, name):
    return next((data / "leadsheets").glob(f"*/{name}*"))


def numbers(ranges):
    spans = (span.split("-") for span in ranges.split())
    return [n for span in spans for n in range(int(span[0]), int(span[-1]) + 1)]


def test_every_lead_sheet_with_chords_loads(data):
    paths = sorted((data / "leadsheets").glob("*/*"))
    assert paths
    for path in paths:
        if score_tree(path.read_bytes()).find(".//harmony") is None:
            with pytest.raises(MilesError, match="no chord symbols"):
                load_chart(str(path))
        else:
            assert load_chart(str(path)).bars


@pytest.mark.parametrize(
    ("name", "chorus"),
    [
        ("salma", "5-12 5-8 13-21 18-33 26-30 34-36 5-8 13-21"),
        ("a-ballad", "1-11 1-6 12-37"),
        ("capim", "5-8 5-8 5-8 5-30"),
        ("aquele-um", "9-12 9-16 13-36 29-36"),
        ("Honeysuckle", "1-8 1-6 9-25"),
        ("See_See", "1-24 13-22 25-26"),
        ("That_s_a_Plenty", "1-8 1-6 9-26 1-6 9-10"),
        ("Ain_t_We", "1-16 1-9 17-23"),
        ("I_Got_Rhythm", "29-62"),
        ("Joshua", "1-16 1-24 9-23 25"),
        ("West_End", "2-35 2-9 36-39"),
        ("Song_for_My", "2-40"),
        ("berlin", "2-33"),
        ("Autumn", "2-33"),
        ("Bluesette", "9-32"),
        ("So_What", "2-9 2-8 10-26"),
        ("Fly_me", "1-32"),
        ("neville", "9-23 12-27"),
    ],
)
def test_choruses(data, name, chorus):
    assert list(read_chart(str(found(data, name))).chart.written_bars) == numbers(chorus)


@pytest.mark.parametrize(
    ("name", "order"),
    [
        ("45b", "1-2 1 3-4"),
        ("45d", "1-2 1 3-5 1 6-9 1 10 1 11-12"),
        ("45e", "1-2 1 3-5 5-7 6 8-9 8-10"),
        ("45g", "1-2"),
        ("jumps", "1-6 3-5 7-15 9-12 16-17"),
    ],
)
def test_the_order_of_scores_without_chords(data, name, order):
    assert [i + 1 for i in unroll(read_musicxml(found(data, name).read_bytes())).order] == numbers(order)


def test_the_takes_sheets_hold_the_chords_that_were_played_over(data):
    """The sheets simplify extensions, so the roots are compared."""
    for folder in (data / "takes" / "masters", data / "takes" / "pupils"):
        for take in {t["sheet"]: t for t in json.loads((folder / "takes.json").read_text(encoding="utf-8"))}.values():
            chorus = load_chart(str(folder / take["sheet"])).chorus
            heard = [chorus.chord_at(beat).root for beat in range(int(chorus.length_beats))]
            assert heard == [parse_chord(symbol).root for symbol in take["chords"]], take["sheet"]


def test_all_ireal_standards_load_and_known_ones_have_their_length(data):
    songs = songs_in((data / "ireal" / "jazz1460.txt").read_text(encoding="utf-8"))
    lengths = {song.title: len(reading_of(read_song(song)).chart.bars) for song in songs}
    known = {
        12: "Blue Monk; Billie's Bounce; Now's The Time; Straight No Chaser; Tenor Madness; Isotope; West Coast Blues",
        16: "Giant Steps; Blue Bossa; Summertime; Lady Bird",
        32: "Anthropology; Oleo; So What; Autumn Leaves; Round Midnight; Stella By Starlight; A Night In Tunisia",
        36: "All The Things You Are; Nearness Of You, The",
        40: "Girl From Ipanema, The",
        48: "I'll Remember April; This Masquerade",
        64: "Cherokee; Caravan; Love For Sale; Nica's Dream; Just One Of Those Things",
    }
    expected = {title: length for length, titles in known.items() for title in titles.split("; ")}
    assert len(songs) == 1460
    assert {title: lengths[title] for title in expected} == expected


@pytest.mark.parametrize(
    ("name", "count"), [("Tester.html", 14), ("playlist.html", 6), ("strange.html", 1), ("irealbook.txt", 1)]
)
def test_exported_playlists(data, name, count):
    source = str(data / "ireal" / name)
    assert len([load_chart(source, song=title) for title in song_titles(source)]) == count
