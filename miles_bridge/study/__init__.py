"""Blind listening studies and their statistics."""
