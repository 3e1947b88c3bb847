from dataclasses import replace

from miles_bridge.band.styles import swing

STYLE = replace(swing.STYLE, words="shuffle|boogie")
