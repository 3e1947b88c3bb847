"""Where an evaluation's files go. Nothing is replaced, since a continuation may have been edited."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

from miles_bridge.analysis.tables import csv_file
from miles_bridge.errors import MilesError
from miles_bridge.evaluation.report import Evaluation, evaluation_csv, evaluation_html, evaluation_json
from miles_bridge.formats.files import write_whole


class Destination(NamedTuple):
    report: Path
    folder: str
    """What the names of the other files begin with, as seen from the report."""


def _is_free(path: Path) -> bool:
    return not path.exists() or (path.is_dir() and not any(path.iterdir()))


def destination_for(output: Path | None) -> Destination:
    """For a new folder or .html file; without either, for the first free numbered folder."""
    if output is None:
        output = next(filter(_is_free, (Path("evaluation" + f"-{n}" * (n > 1)) for n in count(1))))
    single = output.suffix.lower() == ".html"
    for path in (output, output.with_name(f"{output.stem}-files")) if single else (output,):
        if not _is_free(path):
            raise MilesError(f"{path} exists already; choose another name with -o")
    return Destination(output, f"{output.stem}-files/") if single else Destination(output / "report.html", "")


def write_evaluation(found: Evaluation, files: Mapping[str, bytes], destination: Destination) -> None:
    """The report and its results, with the `files` that the views made."""
    report, folder = destination
    own = {f"{folder}results.json": evaluation_json(found).encode(), report.name: evaluation_html(found).encode()}
    if found.table:
        own[f"{folder}comparison.csv"] = csv_file(evaluation_csv(found))
    for name, content in {**files, **own}.items():
        write_whole(report.parent / name, content)
