"""Opening a chart: from any source to the chorus that is played, in the key and bars that were asked for."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from miles_bridge.band.choice import feel_and_style
from miles_bridge.errors import MilesError
from miles_bridge.formats.chart_readers import SUFFIXES, songs_of
from miles_bridge.formats.chart_sources import bundled_tunes, is_link, is_typed
from miles_bridge.formats.chart_titles import PlaylistError, best_title, picked_title
from miles_bridge.formats.style_words import names_a_style, usual_tempo_bpm
from miles_bridge.music.chart import Chart, Key, chords_in
from miles_bridge.music.chords.key import key_name, likely_key, parse_key
from miles_bridge.music.form.bars import UnrolledBars, played
from miles_bridge.music.form.chorus import chorus_order, picked_order
from miles_bridge.music.form.marks import MAX_WORDS_LENGTH, Sheet
from miles_bridge.music.form.unroll import unroll
from miles_bridge.music.notes import FASTEST_BPM, SLOWEST_BPM
from miles_bridge.music.transpose import shortest_way, transposed
from miles_bridge.recognition.daw_chart import DAW_TUNE, waiting_chart

__all__ = ["SUFFIXES", "PlaylistError", "bundled_tunes", "is_typed"]

DEFAULT_TUNE = "blues"
MAX_TRANSPOSE = 24

_CHORDS_IN_TITLE = 4
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Reading:
    """A chart, and what else stands on its page."""

    chart: Chart
    left_out: tuple[int, ...]
    """The written bars that it does not play."""


def load_chart(
    source: str,
    *,
    song: str | None = None,
    bars: str | None = None,
    transpose: int = 0,
    key: str | None = None,
    chord_track: str | None = None,
) -> Chart:
    """The solo chorus of a file, iReal link, bundled tune or typed text. `bars` is a written range, such as "5-36"."""
    return read_chart(source, song=song, bars=bars, transpose=transpose, key=key, chord_track=chord_track).chart


def read_chart(
    source: str,
    *,
    song: str | None = None,
    bars: str | None = None,
    transpose: int = 0,
    key: str | None = None,
    chord_track: str | None = None,
) -> Reading:
    """As `load_chart`, with the bars that are left out."""
    picked = None if bars is None else bar_range(bars)
    if source == DAW_TUNE:
        if key is not None or transpose:
            raise MilesError("the DAW's chord track sets the key")
        return Reading(waiting_chart(), ())
    if abs(transpose) > MAX_TRANSPOSE:
        raise MilesError(f"--transpose takes -{MAX_TRANSPOSE} to {MAX_TRANSPOSE} semitones, not {transpose}")
    if key is not None and transpose:
        raise MilesError("give --key or --transpose, not both")
    with _naming(source):
        sheet = _sheet(source, song, chord_track)
        reading = reading_of(sheet, picked)
        chart = reading.chart
        if key is not None:
            chart, transpose = _towards(chart, key, stated=any(bar.key for bar in sheet.bars))
        return replace(reading, chart=transposed(chart, transpose))


def load_piece(source: str) -> Chart:
    """Every bar in the order played, with its notes. A pickup is filled up to a whole bar; chords may be absent."""
    with _naming(source):
        sheet = _sheet(source, None)
        if not any(bar.chords or bar.notes for bar in sheet.bars):
            raise MilesError("it has neither notes nor chord symbols")
        form = unroll(sheet)
        return _chart(sheet, played(sheet, form, form.order, with_pickup=True), 0)


def reading_of(sheet: Sheet, picked: tuple[int, int] | None = None) -> Reading:
    """The chorus of a sheet, or the range of its bars that was picked."""
    if not any(change.chord.root is not None for bar in sheet.bars for change in bar.chords):
        raise MilesError("it has no chord symbols, and MILES needs changes to play over")
    form = unroll(sheet)
    order = picked_order(sheet, form, *picked) if picked else chorus_order(sheet, form)
    chart = _chart(sheet, played(sheet, form, order), order[0])
    numbers = chart.written_bars
    if not chords_in(chart.bars):
        raise MilesError(f"bars {numbers[0]}-{numbers[-1]} have no chords; pick others with --bars")
    heard = {sheet.bars[index].number for index in order if index} | set(numbers)
    left_out = dict.fromkeys(bar.number for bar in sheet.bars if bar.number not in heard)
    return Reading(chart, tuple(left_out))


def song_titles(source: str) -> list[str]:
    """The titles in a playlist, or the one title of any other chart."""
    if source == DAW_TUNE:
        return [waiting_chart().title]
    with _naming(source):
        return [_plain(song.title) or _titled(song.read(), source).title for song in songs_of(source) if song.is_listed]


@contextmanager
def _naming(source: str) -> Iterator[None]:
    try:
        yield
    except MilesError as error:
        name = "iReal link" if is_link(source) else "typed chart" if is_typed(source) else source[:200]
        raise type(error)(_plain(f"{name}: {error}", 1000)) from error


def _plain(text: str, limit: int = MAX_WORDS_LENGTH) -> str:
    """One line, without the control characters that could drive a terminal."""
    return _CONTROLS.sub("", unicodedata.normalize("NFC", " ".join(text.split())[:limit]))


def _sheet(source: str, song: str | None, chord_track: str | None = None) -> Sheet:
    songs = songs_of(source, chord_track)
    if page := next((entry for entry in songs if entry.title == song and not entry.is_listed), None):
        return _titled(page.read(), source)
    if (songs := [entry for entry in songs if entry.is_listed])[1:]:
        return _titled(songs[picked_title(song, [entry.title for entry in songs])].read(), source)
    sheet = _titled(songs[0].read(), source)
    if song is not None and best_title(song, [sheet.title]) is None:
        raise MilesError(f"it holds only {sheet.title!r}, not {song!r}")
    return sheet


def _titled(sheet: Sheet, source: str) -> Sheet:
    sheet.title = _plain(sheet.title) or _plain(_name_for(source, sheet))
    return sheet


def _name_for(source: str, sheet: Sheet) -> str:
    """For a chart with no title: its file's name or, if it was typed on the spot, its first chords."""
    if not is_typed(source):
        return "Untitled" if is_link(source) else Path(source).stem
    symbols = [change.chord.symbol for bar in sheet.bars for change in bar.chords]
    return " ".join(symbols[:_CHORDS_IN_TITLE]) + "…" * (len(symbols) > _CHORDS_IN_TITLE)


