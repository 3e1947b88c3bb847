"""iReal Pro links and playlists."""
