"""The schedulers that benchmarks/timing.py compares, each playing the same notes to a virtual JACK port.

    python -m benchmarks.contenders miles ARGUMENTS...
    python -m benchmarks.contenders floor|sync|isobar TURNS [loaded]

Each appends every message, with the time at which it goes to RtMidi, to the file named by SEND_LOG. MILES's child
processes import this module too, which is how its timing process is measured without any hook in the product.
"""

import os
import struct
import sys
import threading
import time
from time import perf_counter

import rtmidi

from miles_bridge.music.exchange import Answer
from miles_bridge.music.notes import Note

TEMPO_BPM = 227.0
"""No whole number of milliseconds a sixteenth, so that no polling loop falls into step with the notes."""
TURN = tuple(Note(step / 4, 0.125, 60 + step % 12, 80) for step in range(64))
"""Four bars of sixteenths."""
SENT = struct.Struct("d3s")


def onsets(turns):
    return [32 * turn + 16 + note.onset_beats for turn in range(turns) for note in TURN]


class LoggedOut(rtmidi.MidiOut):
    log = os.open(os.environ.get("SEND_LOG", os.devnull), os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    def send_message(self, message):
        sent_s = perf_counter()
        super().send_message(message)
        os.write(self.log, SENT.pack(sent_s, bytes(message)))


rtmidi.MidiOut = LoggedOut


class Sixteenths:
    def __init__(self, stage):
        pass

    def answer(self, request):
        return Answer(TURN)


class ThinkingSixteenths:
    """Lets sideman do all its work, and then plays the same line as the others, over sideman's left hand."""

    def __init__(self, stage):
        from miles_bridge.partners.sideman import Sideman

        self._sideman = Sideman(stage)
        self.learn = self._sideman.learn

    def answer(self, request):
        return Answer(TURN, left_hand=self._sideman.answer(request).left_hand)


def _port():
    import mido

    return mido.Backend("mido.backends.rtmidi/UNIX_JACK").open_output("MILES Out", virtual=True)


def _bar_one_s():
    print("ready", flush=True)
    return float(input())


def floor(turns, started):
    from miles_bridge.app.processes.pacing import wait_until

    port = LoggedOut(rtmidi.API_UNIX_JACK, "floor")
    port.open_virtual_port("MILES Out")
    bar_one_s = started(_bar_one_s())
    for beat in onsets(turns):
        for offset, status in ((0, 0x90), (0.125, 0x80)):
            wait_until(bar_one_s + (beat + offset) * 60 / TEMPO_BPM)
            port.send_message((status, 60, 80))


def sync(turns, started):
    import asyncio

    import aalink
    import mido

    async def play():
        link, port = aalink.Link(TEMPO_BPM), _port()
        link.quantum, link.start_stop_sync_enabled, link.enabled = 4, True, True
        started(_bar_one_s())
        while not link.playing:
            await asyncio.sleep(0.01)
        link.request_beat_at_start_playing_time(0)
        await asyncio.sleep((1 - link.beat) * 60 / TEMPO_BPM)
        for beat in onsets(turns):
            for offset, kind in ((0, "note_on"), (0.125, "note_off")):
                if link.beat < beat + offset:
                    await link.sync(beat + offset)
                port.send(mido.Message(kind, note=60, velocity=80))

    asyncio.run(play())


def isobar(turns, started):
    import isobar as iso

    os.environ["MIDO_BACKEND"] = "mido.backends.rtmidi/UNIX_JACK"
    import mido

    mido.set_backend()
    timeline = iso.Timeline(TEMPO_BPM, iso.MidiOutputDevice("MILES Out", virtual=True))
    pitches = ([None] * len(TURN) + [note.pitch for note in TURN]) * turns
    timeline.schedule({"note": iso.PSequence(pitches, 1), "duration": 0.25, "gate": 0.5})
    time.sleep(max(started(_bar_one_s()) - perf_counter(), 0))
    timeline.run(stop_when_done=True)


def with_load(scheduler, turns):
    """MILES's own window and partner, at their usual pace, in the scheduler's process."""
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from miles_bridge.music.exchange import Request, Stage
    from miles_bridge.music.phrase import Phrase
    from miles_bridge.partners.sideman import Sideman
    from miles_bridge.ui.theme import apply_theme
    from miles_bridge.ui.views.stage import FRAME_MS
    from tests.ui.script import BLUES, Session

    app = QApplication(["contender"])
    apply_theme(app)
    session, partner, bar_one = Session(), Sideman(Stage(BLUES, None)), []
    session.window.stage.frames.timeout.disconnect()
    session.window.show()
    session.begin(tempo_bpm=TEMPO_BPM)

    def think():
        call = Phrase(TURN[::2], BLUES.changes(0, 4), TEMPO_BPM)
        for turn in range(turns):
            for beat in (14.5, 16.25):
                time.sleep(max(bar_one[0] + (32 * turn + beat) * 60 / TEMPO_BPM - perf_counter(), 0))
                partner.answer(Request(call, BLUES.changes(4, 4), turn, TEMPO_BPM))

    def started(bar_one_s):
        bar_one.append(bar_one_s)
        threading.Thread(target=think, daemon=True).start()
        return bar_one_s

    timer = QTimer(interval=FRAME_MS)
    timer.timeout.connect(lambda: bar_one and session.play_to((perf_counter() - bar_one[0]) * TEMPO_BPM / 60))
    timer.start()
    threading.Thread(target=scheduler, args=(turns, started), daemon=True).start()
    app.exec()


if __name__ == "__main__":
    name, *words = sys.argv[1:]
    if name == "miles":
        from miles_bridge.cli.main import main

        sys.exit(main(words))
    scheduler = {"floor": floor, "sync": sync, "isobar": isobar}[name]
    if "loaded" in words:
        with_load(scheduler, int(words[0]))
    else:
        scheduler(int(words[0]), lambda bar_one_s: bar_one_s)
        input()
