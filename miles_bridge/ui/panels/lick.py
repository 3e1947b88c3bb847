"""One turn as a lick: read it, hear it, practise it, keep it, or ask for another answer and drag that into a DAW."""

from __future__ import annotations

import random
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QVBoxLayout

from miles_bridge.music.lick import Lick, leading_to
from miles_bridge.music.take import Turn
from miles_bridge.music.transpose import shortest_way
from miles_bridge.protocol.practice import Answered, AskAgain, Engraved, KeepLick, LickMode, PlayLick
from miles_bridge.protocol.window import Act
from miles_bridge.takes.recording import Recording
from miles_bridge.ui.lick_choices import Choice, LickChoices
from miles_bridge.ui.lick_keys import LickKeys
from miles_bridge.ui.lick_playback import Attempt, attempt_at, lick_is_playing, round_now
from miles_bridge.ui.scene import Scene
from miles_bridge.ui.views.staff import StaffState, StaffView
from miles_bridge.ui.widgets.fields import SessionLink
from miles_bridge.ui.widgets.parts import ENTER_KEYS, Button, Panel, Picker, row, tooltip
from miles_bridge.ui.widgets.remark import Remark

_SPEEDS = (1.0, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3)
_KEY_STEPS = {0: "One key", 5: "In fourths", 1: "Up by ½", -1: "Down by ½", 2: "Up by tones", -2: "Down by tones"}
_MODES: dict[LickMode, tuple[str, str]] = {
    "once": ("Hear", "Hear it once (Enter)"),
    "loop": ("Loop", "Hear it over and over, and play along"),
    "play-back": ("Play back", "MILES plays it, you play it back, and the notes that matched turn green"),
}
_SCROLL_PX, _TURN_PX = 200, 205


def _picker(name: str) -> Picker:
    picker = Picker(name)
    picker.setToolTip(tooltip(name))
    return picker


