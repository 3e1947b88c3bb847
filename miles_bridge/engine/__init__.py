"""Turns, listening and scheduling, free of real clocks and ports."""
