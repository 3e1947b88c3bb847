from dataclasses import replace
from pathlib import Path

import mido
import pytest
from hypothesis import given
from hypothesis import strategies as st

from miles_bridge.errors import MilesError
from miles_bridge.formats.midi import MAX_BYTES, read_midi
from miles_bridge.music.notes import Note
from miles_bridge.protocol.events import Began, TakeEvent
from miles_bridge.takes.file import read_take, take_bytes, take_of
from miles_bridge.takes.library import TakeLibrary
from miles_bridge.takes.listing import listing
from miles_bridge.takes.recording import Recording
from tests.rig.bench import Bench
from tests.support import chart_of, run_of

FORMAT_1 = Path(__file__).parent / "format_1"
CALL = (Note(-0.5, 1, 59), *run_of([60, 62, 64]))


def played(title="Test", notes=CALL):
    """A take in 3/4 with a bar of 5/4, and its feed."""
    waltz = chart_of("F7 | Bb7 | C7", meter=(3, 4), title=title)
    bench = Bench(replace(waltz, bars=waltz.bars + chart_of("Gm7", meter=(5, 4)).bars), trade_bars=2)
    bar_one = bench.start()
    bench.play(notes, bar_one, channel=2)
    bench.at(bar_one + 1, (0xB2, 64, 127))
    bench.run(bar_one + 4)
    bench.configure(tempo_bpm=150)
    bench.run(bar_one + 8)
    return bench.finish(), [report for report in bench.reports if isinstance(report, TakeEvent)]


def recorded(feed):
    recording = Recording(feed[0])
    for event in feed[1:]:
        recording.apply(event)
    return recording


def test_a_take_is_a_standard_midi_file_that_reads_back_whole(tmp_path):
    take, _ = played("Ça va ♭ 月")
    (path := tmp_path / "take.mid").write_bytes(take_bytes(take))
    back = read_take(path)
    assert replace(back, miles_notes=take.miles_notes) == take
    assert take_bytes(back) == path.read_bytes()
    assert back.player_notes[0] == Note(-0.5, 1, 59)
    assert back.player_events[-1].message == (0xB2, 64, 0)
    conductor = mido.MidiFile(path).tracks[0]
    assert [m.numerator for m in conductor if m.type == "time_signature"] == [3, 5, 3]
    assert [m.tempo for m in conductor if m.type == "set_tempo"] == [500_000, 400_000]


def check_format_1(take):
    assert (take.chart.title, take.partner, take.seed) == ("Test", "sideman", 1)
    assert [(note.onset_beats, note.pitch) for note in take.player_notes] == [(-0.5, 59), (0, 60), (0.5, 62), (1, 64)]
    assert [note.onset_beats for note in take.miles_notes] == list(range(6, 14))
    assert [(turn.side, turn.length_beats) for turn in take.turns[:2]] == [("player", 6), ("miles", 8)]
    assert take.changes.chord_at(9).symbol == "Gm7"


def test_a_take_of_format_1_opens():
    check_format_1(read_take(FORMAT_1 / "take.mid"))


def test_a_journal_of_format_1_is_recovered_although_its_last_line_is_cut(tmp_path):
    (tmp_path / ".old.journal1").write_bytes((FORMAT_1 / "take.journal1").read_bytes()[:-9])
    TakeLibrary(lambda notice: None).recover(tmp_path)
    (path,) = tmp_path.iterdir()
    check_format_1(read_take(path))


def test_a_newer_format_is_refused_by_name(tmp_path):
    newer = (FORMAT_1 / "take.mid").read_bytes().replace(b'"format_version":1', b'"format_version":3')
    (tmp_path / "take.mid").write_bytes(newer)
    with pytest.raises(MilesError, match="newer MILES"):
        read_take(tmp_path / "take.mid")


@given(st.data())
def test_damaged_metadata_is_refused_or_still_makes_sense(data):
    song = read_midi(FORMAT_1 / "take.mid")
    damaged = bytearray(song.private)
    damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.sampled_from(b'0-9."}x\xff'))
    try:
        take = take_of(replace(song, private=bytes(damaged)), "take")
    except MilesError as error:
        assert "damaged take" in str(error) or "newer" in str(error)
    else:
        assert take.changes.length_beats == take.turns[-1].end_beats


def test_an_oversized_file_is_refused(tmp_path):
    (tmp_path / "big.mid").write_bytes(b"MThd" + bytes(MAX_BYTES))
    with pytest.raises(MilesError, match="limit"):
        read_midi(tmp_path / "big.mid")


def test_nothing_is_overwritten_and_a_title_cannot_leave_the_folder(tmp_path):
    recording, archive = recorded(played('../../<b>con: "x"?')[1]), TakeLibrary(lambda notice: None)
    first, second = (archive.save(recording, tmp_path / "takes") for _ in range(2))
    assert first.name.endswith(" b con x.mid")
    assert second.name.endswith(" b con x (2).mid")
    assert [entry.title for entry in listing(tmp_path / "takes")[0].entries] == ['../../<b>con: "x"?'] * 2


def test_a_take_in_which_the_player_played_nothing_is_not_kept(tmp_path):
    feed, archive = played(notes=())[1], TakeLibrary(lambda notice: None)
    archive.begin(tmp_path)
    archive.note(feed)
    assert archive.save(recorded(feed), tmp_path) is None
    assert not list(tmp_path.iterdir())


def test_a_second_miles_leaves_a_running_takes_journal_alone(tmp_path):
    feed, archive = played()[1], TakeLibrary(lambda notice: None)
    assert isinstance(feed[0], Began)
    archive.begin(tmp_path)
    archive.note(feed)
    TakeLibrary(lambda notice: None).recover(tmp_path)
    assert not list(tmp_path.glob("*.mid"))
    saved = archive.save(recorded(feed), tmp_path)
    assert list(tmp_path.iterdir()) == [saved]


def test_a_take_that_no_folder_will_have_is_saved_once_one_does(tmp_path, monkeypatch):
    (blocked := tmp_path / "blocked").write_text("")
    monkeypatch.setenv("MILES_HOME", str(blocked))
    notices = []
    archive = TakeLibrary(notices.append)
    assert archive.save(recorded(played()[1]), blocked) is None
    assert notices[-1].level == "error"
    blocked.unlink()
    archive.retry()
    assert len(list(blocked.glob("*.mid"))) == 1


@pytest.mark.parametrize("title", ["तुम ही हो", "காதல்", "Cafe\u0301", "می\u200cخواهم"])
def test_a_files_name_keeps_the_spelling_of_the_title(tmp_path, title):
    saved = TakeLibrary(lambda notice: None).save(recorded(played(f"\u2764\ufe0f {title}")[1]), tmp_path)
    assert saved.stem.split(" ", 2)[2] == title


def test_a_live_take_keeps_its_band_and_its_keys(tmp_path):
    bench = Bench(chart_of("C7 | F7 | G7 | C7"), band=True, trade_bars=2, key_step=2)
    bench.play(CALL, bar_one := bench.start())
    bench.run(bar_one + 15)
    take = bench.finish()
    (path := tmp_path / "take.mid").write_bytes(take_bytes(take))
    back = read_take(path)
    assert [bar.bar.chords[0].chord.symbol for bar in back.bars[::4]] == ["C7", "D7"]
    assert (back.bars, back.following) == (take.bars, take.following)
    assert sum(map(len, back.band_notes.values())) == len(bench.presses("band")) > 50
