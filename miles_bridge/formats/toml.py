"""TOML as people type it."""

from __future__ import annotations

import re
import tomllib
from typing import Any

from miles_bridge.errors import MilesError

_SLIPS = {
    "“”„‘’": 'put text between straight quotes ("), not curly ones',
    "\u00a0\u2007\u202f": "that line has a no-break space; type its spaces again",
    "\\": "write a path with / in place of \\",
}


def toml_table(text: str) -> dict[str, Any]:
    """The parser's own message gives only a place, where these slips look right."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else ""
        advice = next((f": {advice}" for signs, advice in _SLIPS.items() if set(signs) & set(line)), "")
        raise MilesError(f"{error}{advice}") from None
