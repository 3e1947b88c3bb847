"""The options that come from the settings' declarations."""

import argparse
import re

import pytest

from miles_bridge.cli.main import COMMANDS, main
from miles_bridge.cli.options import add_settings, applied, changes_from
from miles_bridge.protocol.settings import DECLARED, Settings
from miles_bridge.protocol.settings.declare import JointOption

MUSIC = "--partner --seed --response --density --adventure --range --solo --artist --trade --first --head --choruses "
MUSIC += "--feel --tempo --band-style --mute --key-step --tempo-step "
PORTS = "--midi-api --out --band-out "
RIG = PORTS + "--in --sync --count-in --form-start --quantum --start-on-note --share-transport --input-latency "
RIG += "--output-latency --cc "


def given(words, stored=None):
    add_settings(parser := argparse.ArgumentParser(), "play")
    return applied(stored or Settings(), changes_from(parser.parse_args(words.split())))


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("play", MUSIC + RIG),
        ("demo", MUSIC + PORTS + "--count-in --sync"),
        ("answer", MUSIC + "--form-start"),
        ("replay", PORTS),
        ("doctor", PORTS + "--in --sync"),
        ("ports", "--midi-api"),
        ("study run", RIG),
        ("analyze", "--trade --first --head --form-start --feel"),
    ],
)
def test_each_command_has_the_options_that_the_manual_gives_it(command, flags, capsys):
    with pytest.raises(SystemExit):
        main([*command.split(), "--help"])
    assert set(re.findall(r"^  (--[\w-]+)", capsys.readouterr().out, re.MULTILINE)) >= set(flags.split())


@pytest.mark.parametrize(
    ("words", "changes"),
    [
        ("--trade 8,4,2", {"trade_bars": 8, "later_trades": (4, 2)}),
        ("--trade Chorus,4", {"trade_bars": 0, "later_trades": (4,)}),
        ("--trade 2", {"trade_bars": 2, "later_trades": ()}),
        ("--key-step -5 --tempo-step 7.5 --tempo 90", {"key_step": -5, "tempo_step_bpm": 7.5, "tempo_bpm": 90}),
        ("--range Bb2-84", {"lowest_pitch": 46, "highest_pitch": 84}),
        ("--mute Bass,drums --midi-api JACK", {"muted_parts": ("bass", "drums"), "midi_api": "jack"}),
        ("--cc start=20 --cc trade=21", {"cc": {"panic": 30, "start": 20, "trade": 21}}),
        ("--start-on-note --first miles", {"start_on_note": True, "first": "miles"}),
    ],
)
def test_options_change_only_their_own_settings(words, changes):
    stored = Settings(later_trades=(1,), cc={"stop": 20, "panic": 30})
    assert given(words, stored) == stored.changed(changes)


@pytest.mark.parametrize("words", ["--trade=", "--trade 8,0", "--trade 8,x", "--key-step 1.5", "--cc start"])
def test_what_cannot_be_read_is_refused_with_what_the_option_takes(words, capsys):
    with pytest.raises(SystemExit):
        given(words)
    assert re.search(r"argument --[\w-]+: takes ", capsys.readouterr().err)


def test_the_declarations_name_real_commands_and_true_defaults():
    for setting in DECLARED.values():
        assert set(setting.commands) <= set(COMMANDS)
        if isinstance(option := setting.option, JointOption):
            assert option.read(re.search(r"default: (.*)\)", option.help)[1])[setting.name] == setting.default
