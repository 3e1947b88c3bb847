"""Finding a tune by its title as someone types it."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from miles_bridge.errors import MilesError


class PlaylistError(MilesError):
    """The source holds several songs, and none was picked."""


def folded_title(title: str) -> str:
    """Without case, accents, punctuation or an article at either end: iReal Pro files "Man I Love, The"."""
    text = unicodedata.normalize("NFKD", title[:200]).casefold().replace("&", "and").strip()
    return "".join(filter(_spells, re.sub(r"^(?:the|an?) |, (?:the|an?)$", "", text))) or text


def _spells(character: str) -> bool:
    """From Devanagari on, a mark is a vowel or tells two letters apart. Earlier ones are accents, often not typed."""
    return character.isalnum() or (unicodedata.category(character)[0] == "M" and "\u0900" <= character < "\ufe00")


def best_title(wanted: str, titles: Sequence[str], *, partly: bool = True) -> int | None:
    """The index of the title that is `wanted`, or else of the only one that contains it."""
    if wanted in titles:
        return titles.index(wanted)
    sought, folded = folded_title(wanted), [folded_title(title) for title in titles]
    if sought in folded:
        return folded.index(sought)
    holders = [index for index, title in enumerate(folded) if partly and sought and sought in title]
    return holders[0] if len(holders) == 1 else None


def numbered(titles: Sequence[str]) -> list[str]:
    """The titles, with a number after each that has come before."""
    seen: Counter[str] = Counter()
    unique = []
    for title in titles:
        seen[title] += 1
        unique.append(title if seen[title] == 1 else f"{title} ({seen[title]})")
    return unique


def picked_title(wanted: str | None, titles: Sequence[str]) -> int:
    """The index of the song that is wanted from a playlist."""
    if wanted is None:
        if len(titles) > 1:
            raise PlaylistError(
                f"it is a playlist of {len(titles)} songs; pick one with --song ('miles sheet --list' names them)"
            )
        return 0
    index = best_title(wanted, titles)
    if index is None:
        raise MilesError(f"no one song is called {wanted!r}{nearest(wanted, titles)}")
    return index


def nearest(wanted: str, titles: Sequence[str]) -> str:
    """A clause that suggests the closest titles, or nothing."""
    from difflib import get_close_matches

    sought, folded = folded_title(wanted), {folded_title(title): title for title in titles}
    close = [title for title in folded if sought in title][:5] or get_close_matches(sought, folded, cutoff=0.7)
    return f"; did you mean {' or '.join(repr(folded[title]) for title in close)}?" if close else ""
