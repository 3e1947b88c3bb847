import math
from dataclasses import replace

import pytest

from miles_bridge.engine.replay import Replay
from miles_bridge.music.midi_events import is_press, is_release
from miles_bridge.protocol.events import Bars, Began, Ended, Turns
from miles_bridge.takes.file import read_take
from miles_bridge.takes.journal import SUFFIX, lines_of
from miles_bridge.takes.library import TakeLibrary
from miles_bridge.takes.recording import Recording
from miles_bridge.takes.replay import feed_of
from tests.takes.builders import changing_take


def whole_feed(take):
    return [Began(take.chart, take.partner, take.seed, take.started, 120), *(e for _, e in feed_of(take)), Ended(41)]


def test_the_feed_of_a_take_records_as_that_take():
    take = replace(changing_take(), following=())
    began, *events = whole_feed(take)
    recording = Recording(began)
    for event in events:
        recording.apply(event)
        if isinstance(event, Turns):
            assert recording.bars[-1].end_beats >= event.turns[-1].end_beats
    assert recording.take() == take
    assert [beat for beat, _ in feed_of(take)] == sorted(beat for beat, _ in feed_of(take))


def test_a_journal_keeps_the_bars_the_left_hand_and_the_band(tmp_path):
    take = replace(changing_take(), following=())
    (tmp_path / f".cut{SUFFIX}").write_bytes(lines_of(whole_feed(take))[:-5])
    TakeLibrary(lambda notice: None).recover(tmp_path)
    (path,) = tmp_path.iterdir()
    assert read_take(path) == take


@pytest.mark.parametrize(
    ("turn", "pitches"),
    [(0, [64, 41, 51, 57, 60, 67, 65, 69, 79, 81, 51, 71, 53, 72, 74, 36, 75]), (2, [71, 53, 72, 74, 36, 75])],
)
def test_a_replay_plays_every_part_from_the_pickup_to_the_end_of_the_last_chord(turn, pitches):
    take, sent, events, now_s = changing_take(), [], [], 0.0
    replay = Replay(take, turn, now_s, lambda outlet, message: sent.append(message), events.append)
    while not replay.over:
        replay.step(now_s := now_s + 0.01)
    assert sorted(message[1] for message in sent if is_press(message)) == sorted(pitches)
    assert sum(map(is_release, sent)) == len(pitches)
    assert tuple(bar for event in events if isinstance(event, Bars) for bar in event.bars) == take.bars
    assert events[-1].complete and math.floor(events[-1].beat) == 41
