"""What opens in the piano roll's place."""
