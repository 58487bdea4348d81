"""The slide in counts, each with its denominator, and how much of it was looked at."""

from PySide6.QtWidgets import QFrame, QWidget

from histogui.catalog.card import ModelCard
from histogui.gui.meter import Meter
from histogui.gui.review import ReviewPage
from histogui.gui.state.album import Album
from histogui.gui.state.observable import Value, follow
from histogui.gui.widgets import (
    Elided,
    column,
    frame,
    label,
    refill,
    row,
    scrolling,
    styled,
    tooltip,
)
from histogui.gui.workbench import Workbench
from histogui.results import wording
from histogui.results.area import Status
from histogui.results.pooling import pooled
from histogui.results.screening import exclusions
from histogui.results.summary import NOT_EXAMINED, Summary, Tally, summarise


def plug_in(bench: Workbench) -> None:
    bench.part(ReviewPage).add("left", bench.part(SummaryPanel), stretch=5)


class SummaryPanel(QFrame):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._session, self._background = bench.session, bench.background
        self.summary = Value[Summary | None](None)
        """Of the slide in view, or of all the photographs of its case."""
        self.of_slide = Value[Summary | None](None)
        self._counts = column(gap=12)
        self._sections = column(label("SUMMARY", "heading"), self._counts, None, margin=(14, 12))
        styled(self, "panel").setLayout(column(scrolling(frame(self._sections))))
        self.setMinimumWidth(200)
        follow(self._count, self._session.results, self._session.album)
        follow(self._show, self.summary, self._session.model_shown, self._session.album)
        self._session.slide.on_change(self._show)

    def add_section(self, section: QWidget, *, first: bool = False) -> None:
        self._sections.insertWidget(1 if first else self._sections.count() - 1, section)

    def _count(self) -> None:
        results, album = self._session.results.value, self._session.album.value
        if results is None:
            self.of_slide.set(None)
        if not any(self._session.spanned.value):
            self.summary.set(None)

        def count() -> tuple[Summary | None, Summary | None]:
            of_slide = summarise(results) if results else None
            parts = [summarise(part) for part in album.results if part] if album else []
            return of_slide, pooled(parts) if parts else None if album else of_slide

        def show(summaries: tuple[Summary | None, Summary | None]) -> None:
            self.of_slide.set(summaries[0])
            self.summary.set(summaries[1])

        self._background.read(count, show, topic=self)

    def _show(self) -> None:
        session, summary, album = self._session, self.summary.value, self._session.album.value
        card = next((results.card for results in session.spanned.value if results), None)
        sections = [_photographs(album)] if album else []
        if summary and card:
            sections += _sections(summary, card, session.model_shown.value)
        elif (slide := session.slide.value) and not slide.info.brightfield:
            mm2 = slide.info.scanned_mm2
            sections.append(
                _not_examined([("Not brightfield", wording.area(mm2) if mm2 else "all")])
            )
        elif not album:
            sections.append(label("Nothing has been analysed yet.", "muted", wrap=True))
        refill(self._counts, *sections)


def _photographs(album: Album) -> QWidget:
    analysed, every = sum(map(bool, album.results)), len(album.results)
    text = f"{album.case}: {analysed} of {wording.counted(every, 'photograph')} analysed."
    line = label(text, "small" if analysed in (0, every) else "caution", wrap=True)
    line.setToolTip("Where photographs overlap, a cell is counted twice.")
    return line


def _sections(summary: Summary, card: ModelCard, model_shown: bool) -> list[QWidget]:
    nuclei = summary.nuclei
    if not model_shown:
        count = summary.count + (nuclei.not_target if nuclei else 0)
        hidden = label("The model’s opinion is hidden.", "muted", wrap=True)
        return [_headline(count, card), *_areas(summary, model_shown), hidden]
    sections = [_headline(summary.count, card)]
    if nuclei:
        groups = wording.counted(nuclei.groups, "group")
        kinds = [
            (f"In {groups}", f"{nuclei.grouped.count:,}"),
            ("Loose", f"{nuclei.loose.count:,}"),
        ]
        if nuclei.not_target:
            kinds.append(("Set aside as not target cells", f"{nuclei.not_target:,}"))
        sections.append(_table(kinds))
    sections += _areas(summary, model_shown)
    tallies = {"IN GROUPS": nuclei.grouped, "LOOSE": nuclei.loose} if nuclei else {"TILES": summary}
    sections += [_calls(title, tally, card) for title, tally in tallies.items() if tally.calls]
    if summary.not_applicable:
        reasons = (each for each in exclusions(card.task) if each.key in summary.not_applicable)
        lines = [(each.title, f"{summary.not_applicable[each.key]:,}") for each in reasons]
        sections.append(frame(column(label("NOT APPLICABLE", "heading"), _table(lines), gap=5)))
    if summary.calls and card.not_validated:
        titles = ", ".join(x.title for x in card.task.labels if x.key in card.not_validated)
        sections.append(label(f"Not validated, so not counted: {titles}.", "small", wrap=True))
    return sections


def _headline(count: int, card: ModelCard) -> QWidget:
    number, _, noun = wording.items(count, card).partition(" ")
    return frame(column(label(number, "figure"), label(noun, "muted"), gap=0))


def _areas(summary: Summary, model_shown: bool) -> list[QWidget]:
    gaps, examined = dict(summary.not_examined_mm2), summary.examined_mm2
    if not model_shown:  # what is unfamiliar is the model's opinion
        examined += gaps.pop(Status.UNFAMILIAR, 0.0)
    seen = {"Examined": examined, "Bare glass": summary.glass_mm2}
    lines = [(title, wording.area(mm2)) for title, mm2 in seen.items() if mm2]
    missed = [(NOT_EXAMINED[reason], wording.area(mm2)) for reason, mm2 in gaps.items()]
    return ([_table(lines)] if lines else []) + ([_not_examined(missed)] if missed else [])


def _not_examined(lines: list[tuple[str, str]]) -> QWidget:
    return frame(column(label("NOT EXAMINED", "heading"), _table(lines), gap=5))


def _table(lines: list[tuple[str, str]]) -> QWidget:
    return frame(column(*(_line(title, value) for title, value in lines), gap=3))


def _line(title: str, value: str) -> QWidget:
    layout = row(Elided(title, "body"), label(value, "value"), gap=4)
    layout.setStretch(0, 1)
    line = frame(layout)
    line.setToolTip(tooltip(f"{title}: {value}"))
    return line


def _calls(heading: str, tally: Tally, card: ModelCard) -> QWidget:
    layout = column(label(heading, "heading"), gap=5)
    for counted in (x for x in card.task.labels if x.key in tally.calls):
        count, meter = tally.calls[counted.key], Meter(height=3)
        meter.show_share(count / tally.assessed)
        line = _line(counted.title, f"{count:,} of {tally.assessed:,}")
        layout.addLayout(column(line, meter, gap=1))
    return frame(layout)
