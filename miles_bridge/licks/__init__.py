"""Licks: writing one out, practising it, keeping it, and handing it to other programs."""
