"""A launcher in the Start menu, Applications or the Linux menu, which starts MILES with this Python."""

from __future__ import annotations

import re
import shlex
import shutil
import sys
from contextlib import redirect_stdout
from pathlib import Path

from miles_bridge.folders import data_folder

with redirect_stdout(None):  # On Windows it prints a line about conda.
    import pyshortcuts

_NAME = "MILES"
_LINUX, _MAC = sys.platform == "linux", sys.platform == "darwin"


def launcher_path() -> Path:
    folder = "/Applications" if _MAC else pyshortcuts.get_folders().startmenu
    return Path(folder, f"{_NAME}.{pyshortcuts.scut_ext}")


def icon_path() -> Path:
    return data_folder() / f"launcher.{'png' if _LINUX else pyshortcuts.ico_ext[0]}"


def add_launcher() -> None:
    """On macOS and Windows a terminal opens beside the window: a program without one has nowhere to print there."""
    pyshortcuts.make_shortcut(
        "-P -m miles_bridge",  # It starts in the home folder, from which nothing must be imported.
        executable=_quoted(sys.executable),
        name=_NAME,
        description="Trade fours with a jazz partner",
        icon=str(icon_path()),
        terminal=not _LINUX,
        desktop=False,
        macos_app=True,
    )


def remove_launcher() -> bool:
    """Whether there was one."""
    path = launcher_path()
    found = path.exists()
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
    icon_path().unlink(missing_ok=True)
    return found


def _quoted(program: str) -> str:
    """pyshortcuts quotes the program only on Windows. A desktop entry escapes twice: as a word, and as a value."""
    if _LINUX:
        return '"' + re.sub(r'["`$\\]', r"\\\g<0>", program).replace("\\", "\\\\").replace("%", "%%") + '"'
    return shlex.quote(program) if _MAC else program
