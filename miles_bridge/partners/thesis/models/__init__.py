"""Sequence models that know nothing of music."""