def bar_range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,6})\s*(?:[-–—:]|\.\.)\s*(\d{1,6})\s*", text)
    if match is None or int(match[1]) > int(match[2]):
        raise MilesError(f"--bars takes a first and a last bar, such as 5-36, not {text!r}")
    return int(match[1]), int(match[2])


def _chart(sheet: Sheet, music: UnrolledBars, first: int) -> Chart:
    """Tempo, key and feel are those in force at written bar `first`, or else the first that are given."""
    outwards = sheet.bars[first::-1] + sheet.bars[first + 1 :]
    nearby = sheet.bars[first : first + 2] + sheet.bars[:first][::-1]
    words = [text for bar in nearby for text in bar.words] + [sheet.style_words]
    marked = next((bar for bar in outwards if bar.tempo_bpm), None)
    tempo_bpm = marked.tempo_bpm if marked else None
    if marked and tempo_bpm and not SLOWEST_BPM <= tempo_bpm <= FASTEST_BPM:
        sheet.guess(marked, f"a tempo of {tempo_bpm:g} cannot be played, so it is passed over")
        tempo_bpm = None
    tempo_bpm = round(tempo_bpm, 2) if tempo_bpm else usual_tempo_bpm(words)
    feel, style = feel_and_style(next(filter(names_a_style, words), "").lower(), music.bars, tempo_bpm)
    key = next((bar.key for bar in outwards if bar.key), None)
    if key is None or (sheet.key_is_signature and key.tonic == 0):
        key = likely_key(music.bars)
    elif sheet.key_is_signature:
        key = likely_key(music.bars, (key, Key((key.tonic + 9) % 12, minor=True)))
    chart = Chart(
        title=sheet.title,
        bars=tuple(replace(bar, section=_plain(bar.section)) for bar in music.bars),
        key=key,
        tempo_bpm=tempo_bpm,
        feel=feel,
        style=style,
        composer=_plain(sheet.composer),
        melody=music.melody,
        guesses=tuple(_plain(guess, 400) for guess in dict.fromkeys(sheet.guesses)),
    )
    return transposed(chart, sheet.semitones)


def _towards(chart: Chart, name: str, stated: bool) -> tuple[Chart, int]:
    """The chart, with a guess if its own key was one, and the shortest way to the named key in semitones."""
    assert chart.key is not None
    wanted = parse_key(name, chart.key.minor)
    own = key_name(chart.key)
    guesses = [] if stated else [f"Bar 1: no key is given, so it is moved from {own}, which its chords suggest."]
    if wanted.minor != chart.key.minor:
        guesses.append(f"Bar 1: it is in {own}, so it is moved to the signature of {key_name(wanted)}.")
    semitones = wanted.tonic - chart.key.tonic + 3 * (wanted.minor - chart.key.minor)
    return replace(chart, guesses=(*chart.guesses, *guesses)), shortest_way(semitones)
