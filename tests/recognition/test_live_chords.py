"""The tracker and the engine together, on a manual clock."""

from dataclasses import replace

import pytest

from miles_bridge.app.daw_chords import DawChords
from miles_bridge.app.loaded_tune import LoadedTune
from miles_bridge.protocol.timing import ChordTrack, Configuration
from miles_bridge.recognition.daw_chart import waiting_chart
from tests.recognition.test_tracker import LOOP, notes_of, repeated
from tests.rig.bench import CONTINUE, START, STOP, Bench, position

CHORD_CHANNEL = 15


class Daw(Bench):
    """What is played on the last channel comes in on the chord port."""

    def __init__(self, **settings):
        super().__init__(waiting_chart(), tune="daw", **settings)
        self.tune = LoadedTune.of(self.settings)
        self.chords = DawChords(lambda: self.tune, self._revise, self.reports.append)
        step = self.bridge.step

        def split(now_s, incoming):
            chords = [entry for entry in incoming if entry[1][0] in (0x80 | CHORD_CHANNEL, 0x90 | CHORD_CHANNEL)]
            step(now_s, [entry for entry in incoming if entry not in chords], chords)
            for report in self.bridge.outbox[:]:
                if isinstance(report, ChordTrack):
                    self.chords.hear(report)

        self.bridge.step = split

    def _revise(self, chart):
        self.tune = replace(self.tune, chart=chart)
        self.at(self.now + 0.005, Configuration(self.settings, chart, revised=True))

    def loop(self, *passes, first_bar=0):
        """Each pass under MIDI clock, as Ardour sends it. Returns the take."""
        start_s = 1.0
        for number, text in enumerate(passes):
            for message in [START] if not (number or first_bar) else [STOP, position(16 * first_bar), CONTINUE]:
                self.at(start_s - 0.001, message)
            self.play(notes_of(text), start_s, channel=CHORD_CHANNEL)
            start_s = self.clocks(start_s, 96 * (text.count("|") + 1))
        self.run(start_s - 0.03)
        return self.finish()


def text_of(bars):
    return " | ".join(" ".join(change.chord.symbol for change in bar.bar.chords) for bar in bars)


def sides(take):
    return "".join(bar.side[0] for bar in take.bars)


def asked(daw):
    """The chords that the partner was last given for each turn."""
    return list({request.bars[0].start_beats: text_of(request.bars) for request in daw.requests}.values())


def test_a_loop_is_known_from_its_second_pass():
    daw = Daw(sync="midi-clock")
    take = daw.loop(LOOP, LOOP, LOOP)
    assert (text_of(take.bars), sides(take)) == (repeated(LOOP, 3), "ppppmmmm" * 3)
    assert asked(daw)[1:3] == [LOOP.split(" | ", 4)[4]] * 2
    assert not daw.sounding()


def test_a_four_bar_loop_takes_turns_and_keeps_its_place_when_it_is_lengthened():
    four, long = "Am7 | D7 | Gmaj7 | E7", "Am7 | D7 | Gmaj7 | E7 | Cm7 | F7 | Bbmaj7 | Ebmaj7"
    take = Daw(sync="midi-clock").loop(four, four, four, long, long)
    assert text_of(take.bars) == f"{repeated(four, 3)} | {repeated(long, 2)}"
    assert "ppppmmmm" * 3 in sides(take)


def test_a_loop_in_mid_song():
    daw = Daw(sync="midi-clock")
    assert text_of(daw.loop(LOOP, LOOP, LOOP, first_bar=12).bars) == repeated(LOOP, 3)


def test_a_chart_that_grows_never_moves_the_form():
    song = " | ".join([LOOP, "Em7 | A7 | Dmaj7 | C7", LOOP, "Fm7 | Bb7 | Ebmaj7 | G7", LOOP, LOOP])
    take = Daw(sync="midi-clock").loop(song)
    assert (text_of(take.bars), sides(take)) == (song, "ppppmmmm" * 5)


def test_under_link_alone_the_form_keeps_its_place_when_the_loop_is_found():
    daw = Daw(sync="link", peers=1)
    daw.run(1.9)
    daw.link.set_playing(True)
    daw.play(notes_of(repeated(LOOP, 4)), 2.0, channel=CHORD_CHANNEL)
    daw.run(65.9)
    take = daw.finish()
    assert (text_of(take.bars), sides(take)) == (repeated(LOOP, 4), "ppppmmmm" * 4)
    assert asked(daw)[1:4] == [LOOP.split(" | ", 4)[4]] * 3
    assert len(daw.tune.chart.bars) == 8


def test_a_silent_chord_port_is_reported():
    daw = Daw(sync="midi-clock")
    daw.loop(repeated("N.C.", 6))
    assert any("MILES Chords" in getattr(report, "text", "") for report in daw.reports)


@pytest.mark.parametrize(("loop", "style"), [("D | Bm | G | A", "pop"), ("Em7 | A7 | Dmaj7 | B7", "swing")])
def test_the_chords_choose_the_style(loop, style):
    assert {bar.style for bar in Daw(sync="midi-clock").loop(loop, loop).bars[4:]} == {style}
