"""What the menus along the top offer besides their own setting's values."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QMenu

from miles_bridge.protocol.settings import DECLARED, kinds
from miles_bridge.protocol.window import Configure, Partners
from miles_bridge.ui.routine_words import KEY_STEPS
from miles_bridge.ui.widgets.fields import SessionLink
from miles_bridge.ui.widgets.parts import add_choices, literal

_SHRINKING_TRADES = (8, 4, 2)
_RANDOM = "random"
_LONGEST_SUMMARY = 72


def add_key_steps(menu: QMenu, session: SessionLink) -> None:
    def pick(step: object) -> None:
        session.send(Configure({"key_step": 0 if step == _RANDOM else step, "random_key": step == _RANDOM}))

    settings = session.settings
    steps: dict[object, str] = {0: "The same key", **dict(KEY_STEPS.items()), _RANDOM: "A random key"}
    menu.addSeparator()
    add_choices(menu.addMenu("Each chorus"), steps, _RANDOM if settings.random_key else settings.key_step, pick)


def add_routines(menu: QMenu, session: SessionLink, open_routine: Callable[[], None]) -> None:
    first, *later = _SHRINKING_TRADES
    menu.addSeparator()
    shrinking = menu.addAction(f"Shrinking: {', '.join(map(str, _SHRINKING_TRADES))}")
    shrinking.triggered.connect(lambda: session.send(Configure({"trade_bars": first, "later_trades": tuple(later)})))
    menu.addAction("Practice routine…").triggered.connect(open_routine)


def add_partners(menu: QMenu, session: SessionLink, partners: Partners) -> None:
    """Each with a few words, and then the voices."""

    def listed(thesis: bool) -> dict[str, str]:
        names = [name for name in {**partners.summaries, chosen: ""} if (name in partners.thesis) == thesis]
        return {name: f"{name}\t{_short(partners.summaries.get(name, ''))}" for name in names}

    def pick(name: object) -> None:
        session.change("partner", name)

    chosen, voices = session.settings.partner, DECLARED["voice"].kind
    add_choices(menu, listed(thesis=False), chosen, pick)
    if partners.thesis:
        heading = f"From the thesis: {chosen}" if chosen in partners.thesis else "From the thesis"
        add_choices(menu.addMenu(literal(heading)), listed(thesis=True), chosen, pick)
    menu.addSeparator()
    if isinstance(voices, kinds.Choice):
        voice = session.settings.voice
        heading = f"Voice: {voices.captions[voice]}"
        add_choices(menu.addMenu(heading), voices.captions, voice, lambda name: session.change("voice", name))


def _short(summary: str) -> str:
    return summary if len(summary) <= _LONGEST_SUMMARY else summary[:_LONGEST_SUMMARY].rpartition(" ")[0] + "…"
