"""Chords and keys, and how they are spelled."""
