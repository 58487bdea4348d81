"""Icons from the Phosphor font that QtAwesome installs.

That package is not imported: it sets up every class of Qt and twelve fonts, which would be a
quarter of the wait for a slide's first picture.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

_SHARE_OF_HEIGHT = 0.875


class Glyph(QIconEngine):
    """The colours are read at each painting, so live ones are followed."""

    def __init__(self, name: str, usual: QColor, checked: QColor, disabled: QColor) -> None:
        super().__init__()
        self._family, codes = _phosphor()
        self._name, self._text = name, chr(int(codes[name], 16))
        self._colours = usual, checked, disabled

    def clone(self) -> Glyph:
        return Glyph(self._name, *self._colours)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        usual, checked, disabled = self._colours
        enabled = checked if state == QIcon.State.On else usual
        font = QFont(self._family)
        font.setPixelSize(max(1, round(_SHARE_OF_HEIGHT * rect.height())))
        painter.save()
        painter.setFont(font)
        painter.setPen(disabled if mode == QIcon.Mode.Disabled else enabled)
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self._text)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            self.paint(painter, picture.rect(), mode, state)
        return picture


@cache
def _phosphor() -> tuple[str, dict[str, str]]:
    """The font's family, and each icon's code point in hexadecimal."""
    package = find_spec("qtawesome")
    assert package
    assert package.origin
    folder = Path(package.origin).with_name("fonts")
    font, codes = (next(folder.glob(f"phosphor-*.{suffix}")) for suffix in ("ttf", "json"))
    (family, *_) = QFontDatabase.applicationFontFamilies(
        QFontDatabase.addApplicationFontFromData(font.read_bytes())
    )
    return family, json.loads(codes.read_bytes())
