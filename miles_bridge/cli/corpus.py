"""`miles corpus`: add, download, list and remove the solos that partners learn from."""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from miles_bridge.analysis.tables import printable
from miles_bridge.corpus.store import Corpus
from miles_bridge.errors import MilesError
from miles_bridge.folders import corpus_folder
from miles_bridge.formats.chart_titles import folded_title
from miles_bridge.music.phrase import Solo


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_list, words=[])
    actions = parser.add_subparsers(metavar="ACTION", title="actions (the default is list)")

    add = actions.add_parser("add", help="add solos from files")
    add.set_defaults(action=_add)
    add.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="wjazzd.db or its CSV folder; a MIDI solo, MusicXML solo or take; or a folder of those",
    )
    add.add_argument("--title", help="the tune, which is how a chart finds its solo (default: from the file)")
    add.add_argument("--artist", help="who plays it")
    add.add_argument("--track", action="append", default=[], help="a MIDI file's solo track, by name or number")

    download = actions.add_parser("download", help="get the Weimar Jazz Database (456 solos, 43 MB) from its makers")
    download.set_defaults(action=_download)
    download.add_argument("--url", help="a mirror to get it from")
    download.add_argument("--sha256", help="the checksum of a release other than 2.1")

    listing = actions.add_parser("list", help="one solo a line, name first")
    listing.set_defaults(action=_list)
    listing.add_argument("words", nargs="*", metavar="WORD", help="only solos with these in name, artist or title")

    remove = actions.add_parser("remove", help="remove solos from the corpus; their files are left alone")
    remove.set_defaults(action=_remove)
    remove.add_argument("names", nargs="+", metavar="NAME", help="a name such as wjazzd/52, or a source such as wjazzd")


def run(args: argparse.Namespace) -> None:
    args.action(Corpus(corpus_folder()), args)


def _add(corpus: Corpus, args: argparse.Namespace) -> None:
    _store(corpus, [solo for path in args.paths for solo in _solos_at(path.expanduser(), args)])


def _solos_at(path: Path, args: argparse.Namespace) -> Iterator[Solo]:
    from miles_bridge.corpus.download import WEIMAR_NOTICE
    from miles_bridge.corpus.sources import is_weimar, read_solo, solo_files
    from miles_bridge.corpus.weimar import read_weimar

    def labelled(file: Path) -> Solo:
        solo = read_solo(file, args.track)
        name, title, performer = map(printable, (solo.name, args.title or solo.title, args.artist or solo.performer))
        return replace(solo, name="-".join(name.split()), title=title, performer=performer)

    if is_weimar(path):
        if args.title or args.artist or args.track:
            raise MilesError(f"--title, --artist and --track are for single solos, and {path} is a database")
        yield from read_weimar(path)
        print(WEIMAR_NOTICE)
    elif path.is_dir():
        for file in solo_files(path):
            try:
                yield labelled(file)
            except (MilesError, OSError) as error:
                print(f"miles: skipped: {error}", file=sys.stderr)
    else:
        yield labelled(path)


def _download(corpus: Corpus, args: argparse.Namespace) -> None:
    from miles_bridge.corpus.download import WEIMAR_NOTICE, WEIMAR_SHA256, WEIMAR_URL, download
    from miles_bridge.corpus.weimar import read_weimar

    print(WEIMAR_NOTICE, flush=True)
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder, "wjazzd.db")
        download(args.url or WEIMAR_URL, args.sha256 or WEIMAR_SHA256, target)
        _store(corpus, read_weimar(target))


def _store(corpus: Corpus, solos: Sequence[Solo]) -> None:
    if not solos:
        raise MilesError("found no solos to add: give wjazzd.db, its CSV folder, or MIDI or MusicXML files")
    added = corpus.add(solos)
    known = len(solos) - len(added)
    print(f"Added {_counted(added)}." + (f" The corpus already had {known}." if known else ""))


def _list(corpus: Corpus, args: argparse.Namespace) -> None:
    entries = corpus.entries()
    rows = [
        [printable(text) for text in (e.name, e.performer or "-", e.title, f"{e.bars} bar{'s' * (e.bars > 1)}")]
        for e in entries
    ]
    rows = [row for row in rows if all(_mentions(row[:3], word) for word in args.words)]
    widths = [min(max(map(len, column)), 40) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    if not rows:
        empty = "The corpus is empty. 'miles corpus download' gets 456 solos; 'miles corpus add' takes your own."
        print("No solo matches." if entries else empty, file=sys.stderr)


def _mentions(texts: Sequence[str], word: str) -> bool:
    return word.casefold() in " ".join(texts).casefold() or any(folded_title(word) in folded_title(t) for t in texts)


def _remove(corpus: Corpus, args: argparse.Namespace) -> None:
    print(f"Removed {_counted(corpus.remove(args.names))}.")


def _counted(names: Sequence[str]) -> str:
    return printable(names[0]) if len(names) == 1 else f"{len(names)} solos"
