import tracemalloc
from bisect import bisect_right

from hypothesis import given
from hypothesis import strategies as st

from miles_bridge.protocol.events import Began
from miles_bridge.takes.compressed_list import BOX_ITEMS, CompressedList
from miles_bridge.takes.recording import Recording
from tests.support import chart_of
from tests.ui.script import trading

counts = st.integers(0, 5 * BOX_ITEMS)
places = st.integers(-6 * BOX_ITEMS, 6 * BOX_ITEMS)


@given(st.lists(st.tuples(counts, counts), max_size=4), places, places)
def test_a_shelf_behaves_as_a_sorted_list(changes, first, last):
    shelf, plain = CompressedList(lambda item: item // 3), []
    for added, dropped in changes:
        for item in range(len(plain), len(plain) + added):
            shelf.append(item)
            plain.append(item)
        beat = (len(plain) - dropped // 2) // 3
        shelf.drop_from(beat)
        plain = [item for item in plain if item // 3 < beat]
    assert list(shelf) == plain
    assert list(reversed(shelf)) == plain[::-1]
    assert shelf[first:last] == plain[first:last]
    assert shelf.count_to(first) == bisect_right(plain, first, key=lambda item: item // 3)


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
