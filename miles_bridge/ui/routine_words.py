"""Keys, passages and routines in a musician's words."""

from __future__ import annotations

from miles_bridge.music.chart import Key
from miles_bridge.music.chords.key import key_name
from miles_bridge.protocol.settings import Settings

KEY_STEPS = {
    5: "Up a fourth",
    7: "Up a fifth",
    1: "Up a semitone",
    -1: "Down a semitone",
    2: "Up a tone",
    -2: "Down a tone",
    3: "Up a minor third",
}


def key_label(key: Key) -> str:
    tonic, mode = key_name(key).split()
    return f"{tonic.replace('b', '♭').replace('#', '♯')} {mode}"


def passage_words(passage: tuple[int, int] | None) -> str:
    if passage is None:
        return ""
    return f"Looping bar {passage[0]}" if passage[0] == passage[1] else "Looping bars {}–{}".format(*passage)


def routine_words(settings: Settings) -> str:
    """What changes at each new chorus."""
    step, bpm = settings.key_step, settings.tempo_step_bpm
    key = KEY_STEPS.get(step, f"{step:+} semitones").lower() if step else ""
    words = ["random key" if settings.random_key else key, f"{bpm:+g} bpm" if bpm else "", "swap" * settings.swap_lead]
    return f"Each chorus: {', '.join(filter(None, words))}" if any(words) else ""
