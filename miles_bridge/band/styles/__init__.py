"""One file a style. A file here that defines `STYLE` is all that a new style needs."""

from __future__ import annotations

import pkgutil
import re
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from miles_bridge.band.style import Style
    from miles_bridge.music.swing import Feel

STYLES = tuple(sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__)))
USUAL_STYLE = "swing"


def style_named(name: str) -> Style:
    """A name that is not known, as from a take made with a style since removed, gets the usual style."""
    module = (name if name in STYLES else USUAL_STYLE).replace("-", "_")
    style: Style = import_module(f"{__name__}.{module}").STYLE
    return style


def styles_named_in(text: str) -> list[str]:
    """The styles whose words stand in `text`, which is in lower case. Straight ones come first."""
    named = [name for name in STYLES if re.search(rf"\b(?:{style_named(name).words})(?![a-z])", text)]
    return sorted(named, key=lambda name: style_named(name).feel != "straight")


def style_for(text: str, meter: tuple[int, int]) -> str:
    """The style that is made for this meter, or else the one that `text` names, or else the usual one."""
    named = (name for name in styles_named_in(text) if name not in (USUAL_STYLE, "waltz"))
    return "waltz" if meter == (3, 4) else next(named, USUAL_STYLE)


def feel_of(chosen: str | None, written: str, written_feel: Feel) -> Feel:
    """The feel of a chart in the `written` style when the band is told to play it in the `chosen` one."""
    return written_feel if chosen is None or chosen == written else style_named(chosen).feel or written_feel
