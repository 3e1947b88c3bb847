from dataclasses import replace

from miles_bridge.band.styles import bossa

STYLE = replace(bossa.STYLE, words="pop|country|folk")
