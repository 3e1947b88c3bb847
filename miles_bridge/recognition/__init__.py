"""Recognising chords from notes, in a MIDI file or live from the DAW."""
