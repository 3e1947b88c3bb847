"""Results as `ratings.csv` and `orderings.csv`, read and written."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import cast, get_args

from miles_bridge.analysis.tables import csv_file, csv_text, unescaped
from miles_bridge.errors import MilesError
from miles_bridge.study.questions import QUESTIONS, SCALE
from miles_bridge.study.records import MAX_RECORD_BYTES, Scores, read_limited
from miles_bridge.study.results import Ordering, Rating, Results, Role, Trial

RATINGS, ORDERINGS, THOUGHTS = "ratings.csv", "orderings.csv", "thoughts.csv"
_TRIAL_COLUMNS = tuple(field.name for field in fields(Trial))
_SCORE_COLUMNS = tuple(question.key for question in QUESTIONS)
_UNANSWERED = ("", "na", "n/a", "nan", "null", "none", "-", "#n/a")
_HEADER_WITHIN_LINES = 20


@dataclass(frozen=True)
class _Row:
    where: str
    cells: dict[str, str]

    def refusal(self, column: str, wanted: str) -> MilesError:
        return MilesError(f"{self.where}: {column} is {self[column][:40]!r}, but must be {wanted}")

    def __getitem__(self, column: str) -> str:
        """Apart from comments, cells are names: one that a spreadsheet shows as 1.0 is still 1."""
        cell = self.cells.get(column, "")
        if column == "comment":
            return cell
        name = " ".join(unicodedata.normalize("NFC" if column == "tune" else "NFKC", cell).split())
        return re.sub(r"^(\d+)[.,]0{1,2}$", r"\1", name)

    def text(self, column: str) -> str:
        if not self[column]:
            raise self.refusal(column, "filled in")
        return self[column]

    def choice(self, column: str, choices: tuple[str, ...]) -> str:
        if self[column].casefold() not in choices:
            raise self.refusal(column, " or ".join(choices))
        return self[column].casefold()

    def whole(self, column: str, lowest: int, highest: int) -> int | None:
        if self[column].casefold() in _UNANSWERED:
            return None
        if not re.fullmatch(r"\d{1,9}", self[column]) or not lowest <= int(self[column]) <= highest:
            raise self.refusal(column, f"a whole number from {lowest} to {highest}")
        return int(self[column])

    def trial(self) -> Trial:
        sitting = self.whole("sitting", 0, 9999)
        return Trial(self["study"], self.text("take"), self["pupil"], sitting, self["tune"], self.text("partner"))


def _column(heading: str) -> str:
    return "_".join(heading.casefold().replace("-", " ").split())


def _lines(path: Path) -> list[str]:
    return io.StringIO(read_limited(path, MAX_RECORD_BYTES).decode("utf-8-sig"), newline="").readlines()


def _header(lines: list[str], column: str) -> tuple[int, str, list[str]]:
    """The first line that has this column: its index, the separator that it shows, and its columns."""
    headers = (
        (number, separator, header)
        for number, line in enumerate(lines[:_HEADER_WITHIN_LINES])
        for separator in ",;\t"
        if column in (header := [_column(cell) for cell in next(csv.reader([line], delimiter=separator))])
    )
    return next(headers, (0, ",", []))


def _rows(path: Path, needed: tuple[str, ...]) -> Iterator[_Row]:
    try:
        lines = _lines(path)
        start, separator, header = _header(lines, "take")
        if missing := [column for column in needed if column not in header]:
            raise MilesError(f"{path} has no column {missing[0]!r}; it needs {', '.join(needed)}")
        if twice := [column for column in header if column and header.count(column) > 1]:
            raise MilesError(f"{path} has two columns called {twice[0]!r}")
        reader = csv.reader(lines[start + 1 :], delimiter=separator, skipinitialspace=True, strict=True)
        for row in reader:
            where, cells = f"{path}, line {start + 1 + reader.line_num}", [unescaped(cell).strip() for cell in row]
            if any(cells[len(header) :]):
                raise MilesError(f"{where} has more cells than the header: put text with a {separator!r} in quotes")
            if any(cells) and list(map(_column, cells)) != header:
                yield _Row(where, dict(zip(header, cells, strict=False)))
    except UnicodeDecodeError:
        raise MilesError(f"{path} is not UTF-8 text: save it again as 'CSV UTF-8'") from None
    except csv.Error as error:
        raise MilesError(f"{path} is not readable CSV: {error}") from None


def _table(path: Path, needed: tuple[str, ...]) -> list[_Row]:
    """The rows, unless a gap or a capital would split one study, pupil, tune or partner in two."""
    rows = list(_rows(path, needed))
    unnamed = [row for row in rows if row["study"].casefold() in _UNANSWERED]
    if 0 < len(unnamed) < len(rows):
        raise unnamed[0].refusal("study", "the name of a study, as in the other rows")
    for column in ("study", "pupil", "tune", "partner"):
        spellings: dict[str, str] = {}
        for row in rows:
            name = row[column]
            if (earlier := spellings.setdefault(name.casefold(), name)) != name:
                raise row.refusal(column, f"{earlier[:40]!r} as before, or differ in more than capitals")
    return rows


def _ratings(path: Path) -> list[Rating]:
    ratings: dict[tuple[Trial, str, str], Rating] = {}
    trials: dict[tuple[str, str], Trial] = {}
    for row in _table(path, ("take", "partner", "role", "rater", *_SCORE_COLUMNS)):
        trial, role = row.trial(), cast("Role", row.choice("role", get_args(Role)))
        if trials.setdefault((trial.study, trial.take), trial) != trial:
            raise MilesError(f"{row.where}: take {trial.take!r} had another pupil, sitting, tune or partner before")
        key = (trial, role, "" if role == "self" else row["rater"])
        if key in ratings:
            raise MilesError(f"{row.where}: {role} rater {row['rater']!r} has already rated take {trial.take!r}")
        scores = cast("Scores", tuple(row.whole(column, SCALE[0], SCALE[-1]) for column in _SCORE_COLUMNS))
        ratings[key] = Rating(trial, role, row["rater"], scores, row["comment"])
    return list(ratings.values())


def _orderings(path: Path, rated: set[Trial]) -> list[Ordering]:
    """A pair has a row for each of its takes, but is one judgement."""
    by_name: dict[str, list[Trial]] = {}
    for trial in rated:
        by_name.setdefault(trial.take, []).append(trial)
    pairs: dict[tuple[str, ...], list[tuple[Trial, _Row]]] = {}
    for row in _table(path, ("take", "pupil", "sitting", "partner", "expert", "judged")):
        if row.whole("sitting", 0, 9999) is None:
            raise row.refusal("sitting", "filled in")
        trial = row.trial()
        known = [one for one in by_name.get(trial.take, []) if trial.study in ("", one.study)]
        if len(known) > 1:
            raise MilesError(f"{row.where}: several studies have a take {trial.take!r}, so add a column 'study'")
        trial = known[0] if known else trial
        judged = pairs.setdefault((trial.pupil, trial.partner, row["expert"]), [])
        if any(trial == other for other, _ in judged):
            raise MilesError(f"{row.where}: expert {row['expert']!r} has already judged take {trial.take!r}")
        judged.append((trial, row))
    return [ordering for rows in pairs.values() for ordering in _judgements(rows)]


def _fit(a: str, b: str) -> bool:
    return a == b or "" in (a, b)


def _judgements(rows: list[tuple[Trial, _Row]]) -> Iterator[Ordering]:
    """From one expert's rows on one pupil and partner. A take with no rating, and so no tune, fits any tune."""
    first = min(row.whole("sitting", 0, 9999) or 0 for _, row in rows)
    earlier = [(trial, row) for trial, row in rows if row.whole("sitting", 0, 9999) == first]
    later = [(trial, row) for trial, row in rows if row.whole("sitting", 0, 9999) != first]
    for trial, row in earlier:
        fitting = [(t, r) for t, r in later if _fit(t.study, trial.study) and _fit(t.tune, trial.tune)]
        if not fitting:
            raise MilesError(f"{row.where}: take {trial.take!r} has no row from another sitting to pair it with")
        later.remove(fitting[0])
        other, other_row = fitting[0]
        judged = row.choice("judged", ("first", "last"))
        if other_row.choice("judged", ("first", "last")) == judged:
            raise MilesError(f"{other_row.where}: both takes of a pair are judged {judged}")
        yield Ordering((trial, other), row["expert"], judged == "first")
    if later:
        raise MilesError(f"{later[0][1].where}: take {later[0][0].take!r} has no row from the first sitting")


