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
    "paste": Shortcut("Ctrl+V", "Paste chords"),
    "save": Shortcut("Ctrl+S", "Save the chart"),
    "correct": Shortcut("C", "Correct a chord"),
    "whole-tune": Shortcut("0", "Whole tune"),
    "tempo": Shortcut("Z", "Type a tempo"),
    "tap": Shortcut("Q", "Tap the tempo"),
    "routine": Shortcut("U", "Routine"),
    "mixer": Shortcut("V", "Mixer", True),
    "show_roll": Shortcut("G", "Show the roll", True),
    "computer-keys": Shortcut("Ctrl+K", "Computer keys", True),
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
    "hint": Shortcut("H", "First steps"),
    "on_top": Shortcut("O", "Stay on top", True),
    "chart-up": Shortcut("PgUp", "Page back", True),
    "chart-down": Shortcut("PgDown", "Page on", True),
    "back": Shortcut("Esc", "Back to the music", True),
}


def sequences_of(name: str, taken: str = "") -> list[QKeySequence]:
    """A letter also works with Shift, and only so while it is `taken` for playing notes."""
    keys = SHORTCUTS[name].keys
    if len(keys) == 1 and keys.isalpha():
        return [QKeySequence(one) for one in (f"Shift+{keys}", *[keys] * (keys not in taken))]
    return [QKeySequence(keys)]


def tip_for(name: str, text: str = "") -> str:
    return f"{text or SHORTCUTS[name].text} ({keys_of(name)})"


def keys_of(name: str) -> str:
    """As this system writes them."""
    return QKeySequence(SHORTCUTS[name].keys).toString(QKeySequence.SequenceFormat.NativeText)
