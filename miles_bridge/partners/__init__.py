"""The algorithms that answer a call."""
