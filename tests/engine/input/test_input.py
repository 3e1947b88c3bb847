"""Feedback, floods and pedals."""

import random

import pytest

from miles_bridge.engine.input.intake import MAX_PRESSES_PER_S
from miles_bridge.music.midi_events import is_press, is_release
from miles_bridge.music.notes import Note
from miles_bridge.protocol.settings import Settings
from miles_bridge.protocol.timing import Rerun
from miles_bridge.protocol.window import Act, Learn, PlayDemo
from tests.rig.bench import Bench
from tests.support import run_of

CALL = run_of([60, 62, 64, 65] * 6, velocity=81)


def played(notes, echo_s=None, **options):
    bench = Bench(count_in_bars=0, **options)
    bench.echo_s = echo_s
    bar_one = bench.start()
    bench.play(notes, bar_one)
    bench.run(bar_one + 40)
    return bench, [(round(n.onset_beats, 2), round(n.length_beats, 2), n.pitch) for n in bench.finish().player_notes]


def brief(notes):
    return sorted((round(n.onset_beats, 2), round(n.length_beats, 2), n.pitch) for n in notes)


@pytest.mark.parametrize("band", [False, True])
@pytest.mark.parametrize("echo_s", [0.001, 0.03, 0.2])
def test_miless_own_notes_are_neither_recorded_nor_heard(echo_s, band):
    bench, notes = played(CALL, echo_s, band=band)
    assert notes == brief(CALL)
    assert bench.requests[-1].call.notes == ()
    assert "All Ins" in bench.notices["feedback"]


@pytest.mark.parametrize("echo_s", [None, 0.01])
def test_a_pianist_who_doubles_and_quotes_it_is_heard(echo_s):
    doubling = [Note(16.06 + beat, 0.5, 84, 99) for beat in range(2, 10)]
    quoting = [Note(32 + beat, 0.9, 84, 50 + beat) for beat in range(16)]
    bench, notes = played([*CALL, *doubling, *quoting], echo_s)
    assert notes == brief([*CALL, *doubling, *quoting])
    assert bool(bench.notices.get("feedback")) == bool(echo_s)


def test_a_chance_unison_at_the_very_same_velocity_is_the_players():
    unisons = [Note(16.05, 0.4, 84, 50), Note(21.02, 3, 84, 55)]
    bench, notes = played([*CALL, *unisons])
    assert [(round(onset), pitch) for onset, _, pitch in notes[len(CALL) :]] == [(16, 84), (21, 84)]
    assert "feedback" not in bench.notices


class Daw(Bench):
    """Sends back what MILES plays, altered."""

    def __init__(self, delay_s=0.01, semitones=0, velocity=lambda sent: sent, outlets=("out", "band"), **options):
        self.route, self.chance = (delay_s, semitones, velocity, outlets), random.Random(0)
        self.back_s = 0.0
        super().__init__(**options)

    def _send(self, outlet, message):
        super()._send(outlet, message)
        delay_s, semitones, velocity, outlets = self.route
        if outlet in outlets and (is_press(message) or is_release(message)):
            self.back_s = max(self.back_s, self.now + delay_s + self.chance.uniform(0, 0.01))
            self.at(self.back_s, (message[0], message[1] + semitones, message[2] and velocity(message[2])))


def line(seed, start_beats):
    chance = random.Random(seed)
    onsets = [start_beats + step / 2 + chance.uniform(0, 0.1) for step in range(26)]
    return [Note(onset, chance.uniform(0.2, 0.4), chance.randint(55, 79), chance.randint(50, 100)) for onset in onsets]


@pytest.mark.parametrize("band", [False, True])
@pytest.mark.parametrize(
    "route",
    [
        {"velocity": lambda sent: round(0.9 * sent)},
        {"velocity": lambda sent: 100},
        {"semitones": 12},
        {"delay_s": 0.35},
        {"delay_s": 0.5, "semitones": -5, "velocity": lambda sent: min(sent + 20, 127)},
        {"delay_s": 0.35, "outlets": ("out",)},
    ],
    ids=["softer", "one velocity", "transposed", "late", "all three", "without the band's"],
)
def test_an_echo_that_the_daw_has_altered_is_dropped_too(route, band):
    bench, calls = Daw(**route, partner=None, band=band), [*line(0, 0), *line(1, 32), *line(2, 64)]
    bar_one = bench.start()
    bench.play(calls, bar_one)
    bench.run(bar_one + 48)
    assert [note.pitch for note in bench.finish().player_notes] == [note.pitch for note in calls]
    assert "All Ins" in bench.notices["feedback"]


