from subprocess import CompletedProcess

import pytest

from miles_bridge.cli.main import main
from miles_bridge.corpus.sources import read_solo
from miles_bridge.errors import MilesError
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.notes import Note
from miles_bridge.music.swing import swung
from miles_bridge.music.take import Take, Tempo, Turn
from miles_bridge.takes.file import take_bytes
from tests.corpus.builders import write_midi, write_weimar
from tests.support import chart_of, miles, run_of

LINE = [72, 74, 76, 77, 79, 77, 76, 74]
SCORE = """<?xml version="1.0"?><score-partwise version="3.1"><work><work-title>Two Notes</work-title></work>
<part-list><score-part id="P"><part-name>Tenor</part-name></score-part></part-list><part id="P"><measure number="1">
<attributes><divisions>1</divisions><time><beats>4</beats><beat-type>4</beat-type></time>
<transpose><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose></attributes>{harmony}
<note><pitch><step>G</step><octave>4</octave></pitch><duration>2</duration></note>
<note><pitch><step>B</step><octave>4</octave></pitch><duration>2</duration></note>
</measure></part></score-partwise>"""
G7 = "<harmony><root><root-step>G</root-step></root><kind>dominant</kind></harmony>"


def pitches(solo):
    return [note.pitch for note in solo.phrase.notes]


def test_a_midi_solo_is_its_line_without_drums_or_left_hand(tmp_path):
    left = tuple(Note(0, 3, pitch) for pitch in (48, 52, 58))
    path = write_midi(tmp_path / "Blue_Bossa 2.MID", ((0, (3, 4)),), Piano=run_of(LINE) + left, Drums=run_of([42] * 9))
    solo = read_solo(path)
    assert (solo.name, solo.title, pitches(solo)) == ("midi/Blue_Bossa-2", "Blue Bossa 2", LINE)
    assert [bar.meter for bar in solo.phrase.changes.bars] == [(3, 4)] * 2
    assert (solo.phrase.tempo_bpm, solo.phrase.feel) == (150, "straight")


def test_swing_is_measured(tmp_path):
    assert read_solo(write_midi(tmp_path / "a.mid", Sax=swung(run_of(LINE)))).phrase.feel == "swing"


def test_several_tracks_need_a_choice(tmp_path):
    path = write_midi(tmp_path / "a.mid", Bass=run_of([40, 43]), Sax=run_of(LINE))
    with pytest.raises(MilesError, match=r"1 'Bass', 2 'Sax'.*--track"):
        read_solo(path)
    assert pitches(read_solo(path, ["sax"])) == pitches(read_solo(path, ["2"])) == LINE


def test_a_take_gives_only_the_players_own_turns(tmp_path):
    turns = (Turn("player", 0, 16, 0, 4, head=True), Turn("player", 16, 16, 4, 4), Turn("miles", 32, 16, 8, 4))
    played = run_of([65] * 4) + run_of(LINE, start=16) + run_of([67], start=40)
    take = Take(chart_of(), "replay", 1, "", (Tempo(0, 120),), turns, key_events(played), run_of([90] * 4, start=32))
    (tmp_path / "monday.mid").write_bytes(take_bytes(take))
    solo = read_solo(tmp_path / "monday.mid")
    assert (solo.name, solo.title, pitches(solo)) == ("take/monday", "Test", LINE)
    assert solo.phrase.changes.chord_at(solo.phrase.notes[0].onset_beats).symbol == "Bb7"


@pytest.mark.parametrize(("harmony", "root"), [(G7, 5), ("", None)])
def test_musicxml_is_read_at_concert_pitch_with_or_without_chords(tmp_path, harmony, root):
    (tmp_path / "a.musicxml").write_text(SCORE.format(harmony=harmony))
    solo = read_solo(tmp_path / "a.musicxml")
    assert (solo.name, solo.title, pitches(solo)) == ("musicxml/a", "Two Notes", [65, 69])
    assert solo.phrase.changes.chord_at(0).root == root


@pytest.mark.parametrize(
    ("meters", "notes", "cause"),
    [
        ((), (), "holds no notes"),
        (((0, (0, 4)),), run_of(LINE), "impossible time signature"),
        ((), run_of([60], start=100_000), "20,000 bars"),
    ],
)
def test_an_unusable_midi_file_is_refused(tmp_path, meters, notes, cause):
    with pytest.raises(MilesError, match=cause):
        read_solo(write_midi(tmp_path / "a.mid", meters, Sax=notes))


@pytest.fixture
def corpus(capsys):
    def run(*words):
        status = main(["corpus", *map(str, words)])
        return CompletedProcess(words, status, *capsys.readouterr())

    return run


def test_add_list_and_remove(corpus, tmp_path):
    assert "empty" in corpus().stderr
    added = corpus("add", write_weimar(tmp_path / "wjazzd.db")).stdout
    assert "Open Database License" in added and "Added 2 solos." in added
    write_midi(tmp_path / "mine" / "a.mid", Sax=run_of(LINE))
    (tmp_path / "mine" / "broken.mid").write_text("no")
    done = corpus("add", tmp_path / "mine", "--artist", "Me", "--title", "Two\nlines\x1b[2J")
    assert done.stdout == "Added midi/a.\n" and "broken.mid is not a MIDI file" in done.stderr
    assert corpus("remove", "wjazzd/1").stdout == "Removed wjazzd/1.\n"
    assert corpus("list").stdout.splitlines() == [
        "wjazzd/2  Ada Reed  Second Tune    2 bars",
        "midi/a    Me        Two lines [2J  1 bar",
    ]
    assert corpus("list", "REED", "second").stdout.count("\n") == 1


def test_titles_need_not_be_typed_exactly_nor_be_utf_8(corpus, tmp_path):
    path = write_midi(tmp_path / "a.mid", Sax=run_of(LINE))
    assert miles("corpus", "add", path, "--title", "Zoë's Été", "--artist", "Ren\udce9e").stdout == "Added midi/a.\n"
    assert corpus("list", "zoe’s", "ete").stdout == "midi/a  Ren e  Zoë's Été  1 bar\n"


@pytest.mark.parametrize(("name", "cause"), [("gone.mid", "gone.mid"), ("a.wav", "is not a solo"), ("b", "no solos")])
def test_bad_input_adds_nothing_and_says_why(corpus, tmp_path, home, name, cause):
    (tmp_path / "a.wav").write_bytes(b"RIFF")
    (tmp_path / "b").mkdir()
    done = corpus("add", tmp_path / name)
    assert done.returncode == 1 and cause in done.stderr and done.stderr.count("\n") == 1
    assert not list(home.iterdir())
