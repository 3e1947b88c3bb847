"""The window's own state."""

from dataclasses import dataclass

from miles_bridge.protocol.settings.declare import Page, setting
from miles_bridge.protocol.settings.kinds import Several, Switch, Text


@dataclass(frozen=True, kw_only=True)
class WindowPage(Page):
    title = "Window"
    free_in_a_study = True

    on_top: bool = setting(False, Switch(), "Stay on top")
    # Not stored, as a MILES that started disarmed would seem broken.
    armed: bool = setting(True, Switch(), "Armed", knob="armed", on_page=False, stored=False)
    hint_seen: bool = setting(False, Switch())
    recent_files: tuple[str, ...] = setting((), Several(Text()))