@pytest.mark.parametrize("stall_s", [0.15, 0.4])
def test_a_known_echo_that_is_held_up_for_a_moment_is_still_dropped(stall_s):
    bench, calls = Daw(0.35, partner=None, band=True), [*line(0, 0), *line(1, 32)]
    bar_one = bench.start()
    bench.play(calls, bar_one)
    for second in (10, 12.3, 26.1, 28.7):
        bench.run(bar_one + second)
        bench.back_s = bench.now + 0.35 + stall_s
    bench.run(bar_one + 32)
    assert [note.pitch for note in bench.finish().player_notes] == [note.pitch for note in calls]


@pytest.mark.parametrize("outlets", [(), ("out", "band")])
@pytest.mark.parametrize(("bars", "bpm"), [(4, 120), (1, 300)])
def test_a_pianist_who_repeats_its_phrase_exactly_on_their_own_turn_is_heard(bars, bpm, outlets):
    bench = Daw(0.35, outlets=outlets, partner=None, band=True, trade_bars=bars, tempo_bpm=bpm)
    bar_one, turn_s, call = bench.start(), bars * 240 / bpm, run_of([60, 62, 64, 65, 67, 69])
    bench.play(call, bar_one, bpm)
    bench.run(bar_one + 2 * turn_s)
    answer = [(time_s, message) for time_s, outlet, message in bench.sent if outlet == "out"]
    for time_s, message in answer:
        bench.at(time_s + turn_s, message)
    bench.run(bar_one + 3.5 * turn_s)
    repeated = [message[1] for _, message in answer if is_press(message)]
    assert repeated
    assert [note.pitch for note in bench.finish().player_notes] == [note.pitch for note in call] + repeated


@pytest.mark.parametrize("seed", range(5))
def test_playing_all_through_miless_turns_with_the_band_is_never_taken_for_an_echo(seed):
    bench = Bench(partner=None, band=True, count_in_bars=0, seed=seed)
    notes = [note for start in range(0, 65, 13) for note in line(100 * seed + start, start)]
    bar_one = bench.start()
    bench.play(notes, bar_one)
    bench.run(bar_one + 41)
    onsets = [note.onset_beats for note in bench.finish().player_notes]
    assert onsets == pytest.approx([note.onset_beats for note in notes], abs=0.01)
    assert "feedback" not in bench.notices


@pytest.mark.parametrize("bpm", [200, 280])
def test_even_eighths_on_a_few_keys_are_not_taken_for_an_echo_of_the_band(bpm):
    bench, chance = Bench(partner=None, band=True, tempo_bpm=bpm), random.Random(bpm)
    notes = [Note(step / 2, 0.4, chance.randint(60, 64), chance.randint(74, 76)) for step in range(190)]
    bar_one = bench.start()
    bench.play(notes, bar_one, bpm)
    bench.run(bar_one + 97 * 60 / bpm)
    assert len(bench.finish().player_notes) == len(notes)
    assert "feedback" not in bench.notices


@pytest.mark.parametrize("onset_beats", [0, 0.1, 0.5, 1, 2, 4.1, 4.5, 5])
@pytest.mark.parametrize("bpm", [120, 240])
def test_a_long_note_just_after_the_first_of_the_bands_or_miless_keeps_its_time(onset_beats, bpm):
    bench = Bench(partner=None, band=True, count_in_bars=0, trade_bars=1, tempo_bpm=bpm)
    bar_one = bench.start()
    bench.play([Note(onset_beats, 2, 67, 90)], bar_one, bpm)
    bench.run(bar_one + 12 * 60 / bpm)
    assert [note.onset_beats for note in bench.finish().player_notes] == pytest.approx([onset_beats], abs=0.01)


