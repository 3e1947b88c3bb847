"""Features of takes, and reports on them."""
