"""Ableton's test plan for Link: MILES's transport and driver against LinkHut or a second session."""

import signal
import subprocess
from itertools import cycle
from statistics import median
from time import perf_counter, sleep

import pytest

from miles_bridge.engine.sync.transport import Transport
from miles_bridge.protocol.settings import Settings
from tests.rig.running import until
from tests.support import chart_of, needs, plug_in

pytest.importorskip("rtmidi", reason="the ALSA library is not installed")
from tests.rig.studio import Synth, aged, link_peer, start_transport


class App:
    def __init__(self, **settings):
        from miles_bridge.drivers.link import LinkSession

        self.settings, self.chart = Settings(**settings), chart_of()
        self.transport = Transport(self.chart, self.settings, LinkSession, lambda notice: None)

    def waits(self, seconds):
        end_s = perf_counter() + seconds
        until(lambda: self.now() and perf_counter() > end_s)
        return self

    def now(self):
        self.transport.step(perf_counter())
        return self.transport

    def set(self, chart=None, **changes):
        self.settings, self.chart = self.settings.changed(changes), chart or self.chart
        self.transport.configure(perf_counter(), self.chart, self.settings)

    def reaches(self, bpm):
        until(lambda: self.now().tempo_bpm == pytest.approx(bpm, abs=0.01), f"{bpm} bpm", 10)

    def offset_s(self, peer):
        """How far its bars are from the peer's."""
        apart = [self.now().song.beat_at(perf_counter()) - peer.beat for _ in range(21)]
        return abs((median(apart) + 2) % 4 - 2) * 60 / peer.tempo

    def bar_one_s(self):
        return self.now().song.time_at(0)


def settled(link):
    """Give the session a second to pass on what it has to say."""
    return aged(link, 1)


def test_tempo_1_to_4_it_keeps_the_sessions_tempo_shares_changes_and_stays_in_step_from_20_to_999(studio):
    peer = link_peer(130)
    app = App(tempo_bpm=100)
    app.reaches(130)
    app.set(chart_of(tempo_bpm=77), tempo_bpm=None)
    assert (app.now().tempo_bpm, peer.tempo) == pytest.approx((130, 130), abs=0.01)
    app.set(tempo_bpm=150)
    until(lambda: peer.tempo == pytest.approx(150, abs=0.01))
    app.transport.start(perf_counter())
    for bpm in (20, 999, 120):
        peer.tempo = bpm
        app.reaches(bpm)
        assert app.offset_s(peer) < 0.003


def test_tempo_2_the_command_yields_to_a_peer_that_came_only_a_moment_before_it(studio):
    for _ in range(2):
        peer = link_peer(97, age_s=0)
        bridge = studio.miles().says("1 peer")
        assert peer.tempo == pytest.approx(97, abs=0.01)
        bridge.end(signal.SIGTERM)
        peer.enabled = False


def test_a_peer_that_comes_later_keeps_its_tempo_each_time_and_two_of_miles_never_meet(studio):
    first, second = studio.miles("--tempo", 140), studio.miles("--tempo", 66)
    sleep(2.5)
    assert "peer" not in first.output + second.output
    for visit, bpm in enumerate((97, 183), 1):
        peer = link_peer(bpm, age_s=0)
        until(lambda peer=peer: peer.num_peers == 2, limit_s=15)
        for bridge in (first, second):
            until(lambda bridge=bridge: "Link" in bridge.output.splitlines()[-1], "MILES to say that it has joined")
        settled(peer)
        assert peer.tempo == pytest.approx(bpm, abs=0.01)
        peer.enabled = False
        for bridge in (first, second):
            bridge.says("own clock", 1 + visit)


def test_tempo_5_and_beat_time_1_enabling_and_disabling_alone_move_nothing(studio):
    app = App(sync="internal", tempo_bpm=93)
    app.transport.start(perf_counter())
    bar_one_s = app.bar_one_s()
    for sync in ("link", "internal", "link"):
        app.set(sync=sync)
        assert app.now().tempo_bpm == pytest.approx(93, abs=0.01)
        assert app.bar_one_s() == pytest.approx(bar_one_s, abs=0.02)


def test_beat_time_2_a_peer_that_joins_a_shared_transport_moves_nothing_and_falls_in_with_the_bars(studio):
    app = App(tempo_bpm=93, share_transport=True).waits(2)
    app.transport.start(perf_counter())
    bar_one_s = app.bar_one_s()
    until(lambda: app.now().song.beat_at(perf_counter()) > -5)
    peer = link_peer(140, age_s=0)
    until(lambda: app.now().peers and peer.tempo == pytest.approx(93, abs=0.01))
    assert app.bar_one_s() == pytest.approx(bar_one_s, abs=0.001)
    assert app.offset_s(peer) < 0.003


def test_start_stop_it_follows_both_does_not_start_on_joining_and_leads_only_if_asked(studio):
    peer = link_peer(240)
    start_transport(peer)
    settled(peer)
    app = App()
    app.reaches(240)
    settled(peer)
    assert (app.now().rolling, peer.playing) == (False, True)
    peer.playing = False
    settled(peer)
    app.now()
    bar_one_s = start_transport(peer)
    until(lambda: app.now().rolling)
    assert app.bar_one_s() == pytest.approx(bar_one_s, abs=0.05)
    peer.playing = False
    until(lambda: not app.now().rolling)
    app.set(share_transport=True)
    app.transport.start(perf_counter())
    until(lambda: peer.playing)
    app.transport.stop()
    until(lambda: not peer.playing)


def test_audio_engine_1_the_command_follows_linkhut_and_its_notes_fall_on_the_sessions_beats(studio):
    needs("LinkHut")
    hut = subprocess.Popen(["LinkHut"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def press(keys):
        hut.stdin.write(keys.encode())
        hut.stdin.flush()

    press("as")
    watcher = link_peer()
    until(lambda: watcher.num_peers)
    settled(watcher).tempo = 180
    bridge = studio.miles("--partner", plug_in("Quarters"), "--trade", 1, "--output-latency", 2.7).says("2 peers")
    synth = Synth(stamp=lambda: watcher.beat)
    press(" ")
    synth.hears(4)
    press("e")
    synth.hears(8)
    press(" ")
    bridge.says("not kept")
    synth.falls_silent()
    beats = [beat for beat, _ in synth.presses()]
    assert [round(beat) % 4 for beat in beats[:8]] == [0, 1, 2, 3] * 2
    assert abs(median(beat - round(beat) for beat in beats)) * 60 / watcher.tempo < 0.01
    assert watcher.tempo == pytest.approx(181, abs=0.1)


@pytest.mark.parametrize("pause_s", [0.0, 0.1], ids=["as it joins", "before it has counted the peer"])
def test_a_tune_that_is_opened_at_the_moment_of_joining_leaves_the_peers_tempo(studio, pause_s):
    peer, app = link_peer(97), App()
    for bpm in cycle((200, 240)):
        if app.now().peers:
            break
        sleep(pause_s)
        app.set(tempo_bpm=bpm, seed=bpm)
    assert app.waits(1).now().tempo_bpm == pytest.approx(97) and peer.tempo == pytest.approx(97)
