"""The file for a bug report: versions, settings and what the doctor found, with nothing that names the user."""

from __future__ import annotations

import contextlib
import getpass
import platform
import re
import socket
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from miles_bridge.protocol.settings import DECLARED, Settings
from miles_bridge.protocol.settings.kinds import Choice, Controllers, LeftOut

_DEVICES = ("midi_api", "in_port", "out_port", "band_port", "audio_device")
_PERSONAL = (
    # A path may hold spaces, so the rest of its line goes with it.
    (re.compile(r"""(?<![^\s'"(=])(?:[A-Za-z]:[\\/]|\\\\|[~.]*[\\/])[^\s,].*"""), "<path>"),
    (re.compile(r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?![\w]|\.\d)"), "<address>"),
    # Phones and headphones are named after their owners.
    (re.compile(r"\b(?!(?:MILES|DAW|ALSA|Link|Windows)['\u2019])[A-Z\u00c0-\u024f][\w-]*(?=['\u2019]s\b)"), "<name>"),
)


def report_text(lines: Iterable[str], settings: Settings) -> str:
    """`lines` are what the doctor found, each unwrapped."""
    changed = {name: value for name, one in DECLARED.items() if (value := getattr(settings, name)) != one.default}
    hidden = {name: value for name, value in changed.items() if not _may_show(name, value)}
    files = [value for value in hidden.values() if isinstance(value, str) and re.search(r"[\\/.]", value)]
    words = [*files, *(Path(file).name for file in files), *_own_names()]
    shown = [f"{name} = {'<set>' if name in hidden else value}" for name, value in changed.items()]
    sections = {
        "Versions": list(_versions()),
        "Findings": [anonymous(line, words) for line in lines],
        "Settings that differ from the defaults": [anonymous(line, words) for line in shown] or ["none"],
    }
    return "\n".join("\n".join((f"# {title}", *rows, "")) for title, rows in sections.items())


def anonymous(text: str, names: Iterable[str]) -> str:
    for pattern, mask in _PERSONAL:
        text = pattern.sub(mask, text)
    for name in sorted(names, key=len, reverse=True):
        if len(name) > 1 and name.casefold() != "miles":
            text = re.sub(rf"(?<![^\W_]){re.escape(name)}(?![^\W\d_])", "<name>", text, flags=re.IGNORECASE)
    return text


def _may_show(name: str, value: object) -> bool:
    """Free text may be a path or a title, so a setting is hidden unless it is known to be harmless."""
    if isinstance(value, str) and name == "partner":
        return value.isalpha()
    fixed = isinstance(DECLARED[name].kind, Choice | Controllers | LeftOut)
    return fixed or name in _DEVICES or isinstance(value, int | float)


def _own_names() -> list[str]:
    names = [socket.gethostname(), socket.gethostname().partition(".")[0]]
    with contextlib.suppress(OSError, KeyError, ImportError, RuntimeError):
        names += [Path.home().name, *Path.home().name.split()]
        names.append(getpass.getuser())
        if sys.platform != "win32":
            import pwd

            names += pwd.getpwnam(getpass.getuser()).pw_gecos.partition(",")[0].split()
    return names


def _versions() -> Iterator[str]:
    if sys.platform == "win32":
        # `platform` would ask the WMI service, which can hang or crash.
        system = "Windows " + ".".join(map(str, sys.getwindowsversion()[:3]))
    else:
        system = platform.platform()
    yield f"{system}, Python {platform.python_version()} for {sysconfig.get_platform()}"
    needed = [re.split(r"[^\w.-]", requirement)[0] for requirement in metadata.requires("miles-bridge") or ()]
    for package in dict.fromkeys(("miles-bridge", *needed)):
        with contextlib.suppress(metadata.PackageNotFoundError):
            yield f"{package} {metadata.version(package)}"
