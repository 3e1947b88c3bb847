"""The live engine on a manual clock, with a recording output and a scripted Link session."""

import heapq
import math
import random
from dataclasses import replace
from itertools import count

from miles_bridge.app.dispatcher import Dispatcher
from miles_bridge.app.partner_runner import PartnerRunner, Question
from miles_bridge.engine.bridge import Bridge
from miles_bridge.engine.playable import playable
from miles_bridge.engine.sync.link import LinkState
from miles_bridge.engine.sync.midi_clock import ClockFollower
from miles_bridge.engine.sync.timeline import Timeline
from miles_bridge.music.exchange import Answer
from miles_bridge.music.midi_events import is_press, is_release, key_events
from miles_bridge.music.notes import Note
from miles_bridge.protocol.events import Ended, Notice, Status
from miles_bridge.protocol.partner import Reply
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.timing import Configuration
from miles_bridge.protocol.window import Act, Configure
from tests.support import chart_of

CLOCK, START, CONTINUE, STOP = (0xF8,), (0xFA,), (0xFB,), (0xFC,)


def position(sixteenths):
    return (0xF2, sixteenths & 127, sixteenths >> 7)


def quarters(request):
    """A note on each beat, whose pitch tells how many notes were heard."""
    beats = range(math.ceil(request.changes.length_beats))
    return Answer(tuple(Note(beat, 0.9, 60 + len(request.call.notes) % 40, 50 + beat % 70) for beat in beats))


class ScriptedLink:
    """Link's rules: a shared tempo and phase, and local beat numbers."""

    def __init__(self, bench):
        self.bench = bench
        self.session = Timeline(120.0, 0.0, 0.0)
        self.local_beats, self.quantum = 0.0, 1.0
        self.enabled = self.playing = False
        self.peers, self.started_s = 0, 0.0

    def opened(self, bpm):
        if not self.peers:
            self.set_tempo(bpm)
        return self

    def read(self):
        return LinkState(self.session.shifted(self.local_beats), self.peers * self.enabled, self.playing)

    def is_playing(self):
        return self.playing

    def attend(self, now_s, settings, idle):
        self.enabled = settings.joins_link

    def set_quantum(self, beats):
        self.quantum = beats

    def set_tempo(self, bpm):
        self.session = Timeline(bpm, self.session.beat_at(self.bench.now), self.bench.now)

    def set_own_tempo(self, bpm):
        if not (self.peers and self.enabled):
            self.set_tempo(bpm)

    def set_playing(self, playing):
        self.playing, self.started_s = playing, self.bench.now

    def request_beat(self, beat):
        assert not (self.peers and self.enabled)
        self.session, self.local_beats = Timeline(self.session.tempo_bpm, beat, self.bench.now), 0.0

    def align_to_start(self):
        self.local_beats = -math.ceil(self.session.beat_at(self.started_s) / self.quantum) * self.quantum


