"""The `miles` command. A command's module is imported only when it runs, so that starting stays quick.

Each module has `configure(parser)`, which adds its arguments, and `run(args)`, which may return an exit status.
"""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from miles_bridge.errors import MilesError, reason_for

COMMANDS = {
    "play": "trade live through MIDI ports (the default)",
    "demo": "watch MILES trade with a built-in player",
    "answer": "trade with a recorded keyboard track",
    "solo": "write whole choruses by MILES, with no call",
    "render": "turn a take into audio",
    "replay": "play a take again",
    "sheet": "print the chorus as MILES will play it",
    "tunes": "list the bundled tunes",
    "partners": "list the partners",
    "ports": "list the MIDI ports",
    "doctor": "check ports, sync and routing",
    "launcher": "add MILES to the Start menu, Applications or the Linux menu",
    "corpus": "manage the solos that partners learn from",
    "analyze": "see how takes went",
    "evaluate": "compare partners",
    "study": "run a blind study and report on it",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"miles: {message} (see '{self.prog} --help')\n")


def _overview() -> str:
    rows = "\n".join(f"  {name:10}{summary}" for name, summary in COMMANDS.items())
    return (
        "usage: miles [COMMAND] [OPTIONS]\n\nA jazz partner that trades fours with you inside your DAW.\n\n"
        f"{rows}\n\n'miles [SHEET]' is short for 'miles play [SHEET]'. 'miles COMMAND --help' lists the options."
    )


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] in (["-h"], ["--help"]):
        print(_overview())
        return 0
    if words == ["--version"]:
        print("miles", import_module("importlib.metadata").version("miles-bridge"))
        return 0
    # The matrices are small: more BLAS threads only take a core from the timing process.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    if sys.platform == "win32":
        from miles_bridge.app.processes.systems import terminate_with_console

        terminate_with_console()
    name = words.pop(0) if words and words[0] in COMMANDS else "play"
    try:
        command = import_module(f"miles_bridge.cli.{name}")
        parser = _Parser(prog=f"miles {name}", description=COMMANDS[name])
        command.configure(parser)
        status: int | None = command.run(parser.parse_args(words))
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (MilesError, OSError) as error:
        print(f"miles: {reason_for(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status or 0
