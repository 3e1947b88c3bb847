"""CPU time of the work behind the panels for licks and takes. Run `python -m benchmarks.practice [TAKES]`."""

import os
import pickle
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QApplication

from miles_bridge.app.another_answer import another_answer
from miles_bridge.app.practice_jobs import engrave
from miles_bridge.licks.rounds import rounds_of
from miles_bridge.music.lick import leading_to, lick_of
from miles_bridge.protocol.practice import PlayLick
from miles_bridge.protocol.settings import Settings
from miles_bridge.takes.file import take_bytes
from miles_bridge.takes.listing import listing
from miles_bridge.ui.theme import apply_theme
from tests.ui.script import Session


def timed(what, work, times=1):
    started = time.process_time()
    for _ in range(times):
        result = work()
    print(f"| {what} | {(time.process_time() - started) / times * 1000:.1f} |")
    return result


def licks(session, take):
    turn = take.turns[-3]
    lick = lick_of(take, turn)
    timed("First notation, with its imports", lambda: engrave(lick))
    engraved = timed("Later notation", lambda: engrave(lick), 5)
    timed("Another answer", lambda: another_answer(leading_to(take, turn), 1, Settings()), 3)
    rounds = timed("Laying out a loop in twelve keys", lambda: rounds_of(PlayLick(lick, "loop", 1, 5)))
    data = pickle.dumps(rounds)
    timed("Unpacking it in the timing process", lambda: pickle.loads(data))
    timed("Picking a turn", lambda: session.window.practice.pick(turn.start_beats))
    session.tell(engraved)
    timed("Drawing the staff", session.window.practice.lick.staff.grab, 50)


def takes(session, take, folder, count):
    for number in range(count):
        data = take_bytes(replace(take, seed=number)) if number < 5 else (folder / f"{number % 5:05}.mid").read_bytes()
        (folder / f"{number:05}.mid").write_bytes(data)
    timed(f"Listing {count} takes for the first time", lambda: listing(folder))
    found, _, _ = timed("Listing them again", lambda: listing(folder))
    session.tell(found)
    timed("Opening the list", lambda: (session.press("R"), session.window.grab()))
    timed("A letter in the search", lambda: (session.window.takes.listing.search.setText("z"), session.window.grab()))


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    apply_theme(app := QApplication([]))
    with tempfile.TemporaryDirectory() as home:
        os.environ["MILES_HOME"] = home
        session = Session(partner=None, choruses=8)
        session.window.show()
        session.window.activateWindow()
        app.processEvents()
        session.begin()
        session.play_to(400)
        print("| With a take of 96 bars | CPU ms |\n|---|---|")
        licks(session, session.bench.takes[-1])
        takes(session, session.bench.takes[-1], Path(home), int(sys.argv[1]) if sys.argv[1:] else 1000)


if __name__ == "__main__":
    main()
