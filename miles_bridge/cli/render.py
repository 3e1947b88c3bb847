"""`miles render`: turn a take into audio."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import NoReturn

from tqdm import tqdm

from miles_bridge.cli.options import add_settings, changes_from
from miles_bridge.errors import MilesError
from miles_bridge.protocol.settings import DECLARED
from miles_bridge.protocol.settings.sound import FADERS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("take", metavar="TAKE", type=Path, help="a take that MILES saved")
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        type=Path,
        help="a .wav, .flac, .ogg or .mp3 file (default: a new .wav by TAKE)",
    )
    parser.add_argument(
        "--mute", metavar="PARTS", action="append", default=[], help=f"parts to leave out: {','.join(FADERS)}"
    )
    add_settings(parser, "render")


def run(args: argparse.Namespace) -> None:
    from miles_bridge.app.settings_file import read_settings
    from miles_bridge.folders import settings_file
    from miles_bridge.sound.render import render
    from miles_bridge.takes.file import read_take

    muted = DECLARED["silent_parts"].kind.read(",".join(args.mute))
    if unknown := [part for part in muted if part not in FADERS]:
        raise MilesError(f"--mute takes any of {','.join(FADERS)}, not {unknown[0]!r:.60}")
    take, out = read_take(args.take), args.output or args.take.with_suffix(".wav")
    if args.output is None and out.exists():
        raise MilesError(f"{out} is already there; name it with -o to replace it")
    settings, trouble = read_settings(settings_file())
    if trouble:
        print(f"miles: {trouble}", file=sys.stderr)
    shape = "Rendering {percentage:3.0f}% |{bar}| {remaining} left"
    with tqdm(
        total=1.0, bar_format=shape, delay=1.0, leave=False, mininterval=0.2 if sys.stderr.isatty() else 5
    ) as bar:
        length_s = render(take, out, settings.changed(changes_from(args)), muted, lambda done: _show(bar, done))
    minutes, seconds = divmod(round(length_s), 60)
    print(f"Wrote {out} ({minutes}:{seconds:02}).")


def _show(bar: tqdm[NoReturn], done: float) -> None:
    bar.update(done - bar.n)
