"""Notes, chords, charts and takes as plain values. Time is in quarter-note beats."""
