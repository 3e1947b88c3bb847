"""Quitting while a take is in no file yet."""

from __future__ import annotations

import time
from collections.abc import Callable

from miles_bridge.app.screen import Screen
from miles_bridge.app.worker import Mailbox
from miles_bridge.protocol.window import Form, FormReply
from miles_bridge.takes.library import TakeLibrary

_PAUSE_S = 0.2


def ask_before_quitting(
    archive: TakeLibrary, screen: Screen, mailbox: Mailbox, interrupted: Callable[[], bool]
) -> None:
    """Keep a window open until every take is saved, or the user quits anyway."""
    text = f"Free some space. MILES then saves it and quits by itself.\n\nIf you quit now, {archive.unsaved()}."
    form = Form("unsaved", "A take is not saved", text, accept_label="Try again", decline_label="Quit without saving")
    screen.ask(form)
    screen.say("A take is not saved, so MILES waits. Free some space, or press Ctrl-C to quit without it.")
    while archive.unsaved() and not (screen.headless or interrupted()):
        for reply in screen.commands(None):
            if isinstance(reply, FormReply) and reply.name == form.name:
                if not reply.accepted:
                    return
                screen.ask(form)
        time.sleep(_PAUSE_S)
        archive.retry()
        mailbox.deliver()
