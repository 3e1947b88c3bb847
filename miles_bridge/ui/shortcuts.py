"""The keyboard shortcuts. Most are single keys, for a hand that has just left the piano."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtGui import QKeySequence


class Shortcut(NamedTuple):
    keys: str
    text: str
    blind: bool = False
    """Whether it works during a blind study."""


SHORTCUTS = {
    "start-stop": Shortcut("Space", "Start or stop", True),
    "last-chorus": Shortcut("L", "Last chorus", True),
    "bar-one": Shortcut("1", "Bar 1", True),
    "nudge-back": Shortcut("[", "Back a bar", True),
    "nudge-forward": Shortcut("]", "On a bar", True),
    "armed": Shortcut("A", "Armed", True),
    "panic": Shortcut("X", "Panic", True),
    "tune": Shortcut("T", "Find a tune"),
    "open": Shortcut("Ctrl+O", "Open a file"),
    "key": Shortcut("K", "Key"),
    "partner": Shortcut("P", "Partner"),
    "next-partner": Shortcut("N", "Next partner"),
    "trade_bars": Shortcut("B", "Trade length"),
    "first": Shortcut("W", "Who starts"),
    "feel": Shortcut("F", "Feel"),
    "takes": Shortcut("R", "Takes"),
    "lick": Shortcut("S", "Steal a lick"),
    "licks": Shortcut("I", "Kept licks"),
    "more": Shortcut("M", "More controls", True),
    "demo": Shortcut("D", "Demo"),
    "hint": Shortcut("H", "Routing hint"),
    "on_top": Shortcut("O", "Stay on top", True),
    "chart-up": Shortcut("PgUp", "Chart up", True),
    "chart-down": Shortcut("PgDown", "Chart down", True),
    "back": Shortcut("Esc", "Back to the music", True),
}


def keys_of(name: str) -> str:
    """As this system writes them."""
    return QKeySequence(SHORTCUTS[name].keys).toString(QKeySequence.SequenceFormat.NativeText)
