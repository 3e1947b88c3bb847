"""MusicXML as SVG for a page."""

from __future__ import annotations

import re
from base64 import b64encode
from functools import cache, partial

import verovio
from markupsafe import Markup

_OPTIONS = {
    "pageWidth": 2700,
    "pageHeight": 60000,
    "adjustPageHeight": True,
    "breaks": "encoded",
    "header": "none",
    "footer": "none",
    "minLastJustification": 0,
    "mnumInterval": 9999,
    "spacingSystem": 2,
    "svgViewBox": True,
    "smuflTextFont": "none",
    "svgFormatRaw": True,
    "svgRemoveXlink": True,
    "xmlIdChecksum": True,
    **{f"pageMargin{side}": 25 for side in ("Top", "Bottom", "Left", "Right")},
}
_HIDDEN_DEGREE = re.compile('<degree print-object="no">.*?</degree>', re.DOTALL)
"""Verovio would print it after the kind's text, which names it already."""
_MUSIC_FONT = re.compile('<tspan font-family="Leipzig" font-size="\\d+px">')
_SIGNS = str.maketrans("\uea64\uea65\uea66\ueca5", "♭♮♯♩")
"""Ordinary characters for the music font's, since that font would be 50 kB in every picture."""


def toolkit_with(options: dict[str, object]) -> verovio.toolkit:
    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit()
    toolkit.setOptions(options)
    return toolkit


_toolkit = cache(partial(toolkit_with, _OPTIONS))


def engraved(musicxml: bytes) -> Markup:
    """An image, not inline SVG: whatever text the score holds, it can do nothing to the page."""
    toolkit = _toolkit()
    if not toolkit.loadData(_HIDDEN_DEGREE.sub("", musicxml.decode())):
        raise ValueError("verovio cannot read the MusicXML")
    svg = _MUSIC_FONT.sub('<tspan font-size="405px">', toolkit.renderToSVG(1)).translate(_SIGNS)
    source = b64encode(svg.encode()).decode()
    return Markup('<img class="notation" alt="Notation" src="data:image/svg+xml;base64,{}">').format(source)
