import shutil
from pathlib import Path

import pytest

from miles_bridge.analysis.report_files import Format, format_of, text_of
from miles_bridge.study.report_files import StudyFile, kind_of
from tests.study.studies import command

HERE = Path(__file__).parent
WRITTEN_BY_0_1_1 = {
    **{f"take.{kind.value}": (kind, None) for kind in Format},
    "study.html": (None, StudyFile.REPORT_PAGE),
    "study.json": (None, StudyFile.REPORT_JSON),
    "rating.html": (None, StudyFile.RATING_PAGE),
}


def kinds(data):
    return format_of(text_of(data)), kind_of(text_of(data))


@pytest.mark.parametrize("name", WRITTEN_BY_0_1_1)
def test_what_0_1_1_wrote_is_recognised_however_it_was_saved_again(name):
    data = (HERE / "reports_0_1_1" / name).read_bytes()
    resaved = b"\xef\xbb\xbf" + b"\r\n".join(data.splitlines())
    assert kinds(data) == kinds(resaved) == WRITTEN_BY_0_1_1[name]


@pytest.mark.parametrize(
    "data",
    [
        b'My notes on content="miles analyze" and <software>MILES notation</software>',
        b'<title>Mine</title><!-- <meta name="generator" content="miles analyze"> -->',
        b"<title>My paper: results</title>",
        b"<p><![odd[ markup ]]>",
        b'{"turns": [{"take": 1}], "studies": []}',
        b"note\ntake,title,started,tempo_bpm,turn,",
        b"[" * 100_000,
        b"x" * 200_000,
        bytes(range(256)),
    ],
    ids=range(9),
)
def test_a_file_that_only_quotes_or_resembles_a_report_is_not_one(data):
    assert kinds(data) == (None, None)


def test_a_withdrawal_deletes_the_reports_that_0_1_1_wrote(tmp_path, capsys):
    study = shutil.copytree(HERE / "format_1", tmp_path / "study")
    reports = shutil.copytree(HERE / "reports_0_1_1", study / "reports", ignore=shutil.ignore_patterns("*.musicxml"))
    command(capsys, "withdraw", study, "P1", "--yes")
    assert not list(reports.iterdir())
