"""The user's solos, from which partners learn."""