class Bench:
    """`partner` is a function of the request, or None for the real one that the settings name."""

    def __init__(self, chart=None, partner=quarters, peers=0, band=False, **settings):
        self.now, self.chart, self.partner = 0.0, chart or chart_of(), partner
        self.settings = Settings().changed({"sync": "internal", "seed": 1, **settings})
        self.link = ScriptedLink(self)
        self.link.peers = peers
        self.sent, self.takes, self.requests, self.reports = [], [], [], []
        self.notices, self.status = {}, None
        self.thinking_s = lambda ask: 0.0
        self.band_s = 0.0
        self.echo_s, self.echoes = None, 1
        self._due, self._order, self._replies = [], count(), []
        self._runner = PartnerRunner(self._replies.append)
        self._dispatcher = Dispatcher(lambda reply: self.at(self.now + self.band_s, reply), self._ask)
        configuration = Configuration(self.settings, self.chart)
        self.bridge = Bridge(configuration, self._send, self.link.opened, random.Random(0), band)
        self.run(0.001)

    def _send(self, outlet, message):
        self.sent.append((self.now, outlet, message))
        for _ in range(self.echoes * (self.echo_s is not None)):
            self.at(self.now + self.echo_s, message)

    def at(self, time_s, what):
        """Deliver a MIDI message or an order then."""
        heapq.heappush(self._due, (time_s, next(self._order), what))

    def play(self, notes, start_s, bpm=120, channel=0):
        for beat, message in key_events(notes, channel):
            self.at(start_s + beat * 60 / bpm, message)

    def clocks(self, start_s, count, bpm=120):
        """Send that many clocks, and return when the next would come."""
        for index in range(count):
            self.at(start_s + index * 2.5 / bpm, CLOCK)
        return start_s + count * 2.5 / bpm

    def obey(self, order):
        self.bridge.obey(self.now, order)
        self._collect()

    def act(self, action):
        self.obey(Act(action))

    def configure(self, chart=None, **changes):
        self.settings = self.settings.changed(changes)
        self.obey(Configuration(self.settings, chart))

    def start(self):
        """Press Start, and return when bar 1 falls."""
        self.act("start")
        return self.bridge._transport.song.time_at(0)

    def run(self, until_s, poll_s=0.02):
        while self.now < until_s:
            send_s = self.bridge.next_send_s()
            self.now = max(self.now, min(until_s, self.now + poll_s, send_s, *(due[0] for due in self._due[:1])))
            if send_s <= self.now:
                self.bridge.send_next(self.now)
            incoming = []
            while self._due and self._due[0][0] <= self.now:
                time_s, _, what = heapq.heappop(self._due)
                if isinstance(what, tuple):
                    incoming.append((time_s, what))
                else:
                    self.obey(what)
            self.bridge.step(self.now, incoming)
            self._collect()

    def finish(self):
        self.act("stop")
        return self.takes[-1]

    def _collect(self):
        reports = self.bridge.outbox[:]
        self.bridge.outbox.clear()
        self.reports += reports
        for report in reports:
            self._report = report
            self._dispatcher.take_in(report)
            if isinstance(report, Ended):
                self.takes.append(self.recording.take())
            elif isinstance(report, Notice):
                self.notices[report.topic] = report.text
            elif isinstance(report, Status):
                self.status = report
            elif isinstance(report, Configure):
                self.settings = self.settings.changed(report.changes)
                self.at(self.now, Configuration(replace(self.settings)))

    @property
    def recording(self):
        return self._dispatcher.recording

    def _ask(self, job):
        if self.partner is None:
            self._runner.do(job)
        if isinstance(job, Question):
            self.requests.append(job.request)
            if self.partner is None:
                reply = self._replies[-1]
            else:
                answer = self.partner(job.request)
                reply = Reply(job.ticket, answer and playable(answer, job.request.changes.length_beats))
            self.at(self.now + self.thinking_s(self._report), reply)

    def presses(self, outlet="out"):
        return [time_s for time_s, where, message in self.sent if where == outlet and is_press(message)]

    def sounding(self):
        """The keys left down. Fails if a release was missing or doubled on the way."""
        down = set()
        for _, outlet, message in self.sent:
            key = (outlet, message[0] & 15, message[1])
            if is_press(message):
                assert key not in down
                down.add(key)
            elif is_release(message):
                down.remove(key)
        return down


def sides(take):
    return [(turn.side, turn.song_bar, turn.bar_count) for turn in take.turns]


def following_errors_ms(tempo_at, noise_s, held_up=()):
    """How far off each coming clock is predicted, over 30 bars of which the first two are for locking on."""
    follower, true_s, arrived_s, errors = ClockFollower(), 1.0, 0.0, []
    for index in range(24 * 120):
        arrived_s = max(arrived_s, true_s + noise_s() + 0.06 * (index in held_up))
        follower.feed(arrived_s, CLOCK)
        true_s += 2.5 / tempo_at(index / 24)
        errors.append(1000 * abs(follower.timeline.time_at((index + 2) / 24) - true_s))
    return errors[24 * 8 :]
