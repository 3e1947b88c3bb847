"""Ableton Link and MIDI ports."""
