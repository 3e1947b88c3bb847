from dataclasses import replace

from miles_bridge.band.styles import bossa

STYLE = replace(bossa.STYLE, words="samba|bai[aã]o|choro|partido alto|afox[eé]|frevo|calypso")
