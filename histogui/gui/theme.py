"""Light and dark: the named colours that the style sheet, the icons and painted widgets share."""

from string import Template

from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from histogui.files import RESOURCES
from histogui.gui.glyphs import Glyph

_LIGHT_AND_DARK = {
    "header": ("#16233A", "#0B101A"),
    "header_text": ("#C9D4E5", "#AEBACD"),
    "window": ("#F3F5F8", "#12171F"),
    "panel": ("#FFFFFF", "#1A212C"),
    "stage": ("#DDE2E9", "#0D1117"),
    "line": ("#D9DFE7", "#2C3644"),
    "hover": ("#EBEFF4", "#252E3B"),
    "text": ("#18222F", "#E6EBF2"),
    "muted": ("#586576", "#9AA7B8"),
    "faint": ("#9AA5B3", "#5D6979"),
    "accent": ("#0B6E8A", "#45B8D6"),
    "accent_hover": ("#095A72", "#6BCAE2"),
    "accent_wash": ("#E0F1F6", "#173541"),
    "on_accent": ("#FFFFFF", "#06202A"),
    "call": ("#C75B00", "#FFA63D"),
    "warning": ("#764A00", "#F5CE7A"),
    "warning_wash": ("#FFF3D6", "#3A2F14"),
    "danger": ("#9B1C24", "#FFB3B3"),
    "danger_wash": ("#FDE9EA", "#45202A"),
}
_PALETTE = {
    "Window": "window",
    "WindowText": "text",
    "Base": "panel",
    "AlternateBase": "window",
    "Text": "text",
    "PlaceholderText": "faint",
    "Button": "panel",
    "ButtonText": "text",
    "Highlight": "accent",
    "HighlightedText": "on_accent",
    "Accent": "accent",
    "Link": "accent",
}
_colours = {name: QColor(light) for name, (light, _) in _LIGHT_AND_DARK.items()}
_applied: bool | None = None


def colour(name: str) -> QColor:
    """The live colour: it changes in place with the theme, so whatever holds it follows."""
    return _colours[name]


def icon(name: str, tone: str = "text") -> QIcon:
    """One of the Phosphor icons, by its name."""
    return QIcon(Glyph(name, colour(tone), colour("accent"), colour("faint")))


def logo() -> QIcon:
    return QIcon(str(RESOURCES / "histogui.svg"))


def apply_theme(dark: bool) -> None:
    global _applied
    application = QApplication.instance()
    if dark == _applied or not isinstance(application, QApplication):
        return
    if _applied is None:
        application.setStyle("Fusion")
    _applied = dark
    codes = {name: pair[dark] for name, pair in _LIGHT_AND_DARK.items()}
    for name, code in codes.items():
        _colours[name].setRgb(QColor(code).rgb())
    palette = QPalette(colour("panel"), colour("window"))
    for role, name in _PALETTE.items():
        palette.setColor(QPalette.ColorRole[role], colour(name))
    application.setPalette(palette)
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(codes, resources=RESOURCES.as_posix()))
