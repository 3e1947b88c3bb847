"""Where the song is: Link, MIDI clock and MILES's own clock."""
