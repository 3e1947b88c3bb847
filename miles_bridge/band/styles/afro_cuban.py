from dataclasses import replace

from miles_bridge.band.styles import bossa

STYLE = replace(bossa.STYLE, words="afro|cuban?|cha[- ]?cha|mambo|r[h]?umba|salsa|songo|montuno|guaguanc[oó]|bemb[eé]")
