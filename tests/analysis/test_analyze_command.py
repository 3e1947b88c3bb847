import csv
import io
import json
from dataclasses import replace

import pytest
from pytest import approx

from miles_bridge.analysis.name_order import in_counting_order
from miles_bridge.cli.main import main
from miles_bridge.formats.midi import MidiSong, Track, midi_bytes
from miles_bridge.music.midi_events import key_events
from miles_bridge.music.notes import Note, shifted
from miles_bridge.music.take import Tempo
from miles_bridge.protocol.events import Began, Ended, Played, Turns
from miles_bridge.takes.file import take_bytes
from miles_bridge.takes.recording import Recording
from tests.analysis.builders import NASTY, take_of
from tests.support import chart_of, miles, run_of

CALL, ANSWER = run_of([72, 74, 76, 77]), run_of([72, 76, 74, 77, 76], 16)


@pytest.fixture
def analyze(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "take.mid").write_bytes(take_bytes(take_of(CALL, ANSWER, turns=3)))

    def run(*words, status=0):
        assert main(["analyze", *words]) == status
        out, err = capsysbinary.readouterr()
        assert not status or (not out and err.count(b"\n") == 1)
        return (err if status else out).decode()

    return run


def export(path, meters=(), **tracks):
    played = tuple(Track(name, key_events(notes)) for name, notes in tracks.items())
    path.write_bytes(midi_bytes(MidiSong(played, (Tempo(0, 120),), meters), "Project"))


def test_the_installed_command_prints_json_with_nulls(tmp_path):
    (tmp_path / "take.mid").write_bytes(take_bytes(take_of(CALL, ANSWER, turns=3)))
    turns = json.loads(miles("analyze", tmp_path / "take.mid", "--json").stdout)["turns"]
    assert [(t["side"], t["extrema_ratio"], t["note_range"], t["note_share_135"], t["npvi"]) for t in turns] == [
        ("player", 0, 5, 0.5, 0),
        ("miles", 0.6, 5, 0.4, 0),
        ("player", None, None, None, None),
    ]


def test_the_summary_names_both_sides_and_the_silent_turn(analyze):
    text = analyze("take.mid")
    assert "You played in 1 of your 2 turns." in text
    assert ["Extrema", "ratio", "0.00", "0.60"] in [line.split() for line in text.splitlines()]


def test_a_take_after_a_flag_is_read_and_not_overwritten(analyze):
    assert analyze("--json", "take.mid") == analyze("--json", ".") == analyze("take.mid", "--json")


def test_a_title_stays_text_in_csv_and_the_terminal(analyze, tmp_path):
    (tmp_path / "@é.mid").write_bytes(take_bytes(take_of(CALL, chart=chart_of(title=NASTY + ";=1\x1b[2J"))))
    analyze("@é.mid", "--csv", "out.csv")
    first, second = csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig")))
    assert (first["take"], first["title"]) == ("'@é.mid", f"'{NASTY[:-1]};;'=1\x1b[2J")
    assert (first["note_range"], second["note_range"], first["note_share_c"]) == ("5", "", "0.25")
    assert "\x1b" not in analyze("@é.mid") + analyze(".")


@pytest.mark.parametrize("kind", ["json", "csv", "html", "musicxml"])
def test_only_an_earlier_report_is_written_over(analyze, tmp_path, kind):
    analyze("take.mid", f"--{kind}", f"report.{kind}")
    analyze("take.mid", f"--{kind}", f"report.{kind}")
    (mine := tmp_path / f"mine.{kind}").write_text("my own work")
    assert "choose another name" in analyze("take.mid", f"--{kind}", mine.name, status=1)
    assert mine.read_text() == "my own work"


def test_without_arguments_it_shows_progress_by_date(analyze, home):
    assert "no takes" in analyze(status=1)
    (home / "takes").mkdir()
    for name, started, count in [("a", "2026-03-01T10:00:00+01:00", 4), ("b", "2026-03-01T10:30:00+02:00", 1)]:
        (home / "takes" / f"{name}.mid").write_bytes(take_bytes(take_of(CALL[:count], started=started)))
    (home / "takes" / "broken.mid").write_bytes(b"MThd")
    assert ["Notes", "1.0", "4.0", "3.0"] in [line.split() for line in analyze().splitlines()]


