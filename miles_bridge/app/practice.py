"""Carrying out what the panels for licks and takes ask for."""

from __future__ import annotations

from collections.abc import Callable

from miles_bridge.app.loop import Loop
from miles_bridge.app.take_keeper import TakeKeeper
from miles_bridge.app.user_interface import UserInterface
from miles_bridge.protocol.practice import PracticeCommand
from miles_bridge.protocol.timing import Order


class Practice:
    def __init__(self, loop: Loop, ui: UserInterface, order: Callable[[Order], None], takes: TakeKeeper) -> None:
        self._ui = ui

    def obey(self, command: PracticeCommand) -> None:
        pass

    def close(self) -> None:
        pass
