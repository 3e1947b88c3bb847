from urllib.parse import quote

import pytest

from miles_bridge.errors import MilesError
from miles_bridge.formats.charts import load_chart, song_titles
from miles_bridge.music.chart import Key
from tests.formats.scores import grid, ireal_link, ireal_song

LONG = "{*AT44C^7   |A-7 D7 |D-7   | x  |N1E-7 A7b9 |D-7 G7alt }        |N2C69   | x  ][*BF#h7   |B7#9#5   Z "
PLAYLIST = ireal_link(
    ireal_song(LONG, "Café Étoile, The"), ireal_song("[F   Z", "Blue One"), ireal_song("[G   Z", "Blue Two")
)


def chart(music, **fields):
    return load_chart(ireal_link(ireal_song(music, **fields)))


@pytest.mark.parametrize(
    ("music", "expected"),
    [
        ("[T44C^7 A-7 |D-7  G7|sC,D,E,F|lppG7 Z", "Cmaj7 Am7@2 | Dm7 G7@3 | C D@1 E@2 F@3 | F G7@2"),
        ("[C |D E |F,G,A,B,Z", "C | D E@2 | F G@1 A@2 B@3"),
        ("[T34C D |C sD,E,|T54C D |T68C D |T12C D Z", "C D@2 | C D@1 E@2 | C D@3 | C D@1.5 | C D@3"),
        ("[C D | x  |E   | r|    |F   Z", "C D@2 | C D@2 | E | C D@2 | E | F"),
        ("[C   |    |n   |D-,W/C,pp Z", "C | C | N.C. | Dm Dm/C@1"),
        ("[C*7+*   |fD7susadd3 U  Z", "C7#5 | D7add4"),
        ("{C   |<3x>D   }Y    [E   Z", "C | D | C | D | C | D | E"),
        ("{C   |N1D   }    |N2E<Fine>   ][F<D.C. al 2nd End.>   |G   ]", "C | D | C | E | F | G | C | E"),
        ("{C   |N1D   }|N2E   ][F<D.C. al 3rd ending>   ]Y|N3G   Z", "C | D | C | E | F | C | G"),
        ("[G   ][SC  Q |D<D.S. al Coda>   ]   YQ[E   Z", "G | C | D | C | E"),
        ("[*iG   ][*vA   ][*AC  Q |D   Z  Y[QE   Z", "C | D"),
    ],
)
def test_cells(music, expected):
    assert grid(chart(music)) == expected


def test_a_scrambled_song():
    song = chart(LONG, style="Bossa Nova", key="A-", tempo=144)
    first = "Cmaj7 | Am7 D7@2 | Dm7 | Dm7"
    assert grid(song) == f"{first} | Em7 A7b9@2 | Dm7 G7alt@2 | {first} | C6/9 | C6/9 | F#m7b5 | B7#5#9"
    assert (song.key, song.tempo_bpm, song.feel, song.composer) == (Key(9, True), 144, "straight", "Anne Nobody")


def test_the_old_scheme_gives_the_same_chart():
    assert load_chart("irealbook://" + quote(f"Tune=Nobody Anne=Medium Swing=C=n={LONG}")) == chart(LONG)


def test_the_key_and_groove_picked_in_the_app_are_played():
    song = chart("[A-7   Z", key="A-", playing_key=3, groove="Latin-Brazil: Samba")
    assert (grid(song), song.key, song.feel) == ("Cm7", Key(0, True), "straight")
    assert "picked in iReal Pro" in song.guesses[0]


def test_alternate_chords_are_named_and_not_played():
    song = chart("[C   |D(F#h7)   Z")
    assert (grid(song), song.guesses) == ("C | D", ("Bar 2: the small alternate chords are left out.",))


@pytest.mark.parametrize(
    "content",
    [
        PLAYLIST,
        "\ufeff" + PLAYLIST + "\r\n",
        PLAYLIST.encode("utf-16"),
        "\n".join(PLAYLIST[i : i + 72] for i in range(0, len(PLAYLIST), 72)),
        f'<html><a href="{PLAYLIST}">My list</a> <a href="https://example.com">x</a></html>',
        f"<HTML><A HREF='{PLAYLIST}'>My list</A></HTML>",
        f"<a href={PLAYLIST}>My list</a>",
        PLAYLIST.replace("irealb", "IREALB"),
    ],
    ids=range(8),
)
def test_playlists_as_saved(saved, content):
    source = saved(content, "list.html")
    assert song_titles(source) == ["Café Étoile, The", "Blue One", "Blue Two"]
    for title in ("the cafe etoile", "CAFÉ ÉTOILE, THE", "Cafe\u0301"):
        assert load_chart(source, song=title).bars == chart(LONG).bars


@pytest.mark.parametrize(
    ("link", "song", "cause"),
    [
        (PLAYLIST, None, "playlist of 3 songs; pick one with --song"),
        (PLAYLIST, "Blue", "did you mean 'Blue One' or 'Blue Two'"),
        (PLAYLIST, "Blue Onne", "did you mean 'Blue One'"),
        (ireal_link(ireal_song(LONG))[:-40], None, "cut short"),
        ("irealb://nothing", None, "holds no song"),
        (ireal_link(ireal_song("[C   |D8   Z")), None, "'Tune', bar 2: unknown chord 'D8'"),
        (ireal_link(ireal_song("[C   |H7   Z")), None, "bar 2: unknown"),
        (ireal_link(ireal_song("[n   Z")), None, "no chord symbols"),
    ],
    ids=range(8),
)
def test_refusals(link, song, cause):
    with pytest.raises(MilesError, match=f"^iReal link: .*{cause}"):
        load_chart(link, song=song)


def test_two_songs_of_one_title_can_each_be_picked():
    link = ireal_link(ireal_song("[F   Z", "Blues"), ireal_song("[G   Z", "Blues"))
    assert song_titles(link) == ["Blues", "Blues (2)"]
    assert [load_chart(link, song=title).bars[0].chords[0].chord.symbol for title in song_titles(link)] == ["F", "G"]
