"""Keys as the panels write them."""

from __future__ import annotations


def short_key(name: str) -> str:
    """Such as B♭m for the name "Bb minor"."""
    tonic, _, mode = name.partition(" ")
    return tonic.replace("b", "♭").replace("#", "♯") + "m" * (mode == "minor")
