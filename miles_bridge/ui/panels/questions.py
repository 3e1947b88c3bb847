"""Questions from the session: consent, ratings and closing thoughts."""

from __future__ import annotations

from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QButtonGroup, QFrame, QPlainTextEdit, QVBoxLayout, QWidget

from miles_bridge.protocol.window import Form, FormReply
from miles_bridge.ui.widgets.parts import Button, Panel, label, row, scrolling

_SCALE = ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree")


class Statement(QFrame):
    """Keys 1 to 5 rate it and move on; Up and Down move without rating."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.setProperty("role", "statement")
        self.setAccessibleName(text)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.buttons = QButtonGroup(self)
        layout = row(label(text, "body", wrap=True), spacing=4)
        layout.setStretch(0, 1)
        layout.setContentsMargins(8, 2, 2, 2)
        for rating, meaning in enumerate(_SCALE, 1):
            button = Button(str(rating), role="rating", tip=meaning)
            button.setCheckable(True)
            button.setFixedWidth(36)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.buttons.addButton(button, rating)
            layout.addWidget(button)
        self.setLayout(layout)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if Qt.Key.Key_1 <= event.key() <= Qt.Key.Key_5:
            if not event.isAutoRepeat():
                self.buttons.button(event.key() - Qt.Key.Key_0).click()
                self.focusNextChild()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.focusNextPrevChild(event.key() == Qt.Key.Key_Down)
        else:
            super().keyPressEvent(event)


class FormPage(Panel):
    """Focus never starts on a button, so that a stray Space or Enter answers nothing."""

    replied = Signal(object)

    def __init__(self, form: Form) -> None:
        super().__init__()
        self.form = form
        self.statements = [Statement(text) for text in form.statements]
        self.comment = QPlainTextEdit(tabChangesFocus=True)
        self.comment.setAccessibleName(form.comment_label)
        self.comment.setMinimumHeight(44)
        self.comment.setMaximumHeight(60 if form.statements else 200)
        content = QWidget()
        body = QVBoxLayout(content)
        body.setContentsMargins(0, 0, 6, 0)
        body.setSpacing(3)
        if form.text:
            body.addWidget(label(form.text, "body", wrap=True))
        if form.statements:
            body.addLayout(row(None, label("Keys 1 (strongly disagree) to 5 (strongly agree)", "muted")))
        for statement in self.statements:
            body.addWidget(statement)
            statement.buttons.idClicked.connect(self._check)
        if form.comment_label:
            body.addWidget(label(form.comment_label, "body", wrap=True))
            body.addWidget(self.comment)
        body.addStretch()
        area = scrolling(content)
        self.accept = Button(form.accept_label, lambda: self._reply(True), "primary", "Ctrl+Enter")
        self.decline = Button(form.decline_label, lambda: self._reply(False))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 12, 10, 10)
        layout.addWidget(label(form.title, "title", wrap=True))
        layout.addWidget(area, 1)
        layout.addLayout(row(None, self.decline, self.accept))
        self.decline.setVisible(bool(form.decline_label))
        order: list[QWidget] = [*self.statements, *([self.comment] if form.comment_label else [])]
        if not order:
            area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            order.append(area)
        order += [self.accept, self.decline]
        for before, after in pairwise(order):
            self.setTabOrder(before, after)
        self.first_field = order[0]
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), self).activated.connect(self.accept.click)
        self._check()

    def _ratings(self) -> tuple[int, ...]:
        return tuple(statement.buttons.checkedId() for statement in self.statements)

    def _check(self) -> None:
        self.accept.setEnabled(all(rating > 0 for rating in self._ratings()))

    def _reply(self, accepted: bool) -> None:
        answers = (self._ratings(), self.comment.toPlainText().strip()) if accepted else ((), "")
        self.replied.emit(FormReply(self.form.name, accepted, *answers))
