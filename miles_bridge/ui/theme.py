"""Colours and the style sheet. The two sides are amber and blue, which differ for colour-blind eyes too."""

from __future__ import annotations

from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from miles_bridge.music.bars import Side

GROUND = "#0e1116"
PANEL = "#171b23"
RAISED = "#242a36"
LINE = "#39414f"
FAINT = "#6b7585"
MUTED = "#a0aaba"
TEXT = "#f1f3f7"
GOOD = "#6fdc9b"
ALARM = "#ff8080"
AMBER = "#ffb547"
BLUE = "#5cc8ff"
SIDE_COLORS: dict[Side, str] = {"player": AMBER, "miles": BLUE}
CORNER_PX = 8


def blend(color: str, share: float, ground: str = PANEL) -> str:
    """An opaque colour that is `share` of `color` over `ground`."""
    over, under = QColor(color).rgb().to_bytes(4), QColor(ground).rgb().to_bytes(4)
    return "#" + bytes(round(a * share + b * (1 - share)) for a, b in zip(over[1:], under[1:], strict=True)).hex()


STYLE_SHEET = f"""
QWidget {{ font-size: 12px; }}
QFrame#panel {{ background: {PANEL}; border-radius: {CORNER_PX}px; }}
QScrollArea, QScrollArea > QWidget > QWidget {{ background: transparent; border: none; }}
QLabel[role="muted"] {{ color: {MUTED}; }}
QLabel[role="title"] {{ font-size: 17px; font-weight: bold; }}
QLabel[role="body"] {{ font-size: 13px; }}
QPushButton {{ background: {RAISED}; border: 1px solid {RAISED}; border-radius: 6px; padding: 5px 8px; outline: 0; }}
QPushButton:hover {{ background: {LINE}; }}
QPushButton:checked {{ background: {blend(BLUE, 0.22)}; border-color: {blend(BLUE, 0.6)}; }}
QPushButton:focus {{ border-color: {TEXT}; }}
QPushButton:disabled {{ color: {FAINT}; background: {PANEL}; border-color: {PANEL}; }}
QPushButton[role="choice"] {{ text-align: left; padding-right: 17px; }}
QPushButton#tune {{ font-size: 14px; font-weight: bold; padding-top: 4px; padding-bottom: 4px; }}
QPushButton[role="primary"] {{ background: {TEXT}; color: {GROUND}; font-weight: bold; }}
QPushButton[role="primary"]:focus {{ border: 2px solid {BLUE}; padding: 4px 7px; }}
QPushButton[role="primary"]:disabled {{ background: {RAISED}; color: {FAINT}; }}
QPushButton[role="quiet"] {{ background: transparent; border-color: transparent; color: {MUTED}; padding: 3px 7px; }}
QPushButton[role="quiet"]:hover, QPushButton[role="quiet"]:focus {{ color: {TEXT}; border-color: {LINE}; }}
QPushButton[role="quiet"]:disabled {{ color: {LINE}; background: transparent; border-color: transparent; }}
QPushButton[role="tempo"] {{ background: transparent; border-color: transparent; padding: 2px 4px; }}
QPushButton[role="tempo"] {{ font-size: 17px; font-weight: bold; }}
QPushButton[role="tempo"]:hover, QPushButton[role="tempo"]:focus {{ border-color: {LINE}; }}
QPushButton[role="rating"]:checked {{ background: {AMBER}; color: {GROUND}; font-weight: bold; }}
QFrame[role="statement"] {{ border: 1px solid transparent; border-radius: 6px; }}
QFrame[role="statement"]:focus {{ border-color: {MUTED}; }}
QLineEdit, QPlainTextEdit, QAbstractSpinBox {{
    background: {GROUND}; border: 1px solid {LINE}; border-radius: 6px; padding: 3px 5px;
}}
QLineEdit:focus, QPlainTextEdit:focus, QAbstractSpinBox:focus {{ border-color: {TEXT}; }}
QCheckBox {{ spacing: 7px; padding: 3px 0; }}
QCheckBox::indicator {{ width: 12px; height: 12px; border: 1px solid {FAINT}; border-radius: 4px; }}
QCheckBox::indicator:checked {{ background: {BLUE}; border-color: {BLUE}; }}
QSlider {{ min-height: 22px; }}
QSlider::groove {{ height: 4px; background: {LINE}; border-radius: 2px; }}
QSlider::handle {{ width: 14px; margin: -5px 0; background: {BLUE}; border-radius: 7px; }}
QSlider::handle:focus {{ background: {TEXT}; }}
QTabWidget::pane {{ border: none; }}
QTabBar {{ outline: 0; }}
QTabBar::tab {{ padding: 4px 6px 5px; color: {MUTED}; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {TEXT}; border-color: {BLUE}; }}
QTabBar::tab:selected:focus {{ border-color: {TEXT}; }}
QTabBar::tab:disabled {{ color: {LINE}; }}
QTreeView {{ background: transparent; border: none; outline: 0; font-size: 13px; }}
QTreeView::item {{ padding: 3px; }}
QTreeView::item:selected {{ background: {blend(BLUE, 0.25)}; color: {TEXT}; }}
QMenu {{ background: {RAISED}; border: 1px solid {LINE}; padding: 4px; menu-scrollable: 1; font-size: 13px; }}
QMenu::item {{ padding: 5px 18px 5px 8px; border-radius: 4px; }}
QMenu::separator {{ height: 1px; margin: 4px 6px; background: {LINE}; }}
QMenu::item:selected {{ background: {LINE}; }}
QToolTip {{ background: {RAISED}; color: {TEXT}; border: 1px solid {LINE}; padding: 4px; }}
QScrollBar:vertical {{ width: 8px; background: transparent; }}
QScrollBar:horizontal {{ height: 8px; background: transparent; }}
QScrollBar::handle {{ background: {LINE}; border-radius: 4px; min-height: 20px; min-width: 20px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
"""


def apply_theme(app: QApplication) -> None:
    palette = QPalette(QColor(RAISED), QColor(GROUND))
    role = QPalette.ColorRole
    for ink in (role.WindowText, role.Text, role.ButtonText, role.HighlightedText):
        palette.setColor(ink, QColor(TEXT))
        palette.setColor(QPalette.ColorGroup.Disabled, ink, QColor(FAINT))
    palette.setColor(role.Base, QColor(GROUND))
    palette.setColor(role.PlaceholderText, QColor(MUTED))
    palette.setColor(role.Highlight, QColor(blend(BLUE, 0.45)))
    app.setStyle("Fusion")
    app.setPalette(palette)


def icon() -> QIcon:
    """A call and its answer."""
    picture = QPixmap(128, 128)
    picture.fill(QColor(GROUND))
    with QPainter(picture) as painter:
        for step in range(3):
            painter.fillRect(12 + 17 * step, 82 - 24 * step, 18, 14, QColor(AMBER))
            painter.fillRect(65 + 17 * step, 34 + 24 * step, 18, 14, QColor(BLUE))
    return QIcon(picture)