def read_results(folder: Path) -> Results:
    ratings = _ratings(folder / RATINGS) if (folder / RATINGS).exists() else []
    rated = {rating.trial for rating in ratings}
    return Results(ratings, _orderings(folder / ORDERINGS, rated) if (folder / ORDERINGS).exists() else [])


def without_person(path: Path, person: str) -> bytes | None:
    """A table of results less the rows by or about someone, or None if it has none or is no such table."""
    try:
        lines = _lines(path)
        start, separator, header = _header(lines, "pupil")
        if not {"take", "thoughts"} & set(header):
            return None
        reader = csv.reader(lines[start + 1 :], delimiter=separator, skipinitialspace=True, strict=True)
        kept, begin = lines[: start + 1], start + 1
        for cells in reader:
            row, end = _Row("", dict(zip(header, cells, strict=False))), start + 1 + reader.line_num
            if person not in (row[column].upper() for column in ("pupil", "rater", "expert")):
                kept += lines[begin:end]
            begin = end
    except (UnicodeDecodeError, csv.Error, MilesError):
        return None
    return csv_file("".join(kept)) if len(kept) < len(lines) else None


def result_tables(results: Results) -> dict[str, bytes]:
    """Each CSV file, by name."""
    tables = {
        RATINGS: csv_text(
            (*_TRIAL_COLUMNS, "role", "rater", *_SCORE_COLUMNS, "comment"),
            [(*astuple(one.trial), one.role, one.rater, *one.scores, one.comment) for one in results.ratings],
        ),
        ORDERINGS: csv_text(
            (*_TRIAL_COLUMNS, "expert", "judged"),
            [
                (*astuple(trial), one.rater, judged)
                for one in results.orderings
                for trial, judged in zip(one.trials, ("first", "last")[:: 1 if one.correct else -1], strict=True)
            ],
        ),
        THOUGHTS: csv_text(("study", "pupil", "sitting", "thoughts"), map(astuple, results.thoughts)),
    }
    return {name: csv_file(text) for name, text in tables.items()}
