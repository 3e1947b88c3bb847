from dataclasses import replace

from miles_bridge.band.styles import bossa

STYLE = replace(bossa.STYLE, words="funky?|fusion|soul|disco|boogaloo|r ?[&n] ?b|hip[- ]?hop|motown|reggae")
