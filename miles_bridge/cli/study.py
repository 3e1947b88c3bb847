"""`miles study`: make a study, run its sittings, collect ratings and report."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from miles_bridge.analysis.saving import check_replaceable
from miles_bridge.analysis.tables import printable
from miles_bridge.analysis.turns import MeasuredTake
from miles_bridge.cli.options import add_rig_arguments
from miles_bridge.corpus.reference import find_reference
from miles_bridge.corpus.store import Corpus
from miles_bridge.errors import MilesError, command_line, reason_for
from miles_bridge.folders import corpus_folder, takes_folder
from miles_bridge.formats.files import write_whole
from miles_bridge.partners.registry import check_partner, load_partner
from miles_bridge.study.answers import import_answers, stored_answers
from miles_bridge.study.charts import charts_html, charts_of, titles_of
from miles_bridge.study.conditions import check_unedited
from miles_bridge.study.config import CONFIG_NAME
from miles_bridge.study.creation import EXPERIMENTS, create_study
from miles_bridge.study.exports import export
from miles_bridge.study.folder import Study, study_around
from miles_bridge.study.guide import SittingGuide
from miles_bridge.study.page import write_page
from miles_bridge.study.results import Results, measured_file, practice_results, study_results
from miles_bridge.study.spreadsheets import ORDERINGS, RATINGS, read_results, result_tables
from miles_bridge.study.traces import REPORT_MARK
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
    add_rig_arguments(sitting)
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


def _playable(path: Path) -> Study:
    """The study, once it is certain that each of its takes can start."""
    study = Study(path)
    if study.config.book is not None:
        raise MilesError("a study of a book has no sittings: 'miles study page' writes its rating pages")
    study.check_design()
    for partner in (*study.design.partners, study.design.warm_up_partner):
        check_partner(study.partner(partner))
    charts_of(study)
    check_unedited(study)
    return study


def _plan(args: argparse.Namespace) -> None:
    study = _playable(args.path)
    title_of = titles_of(study)
    for sitting in (sitting for name in study.participants for sitting in study.sittings(name)):
        takes = (printable(f"{title_of(slot)} with {slot.partner}") for slot in sitting.slots)
        print(f"{sitting.participant}  sitting {sitting.number}  {'; '.join(takes)}")


def _charts(args: argparse.Namespace) -> None:
    study = _playable(args.path)
    write_whole(study.root / "charts.html", charts_html(study).encode())
    print(study.root / "charts.html")


def _try_partners(study: Study) -> None:
    """Once the window is blind, a riff would stand in for a partner that cannot start, and be rated as it."""
    for partner in (*study.design.partners, study.design.warm_up_partner):
        load_partner(study.partner(partner))
    for chart, settings in charts_of(study):
        if settings.solo or settings.artist:
            find_reference(chart, 0, settings.solo, settings.artist)


def _run(args: argparse.Namespace) -> int:
    study = _playable(args.path)
    participant = study.person(args.participant, study.participants, "participant")
    with study.holding(participant):
        sitting = study.next_sitting(participant)
        if sitting is None:
            raise MilesError(f"{participant} has finished every sitting")
        _try_partners(study)

        from miles_bridge.cli.play import run_guided

        status = run_guided(args, SittingGuide(study, sitting, titles_of(study)))
    print(f"{participant}  {_progress(study, participant)}")
    return status


def _progress(study: Study, participant: str) -> str:
    if not study.has_consented(participant):
        return "has not consented yet"
    sitting = study.next_sitting(participant)
    if sitting is None:
        return "finished"
    done = sum(study.played(slot) is not None for slot in sitting.slots)
    return (
        f"sitting {sitting.number} of {len(study.sittings(participant))}: {done} of {len(sitting.slots)} takes played"
    )


def _status(args: argparse.Namespace) -> None:
    study = Study(args.path)
    raters = study.raters
    for name in study.participants + study.experts:
        notes = [_progress(study, name)] if name.startswith("P") else []
        if answers := stored_answers(study, name):
            notes.append(f"takes rated: {answers.takes_rated}, pairs judged: {len(answers.later)}")
        elif name in raters:
            notes.append("no answers imported")
        print(f"{name}  {'; '.join(notes)}")
    for name in sorted(study.withdrawn):
        print(f"{name}  withdrew")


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
    done = withdraw(study, person)
    print(f"{person} has withdrawn, and their data is deleted.")
    for words, paths in (
        ("Deleted", done.deleted),
        ("Took their rows out of", done.trimmed),
        ("Delete this yourself if you still have it, as it was edited or moved since MILES wrote it:", done.missed),
        (f"Check this yourself, as it may hold data of {person} among your own work:", done.doubtful),
    ):
        for path in paths:
            print(words, printable(str(path)))
    print(
        "MILES cannot reach pages that you sent out, answer files that you received, backups, or anything else outside "
        "the study's folder, such as reports made from copies of its CSV files. It cannot look into archives or "
        "documents of other programs."
    )


def _measured(paths: Sequence[Path]) -> list[MeasuredTake]:
    from miles_bridge.app.processes.pool import pool_of, usual_processes

    with pool_of(min(len(paths) // _TAKES_WORTH_A_PROCESS, usual_processes())) as pool:
        return pool.map("Measuring", measured_file, paths, together=10)


def _results(path: Path) -> tuple[Results, Study | None]:
    folder = path.parent if path.name in (CONFIG_NAME, RATINGS, ORDERINGS) else path
    if not folder.is_dir():
        raise MilesError(f"{path} is not a folder: give a study, or a folder with {RATINGS} or with rated takes")
    if (folder / CONFIG_NAME).exists():
        study = Study(folder)
        return study_results(study, _measured), study
    has_tables = (folder / RATINGS).exists() or (folder / ORDERINGS).exists()
    return read_results(folder) if has_tables else practice_results(folder, _measured), None


def _report(args: argparse.Namespace) -> None:
    if args.html:
        if args.html.suffix.lower() not in (".html", ".htm"):
            raise MilesError(f"--html takes a file name that ends in .html, not {args.html}")
        check_replaceable(args.html, "miles study report", REPORT_MARK)
    path = args.path or takes_folder()
    results, study = _results(path) if args.path or path.exists() else (Results(), None)
    if not results.ratings and not results.orderings:
        raise MilesError(
            f"{path} holds no ratings yet" + ("" if study else f": no {CONFIG_NAME}, rows of {RATINGS} or rated takes")
        )
    files = {args.csv / name: data for name, data in result_tables(results).items()} if args.csv else {}
    if taken := [file for file in files if file.exists()]:
        raise MilesError(f"{taken[0]} already exists: give --csv a new folder")

    from miles_bridge.study.report_html import report_html
    from miles_bridge.study.report_text import report_text
    from miles_bridge.study.summary import summarise

    summaries = summarise(results)
    if args.html:
        files[args.html] = report_html(summaries).encode()
    for file, data in files.items():
        export(study or study_around(path), file, data, results.people)
    if args.json:
        sys.stdout.buffer.write(msgspec.json.encode({"studies": summaries}) + b"\n")
    else:
        print(report_text(summaries), *(f"Wrote {file}" for file in files), sep="\n")
