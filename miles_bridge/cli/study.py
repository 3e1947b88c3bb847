"""`miles study`: make a study, run its sittings, collect ratings and report."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from miles_bridge.analysis.tables import printable
from miles_bridge.analysis.turns import MeasuredTake
from miles_bridge.cli.options import add_settings
from miles_bridge.corpus.store import Corpus
from miles_bridge.errors import MilesError, command_line, reason_for
from miles_bridge.folders import corpus_folder
from miles_bridge.formats.files import write_whole
from miles_bridge.study.answers import import_answers
from miles_bridge.study.charts import charts_html, titles_of
from miles_bridge.study.checks import playable_study, try_partners
from miles_bridge.study.config import CONFIG_NAME
from miles_bridge.study.creation import EXPERIMENTS, create_study
from miles_bridge.study.folder import Study
from miles_bridge.study.guide import SittingGuide
from miles_bridge.study.page import write_page
from miles_bridge.study.reporting import report_on
from miles_bridge.study.results import measured_file
from miles_bridge.study.spreadsheets import RATINGS
from miles_bridge.study.status import plan_lines, progress_of, status_lines
from miles_bridge.study.withdrawal import withdraw

_TAKES_WORTH_A_PROCESS = 100
_Item = TypeVar("_Item")


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    def action(name: str, handler: Callable[[argparse.Namespace], int | None], about: str) -> argparse.ArgumentParser:
        sub = actions.add_parser(name, help=about, description=about)
        sub.set_defaults(handler=handler)
        if name != "report":
            sub.add_argument("path", type=Path, metavar="STUDY", help="the study's folder")
        return sub

    kind = action("new", _new, f"make a folder with a {CONFIG_NAME} to edit").add_mutually_exclusive_group()
    kind.add_argument(
        "--experiment", type=int, choices=EXPERIMENTS, default=1, help="which of the thesis's (default 1)"
    )
    kind.add_argument("--book", type=Path, metavar="DIR", help="rate the book that 'miles evaluate' wrote there")
    action("plan", _plan, "print everyone's order of tunes and partners (not for participants)")
    action("charts", _charts, "write printable charts to send ahead")
    sitting = action("run", _run, "run or resume a participant's next sitting")
    sitting.add_argument("participant", metavar="PARTICIPANT", help="a pseudonym, such as P1")
    add_settings(sitting, "study")
    sitting.set_defaults(sync="internal")
    action("status", _status, "show how far everyone is")
    page = action("page", _page, "write the raters' pages")
    page.add_argument("raters", nargs="*", metavar="RATER", help="such as E1 (default: all)")
    page.add_argument("--only", choices=("ratings", "pairs"), help="leave the other half out")
    sent = action("import", _import, "take in the files that raters sent back")
    sent.add_argument("files", nargs="+", type=Path, metavar="FILE")
    leaving = action("withdraw", _withdraw, "delete all data of a participant or an expert")
    leaving.add_argument("person", metavar="PERSON", help="a pseudonym, such as P1")
    leaving.add_argument("--yes", action="store_true", help="do not ask first")
    report = action("report", _report, "print the results")
    about = f"a study, a folder with {RATINGS}, or a folder of rated takes (default: your takes)"
    report.add_argument("path", type=Path, nargs="?", metavar="PATH", help=about)
    report.add_argument("--json", action="store_true", help="print JSON in place of tables")
    report.add_argument("--html", type=Path, metavar="FILE", help="also write a page with plots")
    report.add_argument("--csv", type=Path, metavar="DIR", help="also write every rating as CSV files")


def run(args: argparse.Namespace) -> int | None:
    status: int | None = args.handler(args)
    return status


def _new(args: argparse.Namespace) -> None:
    study = create_study(args.path, args.experiment, args.book)
    step = ("page", args.path) if args.book else ("run", args.path, "P1")
    print(f"Edit {study.root / CONFIG_NAME}, then: {command_line('miles', 'study', *step)}")
    if not args.book and not Corpus(corpus_folder()).entries():
        print("The thesis's partners learn from recorded solos, and you have none yet: run 'miles corpus download'.")


def _plan(args: argparse.Namespace) -> None:
    print(*plan_lines(playable_study(args.path)), sep="\n")


def _charts(args: argparse.Namespace) -> None:
    study = playable_study(args.path)
    write_whole(study.root / "charts.html", charts_html(study).encode())
    print(study.root / "charts.html")


def _run(args: argparse.Namespace) -> int:
    study = playable_study(args.path)
    participant = study.person(args.participant, study.participants, "participant")
    with study.holding(participant):
        sitting = study.next_sitting(participant)
        if sitting is None:
            raise MilesError(f"{participant} has finished every sitting")
        try_partners(study)

        from miles_bridge.cli.play import run_guided

        status = run_guided(args, SittingGuide(study, sitting, titles_of(study)))
    print(f"{participant}  {progress_of(study, participant)}")
    return status


def _status(args: argparse.Namespace) -> None:
    print(*status_lines(Study(args.path)), sep="\n")


def _each(items: Iterable[_Item], work: Callable[[_Item], object]) -> int:
    """Print each result, and return the exit status. One that fails does not hold up the rest."""
    status = 0
    for item in items:
        try:
            print(work(item))
        except (MilesError, OSError) as error:
            print(f"miles: {printable(reason_for(error))}", file=sys.stderr)
            status = 1
    return status


def _page(args: argparse.Namespace) -> int:
    study = Study(args.path)
    raters = [study.person(name, study.raters, "rater") for name in args.raters] or study.raters
    if not raters:
        raise MilesError(
            f"this study has no raters yet: {CONFIG_NAME} sets `experts`, and `peers` once they have played"
        )
    return _each(raters, lambda rater: write_page(study, rater, args.only))


def _import(args: argparse.Namespace) -> int:
    study = Study(args.path)

    def imported(path: Path) -> str:
        got = import_answers(study, path)
        dropped = f"; left out, as their takes are no longer in the study: {got.dropped}" if got.dropped else ""
        return f"{got.rater}  takes rated: {got.ratings}, pairs judged: {got.judgements}{dropped}"

    return _each(args.files, imported)


def _withdraw(args: argparse.Namespace) -> None:
    study = Study(args.path)
    person = study.person(args.person, [*study.participants, *study.experts, *sorted(study.withdrawn)], "person")
    if not args.yes:
        if not sys.stdin.isatty():
            raise MilesError(f"this deletes all of {person}'s data for good: add --yes to go ahead")
        print(f"This deletes all of {person}'s data for good. Type {person} to go ahead: ", end="", flush=True)
        if sys.stdin.readline().strip().upper() != person:
            raise MilesError("nothing was deleted")
    print(*withdraw(study, person).lines(person), sep="\n")


def _measured(paths: Sequence[Path]) -> list[MeasuredTake]:
    from miles_bridge.app.processes.pool import pool_of, usual_processes

    with pool_of(min(len(paths) // _TAKES_WORTH_A_PROCESS, usual_processes())) as pool:
        return pool.map("Measuring", measured_file, paths, together=10)


def _report(args: argparse.Namespace) -> None:
    summaries, files = report_on(args.path, _measured, args.html, args.csv)
    if args.json:
        sys.stdout.buffer.write(msgspec.json.encode({"studies": summaries}) + b"\n")
    else:
        from miles_bridge.study.report_text import report_text

        print(report_text(summaries), *(f"Wrote {file}" for file in files), sep="\n")
