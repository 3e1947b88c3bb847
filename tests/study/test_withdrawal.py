import shutil

import pytest

from miles_bridge.cli.main import main
from tests.study.studies import answers_file, command, new_study, play_all, report


@pytest.fixture
def study(tmp_path, capsys):
    study = play_all(new_study(tmp_path / "study"))
    sent = [answers_file(study, rater, tmp_path / f"{rater}.json") for rater in ("E1", "P1", "P2")]
    command(capsys, "import", study.root, *sent)
    return study


def test_a_withdrawal_leaves_no_trace_wherever_the_study_wrote(study, tmp_path, capsys):
    command(capsys, "page", study.root)
    command(capsys, "report", study.root, "--html", study.root / "report.html")
    command(capsys, "report", study.root, "--html", tmp_path / "out" / "report.html", "--csv", tmp_path / "out")
    (tmp_path / "out" / "thoughts.csv").write_text("my own edits")
    moved = study.root.rename(tmp_path / "moved")
    printed = command(capsys, "withdraw", moved, "P1", "--yes")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["thoughts.csv"]
    assert "Delete this yourself" in next(line for line in printed.splitlines() if "thoughts.csv" in line)
    files = [path for path in moved.rglob("*") if path.is_file() and path.stat().st_size]
    assert not [path for path in files if "P1" in str(path.relative_to(moved)) or path.suffix == ".html"]
    assert not [path for path in files if path.suffix != ".mid" and b"P1" in path.read_bytes()]
    (found,) = report(capsys, moved)
    assert found["ratings"] == {"self": 4, "expert": 4} and found["ordering"]["overall"]["n"] == 2
    assert "P1  withdrew" in command(capsys, "status", moved)


def test_files_sent_earlier_do_not_bring_the_data_back(study, tmp_path, capsys):
    command(capsys, "withdraw", study.root, "P1", "--yes")
    assert "no longer in the study: 6" in command(capsys, "import", study.root, tmp_path / "E1.json")
    assert "P1 has withdrawn" in command(capsys, "import", study.root, tmp_path / "P1.json", status=1)
    assert "P1 has withdrawn" in command(capsys, "run", study.root, "P1", status=1)
    assert "P1" not in study.answers_path("E1").read_text()


def test_an_expert_can_withdraw(study, capsys):
    command(capsys, "withdraw", study.root, "e1", "--yes")
    assert report(capsys, study.root)[0]["ratings"] == {"self": 8, "peer": 8}


def test_nothing_is_deleted_unasked_for_a_stranger_or_during_a_sitting(study, capsys):
    assert "--yes" in command(capsys, "withdraw", study.root, "P1", status=1)
    assert "no person '..'" in command(capsys, "withdraw", study.root, "..", "--yes", status=1)
    with study.holding("P1"):
        assert "is running" in command(capsys, "withdraw", study.root, "P1", "--yes", status=1)
    assert report(capsys, study.root)[0]["ratings"] == {"self": 8, "expert": 8, "peer": 8}


def test_a_report_moved_out_of_the_study_is_named(study, tmp_path, capsys):
    command(capsys, "report", study.root, "--html", study.root / "report.html")
    (study.root / "report.html").rename(tmp_path / "desktop.html")
    printed = command(capsys, "withdraw", study.root, "P1", "--yes")
    assert any("Delete this yourself" in line and "report.html" in line for line in printed.splitlines())


def test_a_file_of_the_researchers_among_the_answers_does_not_stop_a_withdrawal(study, capsys):
    (study.root / "answers" / "A note.json").write_text("[]")
    command(capsys, "withdraw", study.root, "P1", "--yes")
    assert "P1" not in study.answers_path("E1").read_text()


def test_no_report_in_the_folder_keeps_them_however_it_was_made(study, tmp_path, capsys):
    root, mine = study.root, study.root / "mine"
    command(capsys, "report", root, "--csv", root / "csv", "--html", root / "report.html")
    command(capsys, "report", root / "csv", "--html", tmp_path / "outside.html", "--csv", root / "again")
    command(capsys, "report", shutil.copytree(root / "csv", tmp_path / "copy"), "--html", root / "from-copy.html")
    shutil.copytree(root / "csv", mine)
    shutil.copy(root / "report.html", mine / "draft.html")
    shutil.copy(command(capsys, "page", root, "E1").strip(), mine / "sent.html")
    shutil.copy(tmp_path / "P1.json", mine / "received.json")
    (mine / "report.json").write_text(command(capsys, "report", root, "--json"))
    takes = {played.slot.participant: played.path for played in study.all_played()}
    for person, take in takes.items():
        reports = [
            word for kind in ("html", "csv", "json") for word in (f"--{kind}", str(mine / f"of-{person}.{kind}"))
        ]
        assert main(["analyze", str(take), *reports]) == 0
    shutil.copy(takes["P1"], mine / "best.mid")

    printed = command(capsys, "withdraw", root, "P1", "--yes")
    tables = ["orderings.csv", "ratings.csv", "thoughts.csv"]
    assert sorted(path.name for path in mine.iterdir()) == ["of-P2.csv", "of-P2.html", "of-P2.json", *tables]
    assert not [*root.glob("*.html"), *tmp_path.glob("*.html"), *(root / "again").iterdir()]
    assert not any("P1" in (mine / name).read_text() for name in tables) and "Check this" not in printed
    assert report(capsys, mine)[0]["overall"] == report(capsys, root)[0]["overall"]
    assert "reports made from copies of its CSV files" in printed


def test_the_researchers_own_files_are_named_and_kept(study, tmp_path, capsys):
    root = study.root
    (root / "notes.txt").write_text("P1 came late")
    (root / "printed.txt").write_text(command(capsys, "report", root))
    (root / "other.txt").write_text("P10 and MP1")
    (root / "paper.html").write_text("<title>My paper: results</title>")
    (root / "reading.json").write_text('{"studies": ["Sjerps 2025"]}')
    (root / "plot.py").write_text("""assert '"studies":' in text and '"self_vs_third_party":' in text""")
    inner = play_all(new_study(root / "pilot"))
    command(capsys, "report", inner.root, "--html", inner.root / "report.html")
    lines = command(capsys, "withdraw", root, "P1", "--yes").splitlines()
    named = [line.rpartition(": ")[2] for line in lines if line.startswith("Check this")]
    assert named == [str(root / "notes.txt"), str(root / "printed.txt")]
    assert not [line for line in lines if line.startswith("Deleted")] and (inner.root / "report.html").exists()
    assert len(list(root.glob("*.txt"))) == 4


def test_a_report_written_after_a_withdrawal_outlasts_its_repeat(study, capsys):
    command(capsys, "withdraw", study.root, "P1", "--yes")
    command(capsys, "report", study.root, "--html", study.root / "report.html")
    assert "Deleted" not in command(capsys, "withdraw", study.root, "P1", "--yes")
