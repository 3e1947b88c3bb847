"""The declarations, and all that comes from them."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path
from typing import get_args

import pytest

import miles_bridge
from miles_bridge.engine.input.cc_mapping import CcMapping
from miles_bridge.music.exchange import Controls
from miles_bridge.protocol.settings import ACTIONS, DECLARED, KNOBS, Action, Settings, mappable
from miles_bridge.protocol.settings.declare import SettingError

NEW_SETTING = """
    groove: float = setting(0.25, Share(), "Groove", "how hard it swings", "--groove", knob="groove")
"""
USE_IT = """
import argparse, json, pathlib
from PySide6.QtWidgets import QApplication, QSlider
from miles_bridge.app.settings_file import read_settings, store_settings
from miles_bridge.cli import answer, options, play
from miles_bridge.engine.input.cc_mapping import CcMapping
from miles_bridge.protocol.settings import Settings
from miles_bridge.ui.panels.settings import SettingsPanel
from miles_bridge.ui.widgets.fields import SessionLink

def given(command, words):
    command.configure(parser := argparse.ArgumentParser())
    return options.applied(Settings(), options.changes_from(parser.parse_args(words.split())))

store_settings(path := pathlib.Path("settings.toml"), {"groove": 0.75})
application, sent = QApplication([]), []
panel = SettingsPanel(SessionLink(sent.append))
panel.show()
panel.findChild(QSlider, "groove").setValue(40)
panel.show_tab("MIDI learn")
print(json.dumps({
    "option": given(answer, "blues in.mid -o out.mid --groove 0.5").groove,
    "file": read_settings(path)[0].groove,
    "controller": CcMapping().command((0xB0, 21, 127), given(play, "--cc groove=21")).changes,
    "field": sent[0].changes,
    "learn": panel.findChild(object, "learn groove").text(),
}))
"""


def turned(settings, knob, position):
    command = CcMapping().command((0xB0, 20, position), settings.changed({"cc": {knob: 20}}))
    return settings.changed(command.changes) if command else settings


def test_one_new_line_gives_an_option_a_file_key_a_controller_and_a_field(tmp_path):
    package = shutil.copytree(Path(miles_bridge.__file__).parent, tmp_path / "miles_bridge")
    page = package / "protocol/settings/partner.py"
    page.write_text(page.read_text(encoding="utf-8") + NEW_SETTING, encoding="utf-8")
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "PYTHONPATH": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", USE_IT], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "option": 0.5,
        "file": 0.75,
        "controller": {"groove": 1.0},
        "field": {"groove": 0.4},
        "learn": "Learn",
    }


def test_the_declarations_agree_with_themselves():
    assert set(DECLARED) == {field.name for field in fields(Settings)}
    assert Settings().changed({name: setting.default for name, setting in DECLARED.items()}) == Settings()
    assert set(ACTIONS) == set(get_args(Action))
    assert len(mappable()) == len(ACTIONS) + sum(bool(setting.knob) for setting in DECLARED.values())
    assert all(mappable().values())


def test_a_partner_gets_its_controls_by_name():
    assert Settings().controls == Controls()
    assert Settings(density=0.1, highest_pitch=80).controls == Controls(density=0.1, highest_pitch=80)


@pytest.mark.parametrize(
    ("name", "value", "wanted"),
    [
        ("key_step", 12, "a whole number from -11 to 11"),
        ("key_step", 1.5, "a whole number"),
        ("key_step", True, "a whole number"),
        ("key_step", None, "a whole number"),
        ("tempo_bpm", float("nan"), "a number from 20 to 999"),
        ("later_trades", [4, 300], "a list, each item a number of bars from 1 to 256"),
        ("band_style", "polka", "one of .*bossa"),
        ("muted_parts", "bass", "a list"),
        ("cc", {"start": 120}, "from 0 to 119"),
        ("on_top", 1, "true or false"),
    ],
)
def test_a_bad_value_is_refused_with_its_setting_and_its_limits(name, value, wanted):
    with pytest.raises(SettingError, match=f"^{name} takes .*{wanted}") as caught:
        Settings().changed({"density": 1, name: value})
    assert pickle.loads(pickle.dumps(caught.value)).name == name


@pytest.mark.parametrize("knob", KNOBS)
def test_every_position_of_a_knob_is_a_valid_value(knob):
    values = {getattr(turned(Settings(), knob, position), KNOBS[knob].name) for position in range(128)}
    assert len(values) > 1


def test_the_trade_knob_replaces_a_list_of_lengths():
    settings = turned(Settings(trade_bars=1, later_trades=(4, 2)), "trade", 0)
    assert (settings.trade_bars, settings.later_trades) == (1, ())
