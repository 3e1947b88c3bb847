"""The one error that users see, and the wording that messages share."""

import os
import re
import shlex
import sys

_PLAIN_WORD = re.compile(r"[\w./:=+-]+")


class MilesError(Exception):
    """A fault that the user can mend. The message names the cause and is shown without a traceback."""


def reason_for(error: MilesError | OSError) -> str:
    """The error as a user should read it: the system's own names its file, and not its number."""
    return f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)


def remedy(on_linux: str) -> str:
    """Advice for a library that will not load. Only on Linux does MILES need any that its packages do not bring."""
    return on_linux if sys.platform == "linux" else "Install MILES again."


def command_line(*words: object, windows: bool = os.name == "nt") -> str:
    """A command to suggest, in which each word stays one word when it is pasted into this system's shell."""
    return " ".join(map(_windows_word if windows else shlex.quote, map(str, words)))


def _windows_word(word: str) -> str:
    """Double quotes are the only ones that both cmd and PowerShell read. A backslash before one must be doubled."""
    if _PLAIN_WORD.fullmatch(word.replace("\\", "/")):
        return word
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'
