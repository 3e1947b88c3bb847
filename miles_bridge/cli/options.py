"""Options that several commands share. Each one's `dest` is a field of `Settings`."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from miles_bridge.errors import MilesError

if TYPE_CHECKING:
    from miles_bridge.protocol.settings import Settings

_NOTE_NAME = r"(\d{1,3}|[A-G][#b♯♭]?\d)"
_flags: dict[str, str] = {}
"""The flag behind each setting, for error messages."""


def _adder(parser: argparse.ArgumentParser, title: str) -> Callable[..., None]:
    group = parser.add_argument_group(title)

    def add(flag: str, dest: str, help_text: str, **how: object) -> None:
        _flags[dest] = flag
        group.add_argument(flag, dest=dest, default=argparse.SUPPRESS, help=help_text, **how)  # type: ignore[arg-type]

    return add


def trade_bars(text: str) -> int:
    if text.lower() == "chorus":
        return 0
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"takes a number of bars from 1, or 'chorus', not {text!r}")
    return int(text)


def _range(text: str) -> tuple[int, ...]:
    match = re.fullmatch(rf"\s*{_NOTE_NAME}\s*[-–:]\s*{_NOTE_NAME}\s*", text, re.IGNORECASE)
    if match is None:
        raise argparse.ArgumentTypeError(f"takes two notes, such as C3-C6 or 48-84, not {text!r}")
    return tuple(int(name) if name.isdecimal() else _pitch(name) for name in match.groups())


def _pitch(name: str) -> int:
    accidental = {"": 0, "#": 1, "♯": 1}.get(name[1:-1], -1)
    return "C D EF G A B".index(name[0].upper()) + accidental + 12 * (int(name[-1]) + 1)


def _parts(text: str) -> list[str]:
    return [part.strip().lower() for part in text.split(",") if part.strip()]


def _mapping(text: str) -> tuple[str, int]:
    control, _, number = text.partition("=")
    if not number.strip().isdecimal():
        raise argparse.ArgumentTypeError(f"takes CONTROL=NUMBER, such as start=20, not {text!r}")
    return control.strip().lower(), int(number)


def add_music_arguments(parser: argparse.ArgumentParser) -> None:
    add = _adder(parser, "partner")
    add("--partner", "partner", "who answers; see 'miles partners' (default: sideman)", metavar="NAME")
    add("--seed", "seed", "the same seed and playing give the same answers", metavar="N", type=int)
    add("--response", "response", "independent to imitative (default: 0.7)", metavar="0..1", type=float)
    add("--density", "density", "sparse to busy; 0.5 matches you", metavar="0..1", type=float)
    add("--adventure", "adventure", "inside to outside the chords (default: 0.5)", metavar="0..1", type=float)
    add(
        "--range", "range", "the partner's range, with middle C as C4 (default: C3-C7)", metavar="LOW-HIGH", type=_range
    )
    add("--solo", "solo", "the reference solo of the thesis's partners", metavar="NAME")
    add("--artist", "artist", "whose solos those partners learn from", metavar="NAME")
    add = _adder(parser, "form")
    add("--trade", "trade_bars", "bars in a turn, or 'chorus' (default: 4)", metavar="BARS", type=trade_bars)
    add("--first", "first", "who has the first turn (default: player)", choices=("player", "miles"))
    add("--head", "head_choruses", "choruses left to you and the band before the trading", metavar="N", type=int)
    add("--choruses", "choruses", "end after this many choruses, head included", metavar="N", type=int)
    add("--feel", "feel", "default: as the chart says", choices=("swing", "straight"))
    add("--tempo", "tempo_bpm", "in place of the chart's or the file's; a DAW's wins", metavar="BPM", type=float)
    add("--band-style", "band_style", "default: as the chart says", choices=("swing", "ballad", "bossa", "waltz"))
    add("--mute", "muted_parts", "band parts to leave out: bass,drums,comping", metavar="PARTS", type=_parts)


def add_port_arguments(parser: argparse.ArgumentParser, with_input: bool = True) -> None:
    add = _adder(parser, "ports")
    add(
        "--midi-api", "midi_api", "alsa, jack, core or winmm (default: the system's own)", metavar="API", type=str.lower
    )
    if with_input:
        add("--in", "in_port", "listen to this existing port too, such as the keyboard's", metavar="PORT")
    add("--out", "out_port", "send MILES's notes to this existing port too", metavar="PORT")
    add("--band-out", "band_port", "send the band to this existing port too", metavar="PORT")


def add_count_in_argument(parser: argparse.ArgumentParser) -> None:
    add = _adder(parser, "start")
    add("--count-in", "count_in_bars", "default: 2 when you press Start, else none", metavar="BARS", type=int)


def add_form_start_argument(parser: argparse.ArgumentParser) -> None:
    add = _adder(parser, "the DAW's project")
    add("--form-start", "form_start_bar", "the project's bar on which the form begins", metavar="BAR", type=int)


def add_sync_argument(parser: argparse.ArgumentParser) -> None:
    add = _adder(parser, "sync")
    add("--sync", "sync", "what to follow (default: auto)", choices=("auto", "link", "midi-clock", "internal"))


def add_rig_arguments(parser: argparse.ArgumentParser) -> None:
    """Ports, sync and latency."""
    add_port_arguments(parser)
    add_sync_argument(parser)
    add_count_in_argument(parser)
    add_form_start_argument(parser)
    add = _adder(parser, "fitting the DAW")
    add("--quantum", "quantum_beats", "the DAW's bar in quarter notes, if not the chart's", metavar="BEATS", type=float)
    add("--start-on-note", "start_on_note", "the first note that you play is bar 1", action="store_true")
    add("--share-transport", "share_transport", "Start and Stop also drive Link peers", action="store_true")
    add("--input-latency", "input_latency_ms", "how late your notes reach MILES", metavar="MS", type=float)
    add("--output-latency", "output_latency_ms", "how early MILES must send", metavar="MS", type=float)
    add("--cc", "cc", "map a control to a MIDI CC; repeatable", metavar="CONTROL=N", type=_mapping, action="append")


def changes_from(args: argparse.Namespace) -> dict[str, object]:
    """The settings that the command line gives."""
    changes = {name: value for name, value in vars(args).items() if name in _flags}
    if "range" in changes:
        changes["lowest_pitch"], changes["highest_pitch"] = changes.pop("range")
    if "cc" in changes:
        changes["cc"] = dict(changes["cc"])
    return changes


def applied(settings: Settings, changes: dict[str, object]) -> Settings:
    """`settings` with the command line's changes; an error names the flag. A flag that cannot apply is refused."""
    from miles_bridge.partners.registry import check_partner, heeding, ignores

    if isinstance(mapped := changes.get("cc"), dict):
        changes = changes | {"cc": {c: n for c, n in settings.cc.items() if n not in mapped.values()} | mapped}
    try:
        settings = settings.changed(changes)
    except MilesError as error:
        name, _, rest = str(error).partition(" ")
        flags = {**_flags, "lowest_pitch": "--range", "highest_pitch": "--range"}
        raise MilesError(f"{flags.get(name, name)} {rest}") from None
    if "partner" in changes:
        check_partner(settings.partner)
    if idle := next((name for name in changes if ignores(settings.partner, name)), None):
        raise MilesError(
            f"{_flags[idle]} has no effect on {settings.partner}; "
            f"leave it out, or choose a --partner that it applies to: {', '.join(heeding(idle))}"
        )
    if changes.get("share_transport") and not settings.joins_link:
        raise MilesError(f"--share-transport needs Link, and has no effect with --sync {settings.sync}")
    return settings