class LickPanel(Panel):
    list_wanted, shown = Signal(), Signal()

    def __init__(self, scene: Scene, session: SessionLink) -> None:
        super().__init__()
        self._scene, self._send = scene, session.send
        self.take: Recording | None = None
        """The take in the roll, which a lick's own replay is not."""
        self.kept: tuple[Lick, ...] = ()
        self._choices: LickChoices | None = None
        self._choice: Choice | None = None
        self._picked = self._growing = False
        self._keys: LickKeys | None = None
        self._semitones, self._speed, self._key_step = 0, 1.0, 0
        self._mode: LickMode | None = None
        self._asked: tuple[int, int] | None = None
        """The seed and the turn of the answer that is awaited."""
        self._attempt: tuple[Turn, int, Attempt] | None = None
        self._news = ""
        self.turn, self.speed = _picker("Turn (Left, Right)"), _picker("Speed (-, +)")
        self.key, self.key_step = _picker("Key (Up, Down)"), _picker("How the key moves each time round")
        self.speed.options = {speed: f"{speed:.0%}" for speed in _SPEEDS}
        self.key_step.options = dict(_KEY_STEPS.items())
        self.turn.setMinimumWidth(_TURN_PX)
        self.turn.picked.connect(self._choose)
        for picker, name in ((self.speed, "_speed"), (self.key, "_semitones"), (self.key_step, "_key_step")):
            picker.picked.connect(partial(self._set, name))
        self.modes = {mode: Button(text, partial(self._toggle, mode), tip=tip) for mode, (text, tip) in _MODES.items()}
        for button in self.modes.values():
            button.setCheckable(True)
        self.staff, self.remark = StaffView(), Remark()
        self.another = Button("Another answer", self._ask_again, "quiet", "A new answer to the same call (Ctrl+N)")
        self.keep = Button("Keep", self._keep, "quiet", "Add it to your licks (*)")
        self.licks = Button("Licks", self.list_wanted.emit, "quiet", "The licks that you have kept (I)")
        top = row(self.turn, *self.modes.values(), self.speed, self.key, self.key_step, spacing=4)
        top.insertStretch(1)
        bottom = row(self.remark, self.another, self.keep, self.licks, self.close_button(), spacing=2)
        bottom.setStretch(0, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 6, 6, 3)
        layout.setSpacing(1)
        layout.addLayout(top)
        layout.addWidget(self.staff, 1)
        layout.addLayout(bottom)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._show_turns()

    @property
    def _lick(self) -> Lick | None:
        """In the key that the user chose."""
        return self._keys.moved(self._semitones) if self._keys else None

    def pick(self, beat: float | None) -> bool:
        """Show the turn at that beat of the take, or else the latest answer. False if there is none."""
        choices = self._read_take()
        if choice := choices and (choices.latest() if beat is None else choices.at(beat)):
            self._choose(choice)
        return choice is not None

    def catch_up(self) -> None:
        """The take has gone on. The lick stays in view, even into another take."""
        if self.isVisible() and not lick_is_playing(self._scene):
            self._read_take()
            self._show_turns()
            self.refresh()

    def _read_take(self) -> LickChoices | None:
        if self._choices and self._choices.recording is self.take:
            self._choices.refresh()
        elif self.take:
            self._choices, self._choice, self._asked = LickChoices(self.take), None, None
        return self._choices

    def _show_turns(self) -> None:
        self.turn.options = dict(self._choices.labels().items()) if self._choices else {}
        self.turn.value = self._choice
        self.turn.set_caption(self.turn.options.get(self._choice, self._keys.lick.name if self._keys else "Turn"))

    def show_lick(self, lick: Lick, choice: Choice | None = None) -> None:
        self._choice, self._picked, self._growing = choice, True, False
        if self._keys is None or lick != self._keys.lick:
            self._keys, self._semitones = LickKeys(lick, self._send), 0
            self.key.options = self._keys.names()
            self.staff.scrolled_px = 0.0
        self._show_turns()
        self._changed()

    def show_engraved(self, engraved: Engraved) -> None:
        if self._keys:
            self._keys.receive(engraved)
        self.refresh()

    def show_answer(self, answered: Answered) -> None:
        if self._asked and self._choices and self._asked[0] == answered.seed:
            turn, self._asked = self._asked[1], None
            if answered.lick and (choice := self._choices.add_answer(turn, answered.lick)):
                self._choose(choice)
                if self.isVisible() and not self._scene.running:
                    self._play("once")
            elif answered.lick:
                self._news = "The partner gave the same answer again"
            self.refresh()

    def forget_attempt(self) -> None:
        self._attempt, self._news = None, ""

    def refresh(self) -> None:
        """Bring the staff and the controls up to the music."""
        if not self.isVisible():
            return
        if self._growing and self._choices and self._choice and self._choices.finished(self._choice, self._scene.beat):
            self._choices.refresh()
            self._choose(self._choice)
        now = self._lick and round_now(self._scene, self._lick)
        semitones = shortest_way(self._semitones + (now.semitones if now else 0))
        engraved = self._keys.engraved(semitones) if self._keys else None
        if now and self._keys and self._mode != "once":
            self._keys.engraved(shortest_way(semitones + self._key_step))
        if now and now.turn.side == "player" and now.beat >= 0:
            self._attempt = now.turn, semitones, Attempt((), 0)
        marks = self._marks(semitones, now is not None)
        self.staff.present(StaffState(engraved, self._in_place_of_staff(engraved), now.beat if now else None, marks))
        self._show_controls(semitones, engraved)

    def _marks(self, shown_semitones: int, playing: bool) -> tuple[bool | None, ...]:
        """Those of the player's last go stay until the next, or until the key moves."""
        if self._attempt is None or self._keys is None:
            return ()
        turn, semitones, attempt = self._attempt
        engraved = self._keys.engraved(semitones)
        if playing and engraved and engraved.staff and turn.start_beats <= self._scene.beat < turn.end_beats + 1:
            attempt = attempt_at(self._scene, turn, engraved.staff)
            self._attempt, self._news = (turn, semitones, attempt), attempt.words
        return attempt.marks if semitones == shown_semitones else ()

    def _in_place_of_staff(self, engraved: Engraved | None) -> str:
        if self._lick is None:
            return "Play a take, and then click a turn in the roll to see it here."
        if self._lick.drums:
            return "A turn on the drums is not written out. You can hear it and drag it."
        return engraved.trouble if engraved else "Writing it out…"

    def _show_controls(self, semitones: int, engraved: Engraved | None) -> None:
        lick, in_take = self._lick, self._scene.running and not self._scene.replaying
        sounds = lick is not None and bool(lick.notes or lick.drums)
        for mode, button in self.modes.items():
            button.setEnabled(sounds and not in_take and not (mode == "play-back" and lick and lick.drums))
            button.setChecked(mode == self._mode and lick_is_playing(self._scene))
        for picker, value in ((self.speed, self._speed), (self.key, semitones), (self.key_step, self._key_step)):
            picker.setEnabled(lick is not None)
            picker.value = value
            if (caption := picker.options.get(value, "Key")) != picker.caption:
                picker.set_caption(caption)
        self.turn.setEnabled(bool(self.turn.options))
        answers = self._choices and self._choice and self._choices.turn(self._choice).side == "miles"
        self.another.setEnabled(bool(answers) and self._asked is None)
        kept = lick in self.kept
        self.keep.setEnabled(sounds)
        self.keep.setText("★ Kept" if kept else "Keep")
        self.remark.say("Thinking…" if self._asked else self._news or _advice(engraved, in_take))

    def _choose(self, choice: Choice) -> None:
        assert self._choices is not None
        self.show_lick(self._choices.lick(choice), choice)
        self._growing = not self._choices.finished(choice, self._scene.beat)

    def _set(self, name: str, value: object) -> None:
        setattr(self, name, value)
        self._changed()

    def _changed(self) -> None:
        """A lick that is playing starts again with the change."""
        self.forget_attempt()
        if self._mode and lick_is_playing(self._scene):
            self._play(self._mode)
        self.refresh()

    def _toggle(self, mode: LickMode) -> None:
        if mode == self._mode and lick_is_playing(self._scene):
            self._send(Act("stop"))
        else:
            self._play(mode)
        self.refresh()

    def _play(self, mode: LickMode) -> None:
        self._mode = mode
        if self._lick:
            self._send(PlayLick(self._lick, mode, self._speed, self._key_step))

    def _ask_again(self) -> None:
        assert self._choices is not None and self._choice is not None
        self._asked = random.randrange(1_000_000), self._choice.turn
        self._send(AskAgain(leading_to(self._choices.take, self._choices.turn(self._choice)), self._asked[0]))
        self.refresh()

    def _keep(self) -> None:
        if self._lick and self._lick not in self.kept:
            self._send(KeepLick(self._lick))

    def _step(self, picker: Picker, by: int) -> None:
        values = list(picker.options)
        if picker.isEnabled() and picker.value in values and 0 <= (at := values.index(picker.value) + by) < len(values):
            picker.picked.emit(values[at])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key
        actions: dict[Qt.Key, Callable[[], None]] = {
            **dict.fromkeys(ENTER_KEYS, self.modes["once"].click),
            key.Key_Left: partial(self._step, self.turn, -1),
            key.Key_Right: partial(self._step, self.turn, 1),
            key.Key_Up: partial(self._step, self.key, -1),
            key.Key_Down: partial(self._step, self.key, 1),
            key.Key_Minus: partial(self._step, self.speed, 1),
            **dict.fromkeys((key.Key_Plus, key.Key_Equal), partial(self._step, self.speed, -1)),
            key.Key_Home: partial(self.staff.scroll_by, -_SCROLL_PX),
            key.Key_End: partial(self.staff.scroll_by, _SCROLL_PX),
            key.Key_Asterisk: self.keep.click,
        }
        if event.matches(QKeySequence.StandardKey.New):
            self.another.click()
        elif action := actions.get(key(event.key())):
            action()
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        """Opened by its key, it shows the latest answer."""
        self.shown.emit()
        if not (event.spontaneous() or self._picked):
            self.pick(None)
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._picked = False
            if lick_is_playing(self._scene):
                self._send(Act("stop"))


def _advice(engraved: Engraved | None, in_take: bool) -> str:
    if in_take:
        return "Stop the take to hear it"
    if engraved is None or not engraved.clip:
        return engraved.trouble if engraved else ""
    return (
        "Drag it into your DAW, a bar early for the pickup" if engraved.lick.pickup_beats else "Drag it into your DAW"
    )
