import csv
import io
import json
import re
import shutil
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miles_bridge.analysis.tables import csv_text, unescaped
from miles_bridge.formats.files import write_whole
from miles_bridge.study.blinding import Blinding
from miles_bridge.study.folder import Study
from miles_bridge.takes.file import take_bytes
from tests.browser import browser, page  # noqa: F401
from tests.study.studies import CONFIG, answers_file, command, new_study, play_all, report, take_of
from tests.support import chart_of

MARKUP = "=1+1</script><img src=x onerror=alert(1)>"


@pytest.fixture
def study(tmp_path):
    config = f"instructions = '{MARKUP}'\n" + CONFIG.replace("Oracle against Markov", MARKUP)
    return play_all(new_study(tmp_path / "study", config, MARKUP), MARKUP)


def test_the_page_is_filled_in_reloaded_saved_imported_and_counted(study, page, tmp_path, capsys):  # noqa: F811
    page.goto((study.root / command(capsys, "page", study.root, "E1").strip()).as_uri())
    first = page.locator(".item").first
    assert MARKUP in first.locator("summary").inner_text() and first.locator(".roll rect.key").count() == 18
    first.get_by_role("button", name="Play").click()
    page.wait_for_selector(".item[open] .cursor[d^=M]", state="attached")
    for number in range(2):
        for row, score in enumerate((1, 2, 3, 4 + number)):
            page.locator(".item[open] .likert tr").nth(row + 1).locator(f"[value='{score}']").check()
        page.locator(".item[open] textarea").fill(MARKUP)
        page.locator(".item[open] .next").click()
    page.locator(".item[open] [value='5']").first.check()
    page.reload()
    assert page.locator("#count").inner_text() == "2 of 12 done"
    assert page.locator(".item[open] :checked[type=radio]").count() == 1
    blinding = Blinding(study, "E1")
    for index, (code, pair) in enumerate(blinding.pairs.items()):
        choice = next(side for side, take in blinding.sides(pair).items() if take == pair[index > 0])
        page.locator(f"[data-pair='{code}'] summary").click()
        page.locator(f"[value='{choice}']").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my answers").click()
    download.value.save_as(sent := tmp_path / download.value.suggested_filename)

    assert sent.name == "miles-answers-E1.json"
    assert command(capsys, "import", study.root, sent) == "E1  takes rated: 3, pairs judged: 4\n"
    (found,) = report(capsys, study.root)
    expert = found["overall"]["expert"]
    assert expert["enjoyed"]["counts"] == [0, 0, 0, 1, 1] and expert["partner_responds"]["counts"] == [2, 0, 0, 0, 1]
    assert (found["ordering"]["overall"]["n"], found["ordering"]["overall"]["correct"]) == (4, 3)

    command(capsys, "report", study.root, "--html", tmp_path / "report.html", "--csv", tmp_path / "csv")
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator(".said").all_inner_texts() == [MARKUP] * 14 and page.locator("img").count() == 0
    command(capsys, "charts", study.root)
    page.goto((study.root / "charts.html").as_uri())
    assert page.locator("h1").last.inner_text() == MARKUP
    for path in (tmp_path / "csv").iterdir():
        cells = {cell for row in csv.reader(path.read_text(encoding="utf-8-sig").splitlines()) for cell in row}
        assert f"'{MARKUP}" in cells and MARKUP not in cells


def test_the_source_names_no_partner_sitting_player_or_date(tmp_path, capsys):
    study = play_all(new_study(tmp_path))
    command(capsys, "page", tmp_path)
    text = (tmp_path / "pages" / "E1.html").read_text(encoding="utf-8")
    assert not re.findall(r"(?i)oracle|markov|sitting|\bP[12]\b|2026-|echo|said by|played-|seed", text)
    codes = re.findall(r'data-take="(\w+)"', text)
    assert codes == sorted(Blinding(study, "E1").takes) and len(codes) == 8
    assert not set(codes) & set(Blinding(study, "P1").takes)


def test_the_later_take_stands_on_either_side(study):
    blindings = [Blinding(study, f"E{number}") for number in range(20)]
    sides = [list(one.sides(pair).values()).index(pair[1]) for one in blindings for pair in one.pairs.values()]
    assert 10 < sum(sides) < 70


def test_peers_hear_only_the_others(study, capsys):
    command(capsys, "page", study.root, "P1", "--only", "ratings")
    text = (study.root / "pages" / "P1-ratings.html").read_text(encoding="utf-8")
    takes = Blinding(study, "P1").takes
    assert [takes[code].slot.participant for code in re.findall(r'data-take="(\w+)"', text)] == ["P2"] * 4
    assert 'data-pair="' not in text


def test_a_peer_with_nothing_to_hear_does_not_hold_up_the_others_pages(study, capsys):
    for sitting in study.folder_of("P2").glob("sitting-*"):
        shutil.rmtree(sitting)
    assert "no rated takes for P1" in command(capsys, "page", study.root, status=1)
    assert sorted(path.stem for path in (study.root / "pages").iterdir()) == ["E1", "P2"]


