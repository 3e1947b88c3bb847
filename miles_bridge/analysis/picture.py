"""A take's picture: the piano roll over the chords, which `picture.js` draws and plays."""

from __future__ import annotations

from collections.abc import Iterable

from markupsafe import Markup

from miles_bridge.analysis.marks import Mark, marks_of
from miles_bridge.analysis.measures import SIDE_NAMES
from miles_bridge.analysis.pages import render
from miles_bridge.analysis.turns import on_drums
from miles_bridge.music.chords.grammar import pretty
from miles_bridge.music.chords.key import key_name
from miles_bridge.music.notes import Note
from miles_bridge.music.take import Take, Turn


def _notes(notes: Iterable[Note]) -> list[tuple[float, float, int, int]]:
    return [(round(n.onset_beats, 3), round(n.length_beats, 3), n.pitch, n.velocity) for n in notes]


def _turn(turn: Turn, blind: bool) -> dict[str, object]:
    shown: dict[str, object] = {
        "side": turn.side,
        "start": turn.start_beats,
        "end": turn.end_beats,
        "label": "Head" if turn.head else SIDE_NAMES[turn.side] + " on drums" * on_drums(turn),
    }
    if not blind:
        shown["device"] = turn.device
        shown["motifs"] = {"player": _notes(turn.call_motif), "miles": _notes(turn.answer_motif)}
    return shown


def _words(mark: Mark) -> str:
    parts = (mark.title, mark.key and key_name(mark.key), mark.bpm and f"{mark.bpm} bpm")
    return ", ".join(part for part in parts if part)


def picture_data(take: Take, *, blind: bool = False) -> dict[str, object]:
    """Notes, chords, turns and tempo, in beats. It never holds the partner, seed or date; `blind` also leaves out
    the devices and motifs, which only some partners report."""
    changes = take.changes
    return {
        "barlines": changes.barlines_beats,
        "bars": [bar.written_bar for bar in take.bars],
        "marks": [(mark.beat, _words(mark)) for mark in marks_of(take)],
        "tempos": [(tempo.beat, round(tempo.bpm, 3)) for tempo in take.tempos],
        "chords": [
            (beat, pretty(chord), chord.root if chord.bass is None else chord.bass, chord.core, chord.tones)
            for beat, chord in changes.chord_starts
        ],
        "turns": [_turn(turn, blind) for turn in take.turns],
        "notes": {
            "player": _notes(take.player_notes),
            "miles": _notes(take.miles_notes + take.left_hand),
            "drumSolo": _notes(take.drum_solo),
            **{str(part): _notes(notes) for part, notes in take.band_notes.items()},
        },
    }


def picture_html(take: Take, *, blind: bool = False) -> Markup:
    """The picture with its play button, for a page that extends `base.html`."""
    return Markup(render("picture.html", picture=picture_data(take, blind=blind)))
