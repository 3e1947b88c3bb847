"""The page on which an expert or a peer rates takes."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import Literal

from miles_bridge.analysis.marks import title_of
from miles_bridge.analysis.pages import render
from miles_bridge.analysis.picture import picture_html
from miles_bridge.errors import MilesError
from miles_bridge.study.blinding import Blinding
from miles_bridge.study.exports import export
from miles_bridge.study.folder import Study
from miles_bridge.study.questions import QUESTIONS, SCALE
from miles_bridge.study.records import FORMAT_VERSION
from miles_bridge.takes.file import read_take

Section = Literal["ratings", "pairs"]


@lru_cache(maxsize=1024)
def _shown(take: Path) -> dict[str, str]:
    """Raters hear every take over the page's own plain backing, so a recorded band tells them nothing."""
    music = read_take(take, band=False)
    return {"tune": title_of(music), "picture": picture_html(music, blind=True)}


def write_page(study: Study, rater: str, only: Section | None = None) -> Path:
    """Every take is rated, those of the closing sitting too: else a take met only in a pair would be the later one."""
    blinding, book = Blinding(study, rater), study.config.book is not None
    takes = {} if only == "pairs" else blinding.takes if book else dict(sorted(blinding.takes.items()))
    pairs = {} if only == "ratings" else {code: blinding.sides(pair) for code, pair in sorted(blinding.pairs.items())}
    if not takes and not pairs:
        raise MilesError(f"there are no {'pairs' if only == 'pairs' else 'rated takes'} for {rater} to hear yet")
    name = f"{rater}-{only}" if only else rater
    text = render(
        "rate.html",
        "miles_bridge.study",
        name=name,
        setup={"format_version": FORMAT_VERSION, "rater": rater, "page": blinding.page},
        instructions=study.config.instructions.strip(),
        book=book,
        statements=[question.for_reader if book else question.for_listener for question in QUESTIONS],
        scale=SCALE,
        takes=[
            {"code": code, "label": take.path.stem if book else f"Take {number}", **_shown(take.path)}
            for number, (code, take) in enumerate(takes.items(), 1)
        ],
        pairs=[
            {"code": code, "sides": [{"code": side, **_shown(take.path)} for side, take in sides.items()]}
            for code, sides in pairs.items()
        ],
    )
    path = study.root / "pages" / f"{name}.html"
    heard = {take.slot.participant for take in blinding.takes.values() if take.slot}
    export(study, path, text.encode(), {rater, *heard})
    return path
