"""Real parts around the installed command: a JACK server, a keyboard, a synth, a MIDI clock and a Link peer."""

import asyncio
import os
import subprocess
import threading
import time
from time import perf_counter

import rtmidi

from miles_bridge.drivers.wiring import JackWiring
from miles_bridge.music.midi_events import is_press, is_release, key_events
from tests.rig.isolation import inside
from tests.rig.running import Miles, until


def sleep_until(time_s):
    time.sleep(max(time_s - perf_counter(), 0))


def in_background(work):
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


def _opened(client, wanted):
    if wanted is None:
        client.open_virtual_port("port")
    else:
        name = until(lambda: next((name for name in client.get_ports() if wanted in name), None), wanted)
        client.open_port(client.get_ports().index(name), "port")
        if Studio.wiring is not None:
            Studio.wiring.settle()
    return client


class Keyboard:
    """Connected to `port`, or a port of its own if that is None."""

    def __init__(self, port="MILES In", name="Keyboard", api=rtmidi.API_UNIX_JACK):
        self.client = _opened(rtmidi.MidiOut(api, name), port)
        self.send = self.client.send_message

    def perform(self, timed):
        """Send (time, message) pairs from another thread."""

        def work():
            for time_s, message in sorted(timed, key=lambda entry: entry[0]):
                sleep_until(time_s)
                self.send(message)

        return in_background(work)

    def play(self, notes, start_s, bpm):
        return self.perform([(start_s + beat * 60 / bpm, message) for beat, message in key_events(notes)])

    def roll(self, start_s, beats, bpm, *first):
        """The messages of a DAW that plays for that many beats: `first`, then clocks."""
        clocks = [(start_s + index * 2.5 / bpm, (0xF8,)) for index in range(round(beats * 24))]
        return [(start_s, message) for message in first] + clocks


class Synth:
    """It polls. A callback would need Python's lock inside JACK's period, while RtMidi holds that lock and waits for
    the period to end whenever a test opens or closes a port. The server would then time out and lose messages.
    """

    def __init__(self, port="MILES Out", name="Synth", api=rtmidi.API_UNIX_JACK, stamp=perf_counter, prompt=False):
        """`prompt` uses a callback all the same, for exact times of arrival while no port comes or goes."""
        self._log, self._stamp, self._prompt, self._lock = [], stamp, prompt, threading.Lock()
        self.client = _opened(rtmidi.MidiIn(api, name, 16_384), port)
        if prompt:
            self.client.set_callback(lambda event, _: self._log.append((stamp(), tuple(event[0]))))
        else:
            in_background(self._listen)

    def _listen(self):
        while not self.client.is_deleted:
            self._collect()
            time.sleep(0.001)

    def _collect(self):
        with self._lock:
            while not self.client.is_deleted and (event := self.client.get_message()):
                self._log.append((self._stamp(), tuple(event[0])))

    @property
    def log(self):
        if not self._prompt:
            self._collect()
        return self._log

    def unplug(self):
        with self._lock:
            self.client.delete()

    def presses(self):
        return [(stamp, message[1]) for stamp, message in self.log[:] if is_press(message)]

    def sounding(self):
        down = set()
        for _, message in self.log[:]:
            if is_press(message):
                down.add((message[0] & 15, message[1]))
            elif is_release(message):
                down.discard((message[0] & 15, message[1]))
        return down

    def hears(self, count=1):
        until(lambda: len(self.presses()) >= count, f"{count} notes")

    def falls_silent(self):
        until(lambda: not self.sounding(), "a note-off for every note")


def link_peer(bpm=120.0, quantum=4, age_s=2.0):
    """A session that has been there a while, as a DAW's has: Link lets the older of two keep its tempo."""
    import aalink

    assert inside(), "Link must not reach a real network"

    async def construct():
        return aalink.Link(bpm)

    link = asyncio.new_event_loop().run_until_complete(construct())
    link.quantum, link.start_stop_sync_enabled, link.enabled = quantum, True, True
    return aged(link, age_s)


def aged(link, seconds):
    """The session, once its own clock has run that much further."""
    born = link.time
    until(lambda: (link.time - born).total_seconds() >= seconds)
    return link


def start_transport(link):
    """Press play as a DAW does, and return when its bar 1 falls."""
    link.playing = True
    link.request_beat_at_start_playing_time(0)
    return perf_counter() - link.beat * 60 / link.tempo


class Studio:
    wiring = None

    def __init__(self, folder, frames=256):
        assert inside()
        os.environ.update(JACK_DEFAULT_SERVER="miles", JACK_NO_START_SERVER="1", JACK_NO_AUDIO_RESERVATION="1")
        self.folder, self.frames, self._running = folder, frames, []

    def __enter__(self):
        self.start_jack()
        self._open_first_client()
        return self

    def __exit__(self, *_):
        for miles in self._running:
            miles.kill()
        self.jack.kill()

    def restart_jack_in_real_time(self):
        """As in a studio. The usual server needs no privilege to lose no message, as it waits for every client, but it
        waits half a minute for a killed one.
        """
        Studio.wiring.close()
        self.jack.terminate()
        self.jack.wait()
        self.start_jack(real_time=True)
        self._open_first_client()

    def _open_first_client(self):
        """Before any other program's. A process does not learn of a client that closes while its own first one opens,
        and its next client to get that one's number never runs, which halts a synchronous server for good.
        """
        Studio.wiring = JackWiring(rtmidi._rtmidi.__file__)

    def start_jack(self, real_time=False):
        command = [
            "jackd",
            "-n",
            "miles",
            *(["--realtime"] if real_time else ["--no-realtime", "--sync"]),
            "-d",
            "dummy",
            "--monitor",
            "-r",
            "48000",
            "-p",
            str(self.frames),
        ]
        self.jack_log = self.folder / "jack.log"
        with self.jack_log.open("w") as log:
            self.jack = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
        while subprocess.run(["jack_wait", "-c"], capture_output=True, text=True).stdout.strip() != "running":
            assert self.jack.poll() is None, "JACK did not start"

    def command(self, *words, **env):
        self._running.append(Miles(*words, folder=self.folder / "takes", **env))
        return self._running[-1]

    def miles(self, *words, window=False, **env):
        """`miles play`, once it is ready."""
        options = ["--midi-api", "jack", "--takes", self.folder / "takes"]
        return self.command(*options, *words, *([] if window else ["--no-window"]), **env).says("ready")

    def connect(self, source, destination):
        subprocess.run(["jack_connect", source, destination], check=True)

    def sound_is_on(self):
        return "   MILES Sound" in self.connections()

    def connections(self):
        return subprocess.run(["jack_lsp", "-c"], capture_output=True, text=True).stdout
