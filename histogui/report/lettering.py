"""Text for the page. It is never taken for markup, and each character gets a font that has it.

The fonts come with HistoGUI and are embedded, since no workstation's own can be counted on.
"""

import unicodedata
from functools import cache
from itertools import groupby
from pathlib import Path
from xml.sax.saxutils import escape

import matplotlib
from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph

from histogui.files import RESOURCES

REGULAR, BOLD, _SYMBOLS, _CHINESE = "report", "report-bold", "report-symbols", "report-chinese"
INK, MUTED, LINE = HexColor("#1B2430"), HexColor("#5A6575"), HexColor("#D3D9E1")
CALLED = HexColor("#B84E00")

_NEEDS_SHAPING = range(0x0590, 0x10A0)  # from Hebrew to Myanmar
_VARIATION_SELECTORS = range(0xFE00, 0xFE10), range(0xE0100, 0xE01F0)


def _style(size: float, font: str = REGULAR, **more: object) -> ParagraphStyle:
    style = ParagraphStyle("", fontName=font, fontSize=size, leading=1.38 * size, textColor=INK)
    vars(style).update(more)
    return style


_STYLES = {
    "title": _style(20, BOLD, spaceAfter=2),
    "part": _style(12, BOLD),
    "verdict": _style(13, BOLD),
    "heading": _style(9.5, BOLD, spaceBefore=11, spaceAfter=3, keepWithNext=True),
    "body": _style(9, spaceAfter=2),
    "muted": _style(9, textColor=MUTED, spaceAfter=2),
    "note": _style(7.5, textColor=MUTED, spaceBefore=3, spaceAfter=2),
    "lead": _style(7.5, textColor=MUTED, spaceAfter=4, keepWithNext=True),
    "cell": _style(8),
    "strong": _style(8, BOLD),
    "header": _style(7, BOLD, textColor=MUTED),
    "small": _style(7),
    "faint": _style(7, textColor=MUTED),
    "called": _style(7, BOLD, textColor=CALLED),
}


def text(words: str, role: str = "body", *, right: bool = False) -> Paragraph:
    fonts()
    style = _STYLES[role]
    if right:
        style = ParagraphStyle("", style, alignment=TA_RIGHT)
    lines = unicodedata.normalize("NFC", words).splitlines()
    return Paragraph("<br/>".join(_markup(line, style.fontName) for line in lines), style)


def narrowest(title: str) -> float:
    """The width in which a table's header breaks no word."""
    return float(text(title, "header").minWidth())


def shortened(name: str, letters: int) -> str:
    """On one line, for a place that cannot grow."""
    name = " ".join(name.split())
    return name if len(name) <= letters else f"{name[:letters]}…"


def unprintable(words: str) -> bool:
    """Whether some character would be printed as its Unicode number."""
    letters = _visible(unicodedata.normalize("NFC", words))
    return any(_font_for(letter, REGULAR) is None for letter in letters)


@cache
def fonts() -> dict[str, frozenset[int]]:
    """Registers them, and returns the characters of each."""
    paths = {
        REGULAR: RESOURCES / "fonts" / "NotoSans-Regular.ttf",
        BOLD: RESOURCES / "fonts" / "NotoSans-Bold.ttf",
        _SYMBOLS: Path(matplotlib.get_data_path()) / "fonts" / "ttf" / "DejaVuSans.ttf",
        _CHINESE: RESOURCES / "fonts" / "DroidSansFallbackFull.ttf",
    }
    held = {}
    for name, path in paths.items():
        font = TTFont(name, str(path))
        pdfmetrics.registerFont(font)
        held[name] = frozenset(code for code, glyph in font.face.charToGlyph.items() if glyph)
    return held


def _markup(line: str, main: str) -> str:
    runs = []
    for font, letters in groupby(_visible(line), lambda letter: _font_for(letter, main)):
        run = "".join(letter if font else f"[U+{ord(letter):04X}]" for letter in letters)
        runs.append(
            escape(run) if font in (main, None) else f'<font name="{font}">{escape(run)}</font>'
        )
    return "".join(runs)


def _visible(line: str) -> str:
    return "".join(
        " " if letter.isspace() else letter
        for letter in line
        if unicodedata.category(letter) != "Cf"
        and not any(ord(letter) in selectors for selectors in _VARIATION_SELECTORS)
    )


def _font_for(letter: str, main: str) -> str | None:
    # Letters that join or run leftwards would come out as another name, which is worse than none.
    leftwards = unicodedata.bidirectional(letter) in ("R", "AL")
    if leftwards or ord(letter) in _NEEDS_SHAPING or unicodedata.category(letter) == "Cc":
        return None
    return next((font for font in (main, _SYMBOLS, _CHINESE) if ord(letter) in fonts()[font]), None)