def test_importing_twice_counts_once_and_the_later_file_wins(study, tmp_path, capsys):
    new = answers_file(study, "E1", tmp_path / "new.json", (5, 5, 5, 5), "2026-05-02T10:00:00Z")
    command(capsys, "import", study.root, new, new, answers_file(study, "E1", tmp_path / "old.json"))
    assert report(capsys, study.root)[0]["overall"]["expert"]["enjoyed"]["counts"] == [0, 0, 0, 0, 8]


def test_a_later_file_with_only_comments_erases_no_score(study, tmp_path, capsys):
    scores = answers_file(study, "E1", tmp_path / "scores.json")
    words = answers_file(study, "E1", tmp_path / "words.json", [None] * 4, "2026-05-02T10:00:00Z")
    words.write_text(words.read_text().replace("E1 on", "On second thoughts,"))
    assert "takes rated: 0" in command(capsys, "import", study.root, words)
    assert "E1  takes rated: 0" in command(capsys, "status", study.root)
    (found,) = report(capsys, study.root)
    assert found["ratings"] == {"self": 8} and list(found["overall"]) == ["self"] and len(found["comments"]) == 16
    command(capsys, "import", study.root, scores, words)
    (found,) = report(capsys, study.root)
    assert found["overall"]["expert"]["enjoyed"]["counts"] == [0, 0, 0, 8, 0]
    assert sum(one["text"].startswith("On second thoughts") for one in found["comments"]) == 8


def test_each_score_is_the_latest_given_in_whatever_order_the_files_come(study, tmp_path, capsys):
    sent = [
        answers_file(study, "E1", tmp_path / f"{day}.json", scores, f"2026-05-0{day}T10:00:00Z")
        for day, scores in enumerate([(1, 1, 1, None), (2, 2, None, None), (3, None, None, None)], 1)
    ]
    for files in permutations(sent):
        study.answers_path("E1").unlink(missing_ok=True)
        command(capsys, "import", study.root, *files)
        stored = json.loads(study.answers_path("E1").read_text())["ratings"]
        assert [one["scores"] for one in stored.values()] == [[3, 2, 1, None]] * 8


def test_each_half_has_a_page_of_its_own(study, capsys):
    for only in ((), ("--only", "ratings"), ("--only", "pairs")):
        command(capsys, "page", study.root, "E1", *only)
    texts = {path.stem: path.read_text(encoding="utf-8") for path in (study.root / "pages").iterdir()}
    items = {name: (text.count('data-take="'), text.count('data-pair="')) for name, text in texts.items()}
    assert items == {"E1": (8, 4), "E1-ratings": (8, 0), "E1-pairs": (0, 4)}
    assert all(f"miles-answers-{name}.json" in text for name, text in texts.items())


def test_text_that_was_escaped_for_a_spreadsheet_comes_back_as_it_was(study, tmp_path, capsys):
    command(capsys, "report", study.root, "--csv", tmp_path / "csv")
    (found,) = report(capsys, tmp_path / "csv")
    assert {found["study"], *found["by_tune"], *(one["text"] for one in found["comments"])} == {MARKUP}


@given(st.text("'=-@\" ;\t\r\na"))
def test_escaping_can_always_be_undone(text):
    _, row = csv.reader(io.StringIO(csv_text(["a", "b"], [[text, 1]]), newline=""))
    assert unescaped(row[0]) == text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"page": "', '"page": "0', "not saved from this study"),
        ('"rater": "E1"', '"rater": "../E1"', "no rater"),
        ("[1, 2, 3, 4]", "[0, 2, 3, 4]", ">= 1"),
        ('"format_version": 1', '"format_version": 2', "newer MILES"),
        ("}}", "}", "not a readable file of answers"),
    ],
)
def test_a_bad_file_is_refused_and_the_others_are_imported(study, tmp_path, capsys, old, new, message):
    bad, good = (answers_file(study, rater, tmp_path / f"{rater}.json") for rater in ("E1", "P1"))
    bad.write_text(bad.read_text().replace(old, new))
    assert message in command(capsys, "import", study.root, bad, good, status=1)
    assert report(capsys, study.root)[0]["ratings"] == {"self": 8, "peer": 4}


def test_a_book_is_rated_by_number_and_reported_by_partner(tmp_path, capsys):
    for number, partner in enumerate(("shuffle", "sideman", "shuffle"), 1):
        write_whole(tmp_path / "out" / "book" / f"four-{number:02}.mid", take_bytes(take_of(chart_of(), partner, 8)))
    command(capsys, "new", tmp_path / "s", "--book", tmp_path / "out")
    assert len(command(capsys, "page", tmp_path / "s").splitlines()) == 3
    text = (tmp_path / "s" / "pages" / "E2.html").read_text(encoding="utf-8")
    assert re.findall(r"four-\d+|shuffle|sideman", text) == ["four-01", "four-02", "four-03"]
    command(capsys, "import", tmp_path / "s", answers_file(Study(tmp_path / "s"), "E2", tmp_path / "sent.json"))
    by_partner = report(capsys, tmp_path / "s")[0]["by_partner"]
    assert {name: one["expert"]["enjoyed"]["n"] for name, one in by_partner.items()} == {"shuffle": 2, "sideman": 1}
    assert "no sittings" in command(capsys, "run", tmp_path / "s", "P1", status=1)
