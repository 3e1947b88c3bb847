"""What words such as "Medium Swing" or "Bossa" say about feel, style and tempo."""

from __future__ import annotations

import re
from collections.abc import Iterable

from miles_bridge.band.styles import STYLES, style_for, style_named, styles_named_in
from miles_bridge.music.swing import Feel

_EVEN = (
    r"straight|no[nt]?[ -]sw[iu]ng|even(?= ?(?:8|16|eighth|sixteenth|$))"
    r"|funk|rock|pop|fusion|soul|reggae|disco|boogaloo|country|folk"
)
_STYLE_WORDS = "|".join(style_named(name).words for name in STYLES)
_FILLERS = r"med(?:ium)?|up|tempo|slow(?:ly)?|fast|bright|moderate(?:ly)?|easy|jazz|nova|feel|8ths|16ths|eighths|in|at"
_FEEL = re.compile(rf"\b(?:(?P<even>{_EVEN})|{_STYLE_WORDS})(?![a-z])")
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


def feel_and_style(words: Iterable[str], meter: tuple[int, int]) -> tuple[Feel, str]:
    """By the first of `words` that names a style; swing if none does."""
    text = next((text.lower() for text in words if names_a_style(text)), "")
    even = any(match["even"] for match in _FEEL.finditer(text))
    even |= any(style_named(name).feel == "straight" for name in styles_named_in(text))
    return "straight" if even and "shuffle" not in text else "swing", style_for(text, meter)


def usual_tempo_bpm(words: Iterable[str]) -> float | None:
    """For a chart that gives its tempo only in words."""
    plain = (re.sub(r"[\s-]+", " ", text.lower()) for text in words)
    return next(
        (float(bpm) for text in plain for name, bpm in _TEMPOS_BPM.items() if re.search(rf"\b{name}\b", text)), None
    )
