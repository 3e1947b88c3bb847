"""What words such as "Medium Swing" or "Bossa" say about feel, style and tempo."""

from __future__ import annotations

import re
from collections.abc import Iterable

from miles_bridge.band.choice import FEEL_WORDS

_FILLERS = r"med(?:ium)?|up|tempo|slow(?:ly)?|fast|bright|moderate(?:ly)?|easy|jazz|nova|feel|8ths|16ths|eighths|in|at"
_FEEL = re.compile(rf"\b(?:{FEEL_WORDS})(?![a-z])")
_TEMPOS_BPM = {
    "ballad": 60,
    "medium slow": 100,
    "slow": 80,
    "medium up": 160,
    "up tempo": 240,
    "fast": 220,
    "samba": 200,
    "medium": 130,
}


def names_a_style(words: str) -> bool:
    return _FEEL.search(words.lower()) is not None


def is_only_style(words: str) -> bool:
    """True of "Medium Swing", and false of a title such as "Blue Bossa"."""
    return not re.search(r"\w", re.sub(rf"\b(?:{_FILLERS})\b", "", _FEEL.sub("", words.lower())))


def usual_tempo_bpm(words: Iterable[str]) -> float | None:
    """For a chart that gives its tempo only in words."""
    plain = (re.sub(r"[\s-]+", " ", text.lower()) for text in words)
    return next(
        (float(bpm) for text in plain for name, bpm in _TEMPOS_BPM.items() if re.search(rf"\b{name}\b", text)), None
    )
