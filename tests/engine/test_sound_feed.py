"""What the built-in sound is told, beside the MIDI that is sent."""

import random

import pytest

from miles_bridge.engine.scheduler import ROUTES, Scheduler
from miles_bridge.engine.sound_feed import SoundFeed
from miles_bridge.engine.sound_switch import SoundSwitch
from miles_bridge.engine.sync.timeline import Timeline
from miles_bridge.music.midi_events import MidiEvent, is_press, is_release
from miles_bridge.music.notes import Note
from miles_bridge.protocol.events import Played
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.sound import LEAD_S, Play, Withdraw
from miles_bridge.protocol.window import KeyPress
from tests.rig.bench import Bench

EVERYONE = ["keys", *ROUTES]


class Sampler:
    """Obeys the orders, and notes what it plays."""

    def __init__(self, feed):
        self.feed, self.waiting, self.played, self.leads_s = feed, [], [], []
        feed.choose(EVERYONE)

    def run(self, now_s):
        for order in self.feed.outbox:
            if isinstance(order, Play):
                self.waiting.append(order)
                self.leads_s += [order.at_s - now_s] * is_press(order.message)
            else:
                assert isinstance(order, Withdraw)
                self.waiting = [p for p in self.waiting if not (p.source in order.sources and is_press(p.message))]
        self.feed.outbox.clear()
        self.played += sorted((p for p in self.waiting if p.at_s <= now_s), key=lambda play: play.at_s)
        self.waiting = [play for play in self.waiting if play.at_s > now_s]

    def down(self):
        down = set()
        for play in self.played:
            if is_press(play.message):
                down.add((play.source, play.message[1]))
            elif is_release(play.message):
                down.discard((play.source, play.message[1]))
        return down


def run(bench, sampler, until_s):
    while bench.now < until_s:
        bench.run(bench.now + 0.01)
        bench.bridge.foresee(bench.now)
        sampler.run(bench.now)


@pytest.mark.parametrize("latency_ms", [0, 30])
def test_every_note_is_told_ahead_for_the_time_at_which_it_is_sent_and_none_after_a_stop(latency_ms):
    bench = Bench(band=True, first="miles", tempo_bpm=240, count_in_bars=1, output_latency_ms=latency_ms)
    sampler = Sampler(bench.bridge.sound)
    run(bench, sampler, bench.start() + 3.97 - latency_ms / 1000)
    assert any(is_press(play.message) for play in sampler.waiting)
    bench.act("stop")
    bench.bridge.foresee(bench.now)
    run(bench, sampler, bench.now + 0.2)

    sent = [(time_s, message) for time_s, _, message in bench.sent if is_press(message)]
    played = [(play.at_s, play.message) for play in sampler.played if is_press(play.message)]
    assert len(sent) > 30 and [message for _, message in played] == [message for _, message in sent]
    assert [time_s for time_s, _ in played] == pytest.approx([time_s for time_s, _ in sent], abs=1e-5)
    assert sorted(sampler.leads_s)[5] > LEAD_S - 0.011
    assert not sampler.down()


@pytest.mark.parametrize("seed", range(20))
def test_replans_and_yields_leave_no_key_down_and_no_bend(seed):
    chance, feed, line, now = random.Random(seed), SoundFeed(), Timeline(60, 0, 0), 0.0
    scheduler = Scheduler(lambda who, message: feed.sent(now, who, message), lambda *_: None)
    sampler, plan = Sampler(feed), []
    for step in range(300):
        now = step * 0.01
        scheduler.play(now)
        if step == 250:
            scheduler.clear()
        elif step < 250 and chance.random() < 0.1:
            new = [Note(now + chance.random() / 4, chance.random() / 4, chance.randint(60, 63), 80) for _ in range(4)]
            scheduler.replan("miles", plan, plan := plan[:2] + new)
            scheduler.add_messages("miles", [MidiEvent(now + 0.1, (0xE0, 0, 70))])
        elif chance.random() < 0.03:
            scheduler.release(("miles",))
        feed.foresee(scheduler.coming(now + LEAD_S), line)
        sampler.run(now)
    assert len(sampler.played) > 50 and not sampler.down() and not sampler.waiting
    assert [play.message for play in sampler.played if play.message[0] == 0xE0][-1] == (0xE0, 0, 64)


def test_a_key_sounds_at_once_even_while_it_may_be_an_echo():
    bench = Bench(first="miles")
    bench.bridge.sound.choose(["keys"])
    bench.start()
    while not bench.presses():
        bench.run(bench.now + 0.01)
    bench.at(bench.now, message := bench.sent[-1][2])
    bench.run(bench.now + 0.001)
    assert bench.bridge.sound.outbox == [Play("keys", message)]
    assert not any(isinstance(report, Played) for report in bench.reports)


def test_the_windows_keys_and_every_channel_of_an_mpe_keyboard_are_the_players():
    bench = Bench()
    bench.bridge.sound.choose(["keys"])
    bench.run(bench.start() + 0.5)
    for order in (KeyPress(50, 90), KeyPress(200, 90), KeyPress(50, 0)):
        bench.obey(order)
    for channel in range(16):
        bench.play([Note(channel / 4, 0.2, 60 + channel)], bench.now + 0.1, channel=channel)
    bench.run(bench.now + 3)
    wanted = [50, *range(60, 76)]
    assert [play.message[1] for play in bench.bridge.sound.outbox if is_press(play.message)] == wanted
    assert [note.pitch for note in bench.finish().player_notes] == wanted


@pytest.mark.parametrize(
    ("sound", "daw", "synths", "heard"),
    [
        ("auto", False, [], {"keys", "miles", "bass"}),
        ("auto", True, [], set()),
        ("auto", False, ["out"], set()),
        ("auto", False, ["band"], {"keys", "miles"}),
        ("on", True, ["out", "band"], {"keys", "miles", "bass"}),
        ("off", False, [], set()),
    ],
)
def test_nobody_hears_silence_and_nobody_hears_a_part_twice(sound, daw, synths, heard):
    sources = SoundSwitch(lambda report: None).heard(0.0, Settings(sound=sound), daw, synths)
    assert {"keys", "miles", "bass"}.intersection(sources) == heard
