"""Typed charts."""
