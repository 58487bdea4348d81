"""The page, and the blocks that fill it. Lengths are in points."""

from collections.abc import Sequence
from pathlib import Path

from reportlab import rl_config
from reportlab.lib.colors import Color, HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BaseDocTemplate,
    CondPageBreak,
    Flowable,
    Frame,
    HRFlowable,
    PageTemplate,
    Spacer,
    Table,
    TableStyle,
)

from histogui import __version__
from histogui.report.lettering import INK, LINE, MUTED, REGULAR, shortened, text

type Story = list[Flowable]
type Cell = str | Flowable | Story

MARGIN = 18 * mm
WIDTH = A4[0] - 2 * MARGIN
GAP = 4 * mm
READERS, MODEL, PLAIN = HexColor("#0B6E8A"), HexColor("#B84E00"), INK
"""What people said and what the model said each have their colour, and never share a part."""

_FOOT = 11 * mm
_FOOTER_LETTERS = 40


def part(title: str, colour: Color, room: float = 35 * mm) -> Story:
    """A heading, which moves to the next page unless there is `room` for what follows."""
    rule = HRFlowable("100%", thickness=1.2, color=colour, spaceBefore=1, spaceAfter=5)
    return [Spacer(0, 13), CondPageBreak(room), text(title, "part"), rule]


def box(content: Story, colour: Color) -> Table:
    wash = Color(*(0.93 + 0.07 * value for value in colour.rgb()))
    made = _bare([[content]], [WIDTH], padding=(9, 7), splits=True)
    made.setStyle(
        [("BACKGROUND", (0, 0), (-1, -1), wash), ("LINEBEFORE", (0, 0), (0, -1), 2.5, colour)]
    )
    return made


def table(
    header: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    shares: Sequence[float],
    *,
    figures_from: int | None = None,
    total: bool = False,
    small: bool = False,
) -> Table:
    """Columns from `figures_from` on are set right. A `total` is the last row, ruled off."""

    def line(cells: Sequence[Cell], role: str) -> list[Cell]:
        first = len(cells) if figures_from is None else figures_from
        return [
            text(cell, role, right=place >= first) if isinstance(cell, str) else cell
            for place, cell in enumerate(cells)
        ]

    body = [line(cells, "small" if small else "cell") for cells in rows]
    made = _bare([line(header, "header"), *body], _widths(shares), padding=(2.5, 2.5), splits=True)
    made.repeatRows = 1
    made.setStyle(
        [
            ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
            ("LINEBELOW", (0, 1), (-1, -1), 0.3, LINE),
            ("LINEBELOW", (0, 0), (-1, 0), 0.6, MUTED),
        ]
    )
    if total:
        made.setStyle([("LINEABOVE", (0, -1), (-1, -1), 0.6, MUTED)])
    return made


def beside(rows: Sequence[Sequence[Cell]], widths: Sequence[float], valign: str = "TOP") -> Table:
    """Cells with no lines and no padding."""
    made = _bare(rows, widths, padding=(0, 0))
    made.setStyle([("VALIGN", (0, 0), (-1, -1), valign)])
    return made


def annotated(picture: Flowable, notes: Story) -> Table:
    return beside([[picture, notes]], (picture.width + GAP, WIDTH - picture.width - GAP))


def column_width(columns: int) -> float:
    return (WIDTH - (columns - 1) * GAP) / columns


def grid(cells: Sequence[Story], columns: int) -> Story:
    """Each cell is `column_width` wide."""
    widths = ([column_width(columns), GAP] * columns)[:-1]
    story: Story = []
    for start in range(0, len(cells), columns):
        line: list[Cell] = [""] * len(widths)
        for place, cell in enumerate(cells[start : start + columns]):
            line[2 * place] = cell
        story += [Spacer(0, 3 * mm)] * bool(start) + [beside([line], widths)]
    return story


def write_pdf(path: Path, story: Story, case: str, made: str) -> None:
    """Every page names the case and the number of pages, since pages get separated."""
    name = shortened(case, _FOOTER_LETTERS)

    def footer(canvas: Canvas, document: BaseDocTemplate) -> None:
        line = text(f"Case {name} · {made} · HistoGUI {__version__}", "faint")
        height = line.wrap(WIDTH - 25 * mm, MARGIN)[1]
        line.drawOn(canvas, MARGIN, _FOOT + 7 - height)
        _foot_lettering(canvas).drawRightString(
            MARGIN + WIDTH - 10, _FOOT, f"Page {document.page} of"
        )
        canvas.doForm("pages")

    rl_config.useA85 = 0  # pictures as text are a quarter larger, and slow to write
    document = BaseDocTemplate(
        str(path), pagesize=A4, title="Case report", author="", subject="", lang="en",
        creator=f"HistoGUI {__version__}", initialFontName=REGULAR,
    )  # fmt: skip
    frame = Frame(MARGIN, MARGIN, WIDTH, A4[1] - MARGIN - 15 * mm, 0, 0, 0, 0)
    document.addPageTemplates(PageTemplate(frames=[frame], onPageEnd=footer))
    document.build(story, canvasmaker=_CountingCanvas)


class _CountingCanvas(Canvas):
    def save(self) -> None:
        pages = self.getPageNumber() - 1
        self.beginForm("pages")
        _foot_lettering(self).drawString(MARGIN + WIDTH - 8, _FOOT, str(pages))
        self.endForm()
        super().save()


def _foot_lettering(canvas: Canvas) -> Canvas:
    canvas.setFont(REGULAR, 7)
    canvas.setFillColor(MUTED)
    return canvas


def _widths(shares: Sequence[float]) -> list[float]:
    return [WIDTH * share / sum(shares) for share in shares]


def _bare(
    rows: Sequence[Sequence[Cell]],
    widths: Sequence[float],
    padding: tuple[float, float],
    splits: bool = False,
) -> Table:
    across, down = padding
    sides = {"LEFT": across, "RIGHT": across, "TOP": down, "BOTTOM": down}
    style = TableStyle(
        [("FONT", (0, 0), (-1, -1), REGULAR, 1, 1), ("VALIGN", (0, 0), (-1, -1), "TOP")]
    )
    for side, length in sides.items():
        style.add(f"{side}PADDING", (0, 0), (-1, -1), length)
    # With a very long text, one row can be taller than a page.
    return Table([*map(list, rows)], widths, style=style, splitInRow=30 * splits, hAlign="LEFT")