def test_undated_takes_are_in_counting_order_from_a_folder_or_a_wildcard(analyze, tmp_path):
    (tmp_path / "lessons").mkdir()
    names = [f"{number}.mid" for number in range(1, 11)]
    for count, name in enumerate(names, 1):
        (tmp_path / "lessons" / name).write_bytes(take_bytes(take_of(run_of([72] * count))))
    assert [take["take"] for take in json.loads(analyze("lessons", "--json"))["takes"]] == names
    for text in (analyze("lessons"), analyze(*(f"lessons/{name}" for name in sorted(names)))):
        assert [line.partition(":")[0] for line in text.splitlines()[1:11]] == names
        assert ["Notes", "3.0", "8.0", "5.0"] in [line.split() for line in text.splitlines()]


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("before after", "before after"),
        ("out-10 out-2 out", "out out-2 out-10"),
        ("1-blues 10-waltz 2-bossa", "1-blues 2-bossa 10-waltz"),
        ("week10/a week9/a", "week9/a week10/a"),
    ],
)
def test_numbers_in_names_are_counted_and_words_keep_their_order(given, wanted):
    assert in_counting_order(f"{name}.mid" for name in given.split()) == [f"{name}.mid" for name in wanted.split()]


def test_several_takes_get_a_score_each(analyze, tmp_path):
    (tmp_path / "other.mid").write_bytes((tmp_path / "take.mid").read_bytes())
    assert "needs a folder" in analyze("take.mid", "other.mid", "--musicxml", "one.musicxml", status=1)
    analyze("take.mid", "other.mid", "--musicxml", "scores")
    assert sorted(path.name for path in (tmp_path / "scores").iterdir()) == ["other.musicxml", "take.musicxml"]


def test_many_scores_are_shared_among_processes_and_keep_their_names(analyze, tmp_path):
    for number in range(15):
        (tmp_path / f"{number}.mid").write_bytes(take_bytes(take_of(CALL, chart=chart_of(title=f"Tune {number}."))))
    analyze(".", "--musicxml", "scores")
    assert all(f"Tune {n}." in (tmp_path / "scores" / f"{n}.musicxml").read_text("utf-8") for n in range(15))


def figures(text):
    return [(t["side"], t["note_count"], t["extrema_ratio"]) for t in json.loads(text)["turns"]]


@pytest.mark.parametrize(
    ("tracks", "meters", "options"),
    [
        ({"Player": CALL, "Bass": run_of([36]), "miles": ANSWER}, (), ""),
        ({"Keys": CALL, "Sax": ANSWER}, (), "--player keys --miles 2"),
        ({"Keys": CALL, "Sax": shifted(ANSWER, -0.02)}, (), "--player 1 --miles 2"),
        ({"Mix": CALL + ANSWER}, (), "--player 1 --miles 1"),
        ({"Player": shifted(CALL, 7), "MILES": shifted(ANSWER, 7)}, ((0, (3, 4)), (3, (4, 4))), "--form-start 3"),
        ({"Player": CALL, "MILES": shifted(ANSWER, -8)}, (), "--trade 2"),
    ],
)
def test_a_daws_export_is_cut_into_turns(analyze, tmp_path, tracks, meters, options):
    export(tmp_path / "daw.mid", meters, **tracks)
    found = figures(analyze("daw.mid", "--sheet", "blues", *options.split(), "--json"))
    assert found == [("player", 4, 0), ("miles", 5, approx(0.6))]


@pytest.mark.parametrize("rest", [(), run_of([74, 76], 33)])
def test_a_push_into_the_players_turn_is_theirs_in_an_export(analyze, tmp_path, rest):
    last_eighth, push = Note(31, 0.45, 70), Note(31.6, 1, 72)
    export(tmp_path / "two.mid", Player=(*CALL, push, *rest), MILES=(*ANSWER, last_eighth))
    export(tmp_path / "one.mid", Mix=(*CALL, *ANSWER, last_eighth, push, *rest))
    for words in ("two.mid", "one.mid --player 1 --miles 1"):
        found = figures(analyze(*words.split(), "--sheet", "blues", "--json"))
        assert [count for _, count, _ in found] == [4, 6, 1 + len(rest)]


