"""The report in the terminal."""

from __future__ import annotations

import textwrap

from miles_bridge.analysis.tables import printable
from miles_bridge.study.layout import METHOD, Table, extent, heading, tables_of
from miles_bridge.study.summary import Summary


def _lines(table: Table) -> list[str]:
    rows = [[*table.names, *table.columns]]
    rows += [
        [*map(printable, names), *(f"{c.text} {c.interval}".strip() for c in cells)] for names, cells in table.rows
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    aligned = ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]
    return [
        "",
        f"{table.title}{'' if table.title.endswith('?') else '.'} {table.note}" if table.note else table.title,
        *aligned,
    ]


def report_text(summaries: list[Summary]) -> str:
    lines = textwrap.wrap(METHOD, 110)
    for summary in summaries:
        title = printable(heading(summary))
        lines += ["", title, "=" * len(title), extent(summary)]
        lines += [line for table in tables_of(summary) for line in _lines(table)]
        if said := len(summary.comments) + len(summary.thoughts):
            lines += ["", f"Comments and closing thoughts: {said}. --html, --csv and --json show them."]
    return "\n".join(lines)
