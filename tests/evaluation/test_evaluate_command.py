import html
import json
from xml.etree import ElementTree

import pytest

from miles_bridge.cli.main import main
from miles_bridge.corpus.store import Corpus
from miles_bridge.errors import command_line
from miles_bridge.folders import corpus_folder
from miles_bridge.formats.midi import MidiSong, Track, midi_bytes, read_midi
from miles_bridge.music.midi_events import key_events, played_notes
from miles_bridge.music.phrase import Phrase, Solo
from miles_bridge.music.riff import riff
from miles_bridge.music.take import Tempo
from miles_bridge.takes.file import read_take
from tests.browser import browser, page  # noqa: F401
from tests.support import chart_of, miles, run_of

SMALL = ("replay", "note-random", "--fours", "8", "--examples", "1", "--book", "2", "--temperatures", "0,1")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """All five views, in two processes, with nothing downloaded."""
    root = tmp_path_factory.mktemp("evaluation")
    done = miles("evaluate", *SMALL, "--jobs", 2, "-o", root / "out", MILES_HOME=str(root))
    assert done.returncode == 0, done.stderr
    return root / "out"


@pytest.fixture
def evaluate(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        assert main(["evaluate", *words, "--jobs", "1", "--json"]) == status
        out, err = capsysbinary.readouterr()
        return err.decode() if status else json.loads(out)

    return run


def test_a_suggested_command_quotes_its_folder(evaluate, tmp_path):
    evaluate("replay", "--views", "practice", "--fours", "4", "--book", "1", "-o", "my report.html")
    text = html.unescape((tmp_path / "my report.html").read_text("utf-8"))
    assert command_line("miles", "study", "new", "ratings", "--book", "my report-files/book") in text


def test_an_echo_is_told_from_noise_and_breaks_on_a_single_note(folder):
    results = json.loads((folder / "results.json").read_text())
    echo, noise = results["comparison"].values()
    assert echo["reply"] > 0.8 > noise["reply"]
    assert echo["difference"] < noise["difference"]
    assert echo["copied_longest"] is None
    assert results["limits"]["replay"]["Silence"]["1 note"]["breaks"] == ["dries up"]


def test_the_report_has_five_views_and_says_what_is_missing(folder, page):  # noqa: F811
    page.goto((folder / "report.html").as_uri())
    assert [text[0] for text in page.locator("h2").all_inner_texts()] == list("12345")
    assert "Copying is not measured" in page.inner_text("#no-corpus")
    assert page.locator("#reading .notation").first.evaluate("image => image.complete && image.naturalWidth > 0")
    assert all((folder / link.get_attribute("href")).is_file() for link in page.locator("a").all())
    page.click("#reading .play")
    assert page.inner_text("#reading .play") == "Pause"


def test_the_book_is_blind_and_a_study_takes_it(folder, tmp_path):
    book = folder / "book"
    takes = [read_take(path) for path in sorted(book.glob("*.mid"))]
    assert sorted(take.partner for take in takes) == ["note-random"] * 2 + ["replay"] * 2
    assert all(take.miles_notes and take.player_notes for take in takes)
    score = (book / "book.musicxml").read_text(encoding="utf-8")
    assert [mark.text for mark in ElementTree.fromstring(score).iter("rehearsal")] == ["01", "02", "03", "04"]
    assert "note-random" not in score + (book / "book.html").read_text(encoding="utf-8")
    assert main(["study", "new", str(tmp_path / "ratings"), "--book", str(book)]) == 0


def test_results_do_not_depend_on_the_processes_or_the_other_views(folder, evaluate):
    alone = evaluate(*SMALL, "--views", "population")
    assert alone["population"] == json.loads((folder / "results.json").read_text())["population"]


@pytest.mark.parametrize("suffix", ["mid", "musicxml"])
def test_a_continuation_can_be_kept_and_extended(evaluate, tmp_path, suffix):
    seed = run_of([65, 69, 72, 75, 74, 70], step=1)
    (tmp_path / "seed.mid").write_bytes(midi_bytes(MidiSong((Track("", key_events(seed)),), (Tempo(0, 100),)), ""))
    options = "note-random", "--views", "4", "--sheet", "blues", "--temperatures", "0.5", "--phrase"
    evaluate(*options, "seed.mid")
    evaluate(*options, f"evaluation/continuations/note-random-1.{suffix}")
    first, second = (
        played_notes(read_midi(tmp_path / name / "continuations" / "note-random-1.mid").events_of(["1"]))
        for name in ("evaluation", "evaluation-2")
    )
    assert [(n.onset_beats, n.pitch) for n in first if n.onset_beats < 8] == [(n.onset_beats, n.pitch) for n in seed]
    assert 20 <= first[-1].onset_beats < 24
    assert [n.pitch for n in second if n.onset_beats < 24] == [n.pitch for n in first]
    assert 36 <= second[-1].onset_beats < 40


def test_temperature_is_claimed_only_where_it_changes_the_notes(evaluate, tmp_path):
    evaluate("sideman", "replay", "--views", "composition", "--temperatures", "0", "-o", "one.html")
    report = (tmp_path / "one.html").read_text(encoding="utf-8")
    assert report.count("Temperature 0") == report.count("has no temperature") == 1
    assert (tmp_path / "one-files" / "continuations" / "sideman-1.musicxml").is_file()


def test_with_a_corpus_copying_shows_and_the_soloists_are_a_row(evaluate):
    changes = chart_of().changes(0, 36)
    lines = [riff(changes, seed, 140, "swing") for seed in range(3)]
    Corpus(corpus_folder()).add(Solo(f"wjazzd/{n}", "Blues", "", Phrase(one, changes)) for n, one in enumerate(lines))
    table = evaluate("retrieval", "note-random", "--fours", "4", "--views", "1")["comparison"]
    assert list(table) == ["retrieval", "note-random", "the soloists"]
    assert table["retrieval"]["copied_median"] >= table["retrieval"]["note_count"] - 1
    assert table["note-random"]["copied_longest"] < 8


def test_a_partner_that_raises_is_reported_and_not_credited_with_the_fallback(evaluate, tmp_path):
    source = "class P:\n    def __init__(self, stage): pass\n    def answer(self, request): raise ValueError('<b>')\n"
    (tmp_path / "broken.py").write_text(source)
    results = evaluate("broken.py:P", "--fours", "4", "--views", "1,2,5")
    row = results["comparison"]["broken.py:P"]
    assert (row["failed"], row["note_count"]) == (4, None)
    assert "ValueError: &lt;b&gt;" in (tmp_path / "evaluation" / "report.html").read_text(encoding="utf-8")


def test_bad_input_names_its_cause_and_nothing_is_replaced(evaluate, folder, tmp_path):
    assert "exists already" in evaluate("replay", "-o", str(folder), status=1)
    assert "did you mean 'sideman'" in evaluate("sidemen", status=1)
    assert "needs --sheet" in evaluate("--phrase", "seed.mid", status=1)
    assert not any(tmp_path.iterdir())
