"""Which files `miles analyze` writes, and what goes into them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from miles_bridge.analysis.report_files import Format, check_replaceable, format_of
from miles_bridge.analysis.tables import csv_file
from miles_bridge.analysis.turns import MeasuredTake
from miles_bridge.errors import MilesError
from miles_bridge.music.take import Take

STDOUT = "-"
Notator = Callable[[Sequence[Take]], list[bytes]]
"""Gives `take_musicxml` of each take, which is slow enough to share among processes."""


def outputs_of(
    wanted: Mapping[Format, str], takes: Sequence[MeasuredTake], notate: Notator
) -> Iterator[tuple[str, bytes]]:
    """(file name or `STDOUT`, content). Nothing is given if any file would replace one of the user's own."""
    targets = {kind: _targets(kind, target, takes) for kind, target in wanted.items()}
    for kind, names in targets.items():
        for name in set(names) - {STDOUT}:
            _check(Path(name), kind)
    for kind, names in targets.items():
        contents = notate([one.take for one in takes]) if kind is Format.MUSICXML else [_content(kind, takes, *names)]
        yield from zip(names, contents, strict=True)


def _check(path: Path, kind: Format) -> None:
    check_replaceable(path, "miles analyze", lambda text: format_of(text) is kind)


def _targets(kind: Format, target: str, takes: Sequence[MeasuredTake]) -> list[str]:
    """One file for all the takes, or in a folder a score for each."""
    if kind is not Format.MUSICXML or (len(takes) == 1 and not Path(target).is_dir()):
        return [target]
    if target == STDOUT or Path(target).is_file() or Path(target).suffix.lower() in (".musicxml", ".xml"):
        raise MilesError(f"{len(takes)} takes make {len(takes)} scores, so --musicxml needs a folder")
    scores = [str(Path(target) / f"{Path(one.name).stem}.musicxml") for one in takes]
    if len(set(scores)) < len(scores):
        raise MilesError("two of the takes have the same name, so write their scores to different folders")
    return scores


def _content(kind: Format, takes: Sequence[MeasuredTake], target: str) -> bytes:
    from miles_bridge.analysis import report, summary

    writers = {Format.JSON: summary.takes_json, Format.CSV: summary.takes_csv, Format.HTML: report.report_html}
    text = writers[kind](takes)
    return csv_file(text) if kind is Format.CSV and target != STDOUT else text.encode()
