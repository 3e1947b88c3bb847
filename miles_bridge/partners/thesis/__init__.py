"""The thirteen algorithms of the MILES thesis."""
