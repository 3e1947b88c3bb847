"""Finding a tune by its title as someone types it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence


def folded_title(title: str) -> str:
    """Without case, accents, punctuation or an article at either end: iReal Pro files "Man I Love, The"."""
    text = unicodedata.normalize("NFKD", title[:200]).casefold().replace("&", "and").strip()
    return "".join(filter(str.isalnum, re.sub(r"^(?:the|an?) |, (?:the|an?)$", "", text))) or text


def best_title(wanted: str, titles: Sequence[str], *, partly: bool = True) -> int | None:
    """The index of the title that is `wanted`, or else of the only one that contains it."""
    if wanted in titles:
        return titles.index(wanted)
    sought, folded = folded_title(wanted), [folded_title(title) for title in titles]
    if sought in folded:
        return folded.index(sought)
    holders = [index for index, title in enumerate(folded) if partly and sought and sought in title]
    return holders[0] if len(holders) == 1 else None


def nearest(wanted: str, titles: Sequence[str]) -> str:
    """A clause that suggests the closest titles, or nothing."""
    from difflib import get_close_matches

    sought, folded = folded_title(wanted), {folded_title(title): title for title in titles}
    close = [title for title in folded if sought in title][:5] or get_close_matches(sought, folded, cutoff=0.7)
    return f"; did you mean {' or '.join(repr(folded[title]) for title in close)}?" if close else ""
