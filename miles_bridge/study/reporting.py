"""Finding the results in a folder, and writing the files of their report."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from miles_bridge.analysis.report_files import check_replaceable
from miles_bridge.errors import MilesError
from miles_bridge.folders import takes_folder
from miles_bridge.study.config import CONFIG_NAME
from miles_bridge.study.exports import export
from miles_bridge.study.folder import Study, study_around
from miles_bridge.study.report_files import StudyFile, kind_of
from miles_bridge.study.results import Measurer, Results, practice_results, study_results
from miles_bridge.study.spreadsheets import ORDERINGS, RATINGS, read_results, result_tables

if TYPE_CHECKING:
    from miles_bridge.study.summary import Summary


def _results(path: Path, measure: Measurer) -> tuple[Results, Study | None]:
    folder = path.parent if path.name in (CONFIG_NAME, RATINGS, ORDERINGS) else path
    if not folder.is_dir():
        raise MilesError(f"{path} is not a folder: give a study, or a folder with {RATINGS} or with rated takes")
    if (folder / CONFIG_NAME).exists():
        study = Study(folder)
        return study_results(study, measure), study
    has_tables = (folder / RATINGS).exists() or (folder / ORDERINGS).exists()
    return read_results(folder) if has_tables else practice_results(folder, measure), None


def report_on(
    given: Path | None, measure: Measurer, html: Path | None, csv: Path | None
) -> tuple[list[Summary], list[Path]]:
    """The figures of a study, of CSV files or of rated takes (by default the user's), and the files written."""
    if html:
        if html.suffix.lower() not in (".html", ".htm"):
            raise MilesError(f"--html takes a file name that ends in .html, not {html}")
        check_replaceable(html, "miles study report", lambda text: kind_of(text) is StudyFile.REPORT_PAGE)
    path = given or takes_folder()
    results, study = _results(path, measure) if given or path.exists() else (Results(), None)
    if not results.ratings and not results.orderings:
        raise MilesError(
            f"{path} holds no ratings yet" + ("" if study else f": no {CONFIG_NAME}, rows of {RATINGS} or rated takes")
        )
    files = {csv / name: data for name, data in result_tables(results).items()} if csv else {}
    if taken := [file for file in files if file.exists()]:
        raise MilesError(f"{taken[0]} already exists: give --csv a new folder")

    from miles_bridge.study.report_html import report_html
    from miles_bridge.study.summary import summarise

    summaries = summarise(results)
    if html:
        files[html] = report_html(summaries).encode()
    for file, data in files.items():
        export(study or study_around(path), file, data, results.people)
    return summaries, list(files)
