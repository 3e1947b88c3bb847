"""Sorting what arrives: the player's notes, echoes, floods and controllers."""
