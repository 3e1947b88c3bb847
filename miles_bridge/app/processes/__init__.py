"""The child processes, and the channels to them."""
