"""Charts in the formats of other programs, one reader each."""