def test_a_note_that_could_still_be_an_echo_when_the_take_ends_is_kept():
    bench = Bench(count_in_bars=0)
    bar_one = bench.start()
    bench.at(bar_one + 8.02, (0x90, 67, 90))
    bench.run(bar_one + 8.05)
    assert [note.pitch for note in bench.finish().player_notes] == [67]


def test_mending_the_routing_clears_the_warning():
    bench = Bench(count_in_bars=0)
    bench.echo_s = 0.01
    bench.run(bench.start() + 11)
    bench.echo_s = None
    bench.run(15)
    assert bench.notices["feedback"] == ""


def test_a_flood_is_limited_and_leaves_no_key_down():
    bench = Bench(count_in_bars=0)
    bench.start()
    for index in range(2000):
        for message in (
            (0x90, index % 128, 90),
            (0xD0, 5),
            (0xF0, 1, 2, 0xF7),
            (0x90, 200),
            (),
            (0x80, index % 128, 0),
        ):
            bench.at(1 + index / 1000, message)
    bench.run(9)
    assert not bench.recording.keyboard.held(99)
    assert 2 * MAX_PRESSES_PER_S <= len(bench.recording.player_notes) <= 3 * MAX_PRESSES_PER_S + 1
    assert bench.presses()[0] == pytest.approx(8.05, abs=0.01)
    assert any("second" in getattr(report, "text", "") for report in bench.reports)


def test_nothing_is_mapped_until_the_user_maps_it():
    assert Settings().cc == {}


def send(bench, *messages):
    for message in messages:
        bench.at(bench.now, message)
    bench.run(bench.now + 0.05)


def test_a_pedal_is_learned_and_then_drives_its_control():
    bench = Bench()
    bench.obey(Learn("start"))
    assert bench.status.learning == "start"
    send(bench, (0xB0, 123, 0), (0xB0, 64, 0), (0xB2, 67, 127))
    send(bench, (0xB2, 67, 0))
    assert (bench.settings.cc, bench.status.state, bench.status.learning) == ({"start": 67}, "waiting", "")
    send(bench, (0xB2, 67, 70), (0xB2, 67, 127))
    assert bench.status.state == "playing"
    assert bench.finish().player_events == ()


def test_knobs_change_settings():
    bench = Bench(cc={"trade": 20, "response": 21, "armed": 22, "next-partner": 23, "lowest": 24})
    send(bench, (0xB0, 20, 30), (0xB0, 21, 127), (0xB0, 22, 0), (0xB0, 23, 127), (0xB0, 24, 127))
    settings = bench.settings
    assert (settings.trade_bars, settings.response, settings.armed, settings.lowest_pitch) == (2, 1, False, 84)
    assert Act("next-partner") in bench.reports


def test_panic_silences_the_note_and_the_take_goes_on():
    bench = Bench(count_in_bars=0, band=True)
    bench.run(bench.start() + 8.1)
    bench.act("panic")
    assert not bench.sounding()
    assert ("out", (0xB0, 123, 0)) in [entry[1:] for entry in bench.sent]
    bench.run(10)
    assert len(bench.presses()) == 4


@pytest.mark.parametrize("turn", [0, 1])
def test_a_replay_sends_the_take_again_from_any_turn(turn):
    bench = Bench()
    bench.obey(PlayDemo())
    bench.run(6)
    bench.configure(tempo_bpm=180)
    bench.run(13)
    take = bench.finish()
    live = [time_s for time_s in bench.presses() if time_s > take.seconds_at(16 * turn)]
    bench.sent.clear()
    bench.obey(Rerun(take, turn))
    assert bench.status.state == "replaying"
    bench.run(40)
    again = bench.presses()
    assert [t - again[0] for t in again] == pytest.approx([t - live[0] for t in live], abs=0.01)
    assert (bench.takes[-1].miles_notes, bench.takes[-1].turns) == (take.miles_notes, take.turns)
    assert (bench.sounding(), bench.status.state) == (set(), "waiting")


def test_an_echo_through_two_tracks_is_dropped_twice():
    bench = Bench(count_in_bars=0)
    bench.echo_s, bench.echoes = 0.02, 2
    bench.run(bench.start() + 17)
    assert bench.finish().player_events == ()
