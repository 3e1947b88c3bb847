"""Small parts that views and panels share."""
