"""The numbers that reports show, with their names, units and meanings."""

from __future__ import annotations

from typing import NamedTuple

from miles_bridge.music.bars import Side

SIDE_NAMES: dict[Side, str] = {"player": "Player", "miles": "MILES"}
MOST_IN_FULL = 12
"""A report on more takes than this plots the turns of only the latest, which keeps it quick and small."""


class Measure(NamedTuple):
    key: str
    """Its name in JSON and CSV."""
    label: str
    digits: int
    meaning: str


MEASURES = (
    Measure("note_count", "Notes", 1, "Notes in the line of one turn."),
    Measure("density", "Sounding share", 2, "Share of the turn during which a note sounds."),
    Measure("note_range", "Range", 1, "Highest note minus lowest, in semitones."),
    Measure("pitch_deviation", "Pitch deviation", 1, "Standard deviation of the pitches, in semitones."),
    Measure("interval_average", "Interval average", 1, "Mean size of the step from note to note, in semitones."),
    Measure("interval_deviation", "Interval deviation", 1, "Standard deviation of the signed steps, in semitones."),
    Measure("extrema_ratio", "Extrema ratio", 2, "Share of notes on which the line turns round. A scale has 0."),
    Measure("arc_height", "Arc height", 1, "Mean span of a run in one direction, in semitones."),
    Measure("arc_duration_s", "Arc duration, s", 2, "Mean length of a run in one direction."),
    Measure("chord_tone_share", "Chord-tone share", 2, "Share of notes that the chord symbol under them names."),
    Measure("note_share_135", "1-3-5 share", 2, "Share of notes on the root, third or fifth of their bar's key."),
    Measure("ioi_average_s", "Onset gap, s", 2, "Mean time from one note's start to the next."),
    Measure("npvi", "nPVI", 1, "Contrast between neighbouring gaps: 0 for even notes, 67 for triplet swing."),
    Measure("length_deviation_bars", "Length deviation, bars", 3, "Standard deviation of the notes' lengths."),
    Measure("timing_ms", "Behind the beat, ms", 0, "Median lateness of notes on the beat. Negative is ahead."),
    Measure("timing_spread_ms", "Timing spread, ms", 0, "Standard deviation of that lateness. Lower is steadier."),
    Measure("swing_ratio", "Swing ratio", 2, "First eighth over second: 1 is straight, 2 is a triplet feel."),
    Measure("velocity_deviation", "Velocity deviation", 1, "Standard deviation of the MIDI velocities."),
    Measure("edit_distance", "Edit distance", 1, "Token edits from the other side's last turn to this one."),
    Measure("edit_share", "Edit share", 2, "That distance over the longer turn's tokens: 0 is an exact echo."),
)
BY_KEY = {measure.key: measure for measure in MEASURES}

HEADLINES = tuple(
    BY_KEY[key]
    for key in (
        "note_count",
        "note_range",
        "chord_tone_share",
        "extrema_ratio",
        "npvi",
        "edit_share",
        "timing_ms",
        "timing_spread_ms",
        "swing_ratio",
    )
)
"""Those that are plotted."""
