"""The gallery with its order and filter."""

from functools import partial

from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QWidget

from histogui.gui.analysis.runs import Analyses
from histogui.gui.gallery.grid import Grid
from histogui.gui.gallery.items import GalleryItems
from histogui.gui.state.observable import follow
from histogui.gui.widgets import Choice, Elided, button, caption, column, hint, label, row, styled
from histogui.gui.workbench import Workbench
from histogui.results import wording


class Gallery(QFrame):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._session = session = bench.session
        self._busy = bench.part(Analyses).busy
        self.items = items = GalleryItems(session, bench.background)
        self.grid = Grid(bench, items)
        self._count, self._empty = Elided(role="small"), hint()
        self._again = button("Rank again", items.arrange, "link")
        self._again.setToolTip("New results were put at the end, so that your place held still.")
        self._order = styled(Choice("Order of the gallery", items.order), "flat")
        self._filter = styled(QPushButton(), "flat")
        self._filter.setMenu(QMenu(self._filter))
        self._filter.menu().aboutToShow.connect(self._list_filters)
        self._controls = row(self._again, self._order, self._filter, gap=4)
        head = row(label("GALLERY", "heading"), self._count, self._controls, margin=(4, 0))
        head.setStretch(1, 1)
        layout = column(head, self.grid, self._empty, gap=3, margin=(8, 4))
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        styled(self, "panel").setLayout(layout)
        items.orders.watch(lambda orders: self._order.offer([(o.title, o) for o in orders]))
        follow(self._describe, items.lineup, items.having, session.spanned, self._busy)
        session.has_slide.on_change(self._describe)
        items.lineup.on_change(self._settle)
        self._busy.on_change(self._settle)

    def add_control(self, control: QWidget) -> None:
        self._controls.addWidget(control)

    def _settle(self) -> None:
        """Once analysis has ended, rank it all, unless the reader has begun on the gallery."""
        chosen = self._session.selection.value or self.items.awaited
        begun = chosen or self.grid.verticalScrollBar().value()
        if not (self.items.lineup.value.in_order or self._busy.value or begun):
            self.items.arrange()

    def _list_filters(self) -> None:
        menu, card, having = self._filter.menu(), self.items.card.value, self.items.having
        menu.clear()
        menu.addAction("Show all", partial(having.set, frozenset()))
        menu.addSeparator()
        for choice in card.task.labels if card else ():
            assert card is not None
            only = frozenset([choice.key])
            wanted = having.value ^ only if card.task.multi_label else only - having.value
            entry = menu.addAction(
                caption(wording.titled(choice, card)), partial(having.set, wanted)
            )
            entry.setCheckable(True)
            entry.setChecked(choice.key in having.value)
            entry.setEnabled(choice.key not in card.not_validated)

    def _describe(self) -> None:
        card, lineup = self.items.card.value, self.items.lineup.value
        having, shown = self.items.having.value, self._session.model_shown.value
        self.grid.setVisible(bool(len(lineup)))
        self._empty.setVisible(not len(lineup))
        self._empty.setText(self._why_empty())
        self._again.setVisible(not lineup.in_order)
        self._order.setVisible(card is not None)
        self._filter.setVisible(bool(card and card.task.labels and shown))
        self._count.setText("")
        if card:
            found = [results for results in self._session.spanned.value if results]
            total = wording.items(sum(len(r.counted if shown else r.asked) for r in found), card)
            if self._session.album.value:
                total += f" in {wording.counted(len(found), 'photograph')}"
            self._count.setText(f"{len(lineup):,} of {total}" if having else total)
            titles = [label.title for label in card.task.labels if label.key in having]
            chosen = titles[0] if len(titles) == 1 else f"{len(titles)} features"
            self._filter.setText(caption(f"Only: {chosen}") if titles else "Filter")

    def _why_empty(self) -> str:
        found = [results for results in self._session.spanned.value if results]
        if self.items.having.value:
            return "The model calls that in none of them. Choose Show all under the filter."
        if any(len(results.ids) for results in found):
            return "Nothing is in this queue. Choose another order."
        if self._busy.value:
            return "Analysing. What is found will appear here."
        if not self._session.slide.value:
            return "What is found on a slide will appear here."
        if not self._session.slide.value.info.brightfield:
            return "This image can be viewed, but not analysed."
        if not found:
            whole = "case" if self._session.album.value else "slide"
            return f"Choose Analyse {whole}, or zoom in and choose Field."
        return "Nothing was found in the area that was examined."