def test_a_keyboard_track_alone_is_enough(analyze, tmp_path):
    export(tmp_path / "daw.mid", Keys=CALL)
    assert figures(analyze("daw.mid", "--sheet", "blues", "--player", "Keys", "--json")) == [("player", 4, 0)]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("daw.mid", "--sheet"),
        ("daw.mid --sheet blues", "1 'Keys', 2 'Sax'"),
        ("daw.mid --sheet blues --player Keys", "--miles"),
        ("daw.mid --sheet blues --player Organ --miles Sax", "no track 'Organ'"),
        ("daw.mid --sheet blues --player Sax --miles Keys", "100% of MILES's notes"),
        ("daw.mid --sheet blues --player 1 --miles 2 --form-start 99", "no notes from bar 99"),
        ("daw.mid --sheet blues --trade 999", "--trade "),
        ("take.mid --trade 2", "needs --sheet"),
        ("take.mid --json --csv", "a file of its own"),
        ("take.mid --json out --csv ./out", "a file of its own"),
        ("missing.mid", "missing.mid"),
    ],
)
def test_bad_input_names_its_cause(analyze, tmp_path, words, cause):
    export(tmp_path / "daw.mid", Keys=CALL, Sax=ANSWER)
    assert cause in analyze(*words.split(), status=1)


def test_an_unreadable_date_is_no_date(analyze, tmp_path):
    (tmp_path / "odd.mid").write_bytes(take_bytes(replace(take_of(CALL), started="last Tuesday")))
    assert analyze("odd.mid").splitlines()[0] == "Test, with sideman, 120 bpm, 8 bars"


def test_the_thesiss_pupils_turn_round_on_two_notes_in_five(analyze, data):
    # Counting true reversals in all their published turns gives 0.40; the thesis's own code gives 0.78.
    folder, ratios = data / "takes" / "pupils", []
    listed = json.loads((folder / "takes.json").read_text(encoding="utf-8"))
    for sheet in {entry["sheet"] for entry in listed}:
        calls = [str(folder / entry["calls"]) for entry in listed if entry["sheet"] == sheet]
        turns = json.loads(analyze(*calls, "--sheet", str(folder / sheet), "--player", "1", "--json"))["turns"]
        ratios += [turn["extrema_ratio"] for turn in turns if turn["note_count"] >= 3]
    assert len(ratios) > 250
    assert sum(ratios) / len(ratios) == approx(0.40, abs=0.03)


def test_all_takes_go_to_a_folder_of_scores_that_is_already_there(analyze, tmp_path, home):
    (home / "takes").mkdir()
    (tmp_path / "take.mid").rename(home / "takes" / "mine.mid")
    (tmp_path / "scores").mkdir()
    analyze("--musicxml", "scores")
    assert (tmp_path / "scores" / "mine.musicxml").is_file()


@pytest.mark.parametrize(("stop_beats", "cut", "mean_notes"), [(34, True, 4), (47.5, False, 2)])
def test_a_turn_in_which_the_take_was_stopped_is_in_no_mean(analyze, tmp_path, stop_beats, cut, mean_notes):
    whole = take_of(CALL, turns=3)
    recording = Recording(Began(whole.chart, "sideman", 1, "", 120))
    for event in (Turns(whole.turns), *(Played(*event) for event in whole.player_events), Ended(stop_beats)):
        recording.apply(event)
    (tmp_path / "stopped.mid").write_bytes(take_bytes(recording.take()))
    found = json.loads(analyze("stopped.mid", "--json"))
    assert [turn["cut"] for turn in found["turns"]] == [False, False, cut]
    assert found["takes"][0]["means"]["player"]["note_count"] == mean_notes


def test_an_export_with_shrinking_trades_and_pickups_is_cut_without_a_doubt(analyze, tmp_path):
    answers = [note for beat in (16, 48, 64) for note in run_of([70, 72, 74, 76], beat - 1)]
    export(tmp_path / "daw.mid", Player=CALL, MILES=answers)
    turns = json.loads(analyze("daw.mid", "--sheet", "blues", "--trade", "4,2", "--json"))["turns"]
    assert [(t["bars"], t["note_count"]) for t in turns] == [(4, 4), (4, 4), (4, 0), (2, 4), (2, 0), (2, 4)]
