import tracemalloc
from bisect import bisect_right
from itertools import count

from hypothesis import given
from hypothesis import strategies as st

from miles_bridge.music.midi_events import key_events
from miles_bridge.music.take import Turn, bars_over
from miles_bridge.protocol.events import Bars, Began, Played, Sounded, Turns
from miles_bridge.takes.compressed_list import BOX_ITEMS, CompressedList
from miles_bridge.takes.recording import Recording
from tests.support import chart_of, run_of

counts = st.integers(0, 5 * BOX_ITEMS)
places = st.integers(-6 * BOX_ITEMS, 6 * BOX_ITEMS)


@given(st.lists(st.tuples(counts, counts), max_size=4), places, places)
def test_it_behaves_as_a_sorted_list(changes, first, last):
    compressed, plain = CompressedList(lambda item: item // 3), []
    for added, dropped in changes:
        for item in range(len(plain), len(plain) + added):
            compressed.append(item)
            plain.append(item)
        beat = (len(plain) - dropped // 2) // 3
        compressed.drop_from(beat)
        plain = [item for item in plain if item // 3 < beat]
    assert list(compressed) == plain
    assert list(reversed(compressed)) == plain[::-1]
    assert compressed[first:last] == plain[first:last]
    assert compressed.count_to(first) == bisect_right(plain, first, key=lambda item: item // 3)


def trading(chart):
    """Endless fours over a walking bass, each event with the start of its turn."""
    for index in count():
        turn = Turn("miles" if index % 2 else "player", 16 * index, 16, 4 * index, 4)
        line = run_of([60 + (index + step * step) % 24 for step in range(32)], turn.start_beats)
        events = [Bars(bars_over(chart, [turn])), Turns((turn,))]
        events += [Sounded("bass", note) for note in run_of(range(36, 52), turn.start_beats, step=1)]
        events += [Sounded("miles", n) for n in line] if index % 2 else [Played(*e) for e in key_events(line)]
        yield from ((turn.start_beats, event) for event in events)


def test_half_an_hour_more_of_a_take_costs_under_a_megabyte():
    chart = chart_of()
    recording, events, sizes = Recording(Began(chart, "sideman", 1, "", 160)), trading(chart), []
    tracemalloc.start()
    try:
        for minutes in (15, 45):
            while (timed := next(events))[0] < minutes * 160:
                recording.apply(timed[1])
            sizes.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert sizes[1] - sizes[0] < 1_000_000
    assert len(recording.take().turns) == 45 * 160 / 16
