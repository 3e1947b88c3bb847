import shlex
from pathlib import PurePosixPath

import pytest

from miles_bridge.errors import command_line


@pytest.mark.parametrize("word", ["my study", "Bird's tune", 'a "b"', "$HOME; ls", "Am7 | D7", "", "étude"])
def test_a_posix_shell_reads_each_word_back(word):
    assert shlex.split(command_line("miles", word, 4, windows=False)) == ["miles", word, "4"]


def test_plain_words_stay_bare():
    assert command_line("miles", "--bars", "1-4", PurePosixPath("a/b.mid"), windows=False) == "miles --bars 1-4 a/b.mid"


@pytest.mark.parametrize(
    ("word", "written"),
    [
        (r"C:\takes\étude.mid", r"C:\takes\étude.mid"),
        (r"C:\My Takes\Bird's", '"C:\\My Takes\\Bird\'s"'),
        ("R&B", '"R&B"'),
        ("8,4", '"8,4"'),
        ("", '""'),
        ("My Takes\\", '"My Takes\\\\"'),
        ('say "hi"', '"say ""hi"""'),
    ],
)
def test_windows_gets_double_quotes(word, written):
    assert command_line("miles", word, windows=True) == f"miles {written}"
