"""MusicXML lead sheets."""
