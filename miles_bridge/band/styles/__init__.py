"""One file a style. A file here that defines `STYLE` is all that a new style needs."""

from __future__ import annotations

import pkgutil
from importlib import import_module

from miles_bridge.band.style import Style
from miles_bridge.music.swing import Feel

_BY_NAME: dict[str, Style] = {
    module.name.replace("_", "-"): import_module(f"{__name__}.{module.name}").STYLE
    for module in pkgutil.iter_modules(__path__)
}
"""All are loaded at once, so that a change of style never makes the timing process wait for an import."""
STYLES = tuple(sorted(_BY_NAME))
USUAL_STYLE = "swing"


def style_named(name: str) -> Style:
    """A name that is not known, as from a take made with a style since removed, gets the usual style."""
    return _BY_NAME.get(name, _BY_NAME[USUAL_STYLE])


def feel_of(chosen: str | None, written: str, written_feel: Feel) -> Feel:
    """The feel of a chart in the `written` style when the band is told to play it in the `chosen` one."""
    return written_feel if chosen is None or chosen == written else style_named(chosen).feel or written_feel
