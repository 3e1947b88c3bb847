"""Comparing partners on the same calls."""
