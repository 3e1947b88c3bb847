"""Self-contained HTML pages. Each extends `base.html`, which holds the style and the player, and loads nothing."""

from __future__ import annotations

from functools import cache

import jinja2

from miles_bridge.errors import command_line

UNDEFINED = "–"


def figure(value: float | None, digits: int = 2) -> str:
    """A number for a table, or a dash where it is undefined. A count has no decimals."""
    return UNDEFINED if value is None else str(value) if isinstance(value, int) else f"{value:z.{digits}f}"


@cache
def _environment(package: str) -> jinja2.Environment:
    """The templates in a package's `templates` folder, and the shared ones. Every value is escaped."""
    loaders = [jinja2.PackageLoader(name) for name in dict.fromkeys((package, "miles_bridge.analysis"))]
    pages = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["figure"] = figure
    pages.filters["quoted"] = command_line
    return pages


def render(template: str, package: str = "miles_bridge.analysis", /, **values: object) -> str:
    return _environment(package).get_template(template).render(values)
