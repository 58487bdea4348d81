"""The Read page: a reading list, one item at a time."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QWidget

from histogui.domain.vote import ReadingList
from histogui.gui.library.library import Library
from histogui.gui.meter import Meter
from histogui.gui.state.observable import follow
from histogui.gui.voting.booth import Booth
from histogui.gui.voting.deck import Deck
from histogui.gui.voting.kept_picture import KeptPicture
from histogui.gui.voting.new_list import NEW_LIST
from histogui.gui.voting.panel import VotePanel
from histogui.gui.voting.stepping import Stepper
from histogui.gui.widgets import Elided, button, column, frame, hint, label, row, scrolling
from histogui.gui.workbench import Workbench
from histogui.project.store import Project

_AHEAD = 3
_NO_LIST = (
    "A reading list gives several readers the same items to read blind, here or on other "
    "workstations.\nOpen and analyse a slide, then choose New reading list."
)


class ReadPage(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._deck, self._booth = deck, booth = bench.part(Deck), bench.part(Booth)
        self._lists = QListWidget()
        self._lists.setAccessibleName("Reading lists")
        self._lists.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._lists.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._lists.currentRowChanged.connect(self._choose)
        new = button(NEW_LIST, bench.actions[NEW_LIST].trigger, "primary")
        self._delete = button(
            "Delete this list",
            lambda: bench.part(Library).use(partial(_delete, deck.chosen.value)),
            "link",
        )
        self._delete.setToolTip("Its votes are kept.")
        heading = label("READING LISTS", "heading")
        left = frame(column(heading, self._lists, self._delete, new, margin=12), "panel")
        left.setFixedWidth(250)

        self.picture, self._empty = KeptPicture(bench), hint()
        self._title, self._progress, self._meter = Elided(role="title"), label(), Meter()
        self._stepper = Stepper(self, deck.step)
        self._resume = button("Go to the first unanswered", deck.resume, "link")
        head = row(self._title, self._progress)
        head.setStretch(0, 1)
        foot = row(None, self._stepper, self._resume, None)
        middle = column(head, self._meter, self.picture, self._empty, foot, margin=16)
        middle.setStretch(2, 1)
        middle.setStretch(3, 1)

        self._task = label(role="strong", wrap=True)
        self.panel = VotePanel(bench, self._task)
        self._right = frame(column(scrolling(frame(column(self.panel, None)))), "panel")
        self._right.setFixedWidth(340)
        self.setLayout(row(left, middle, self._right, gap=0))
        follow(self._list, deck.lists, deck.chosen)
        follow(self._show, deck.poll, deck.ballots, deck.chosen, deck.place, booth.roster)

    def _choose(self, place: int) -> None:
        if place >= 0:
            self._deck.chosen.set(self._deck.lists.value[place])

    def _list(self) -> None:
        lists, chosen = self._deck.lists.value, self._deck.chosen.value
        with QSignalBlocker(self._lists):
            self._lists.clear()
            self._lists.addItems([f"{one.name} ({len(one.items):,})" for one in lists])
            self._lists.setCurrentRow(lists.index(chosen) if chosen in lists else -1)
        self._delete.setVisible(chosen is not None)

    def _show(self) -> None:
        deck = self._deck
        poll, chosen, ballots = deck.poll.value, deck.chosen.value, deck.ballots.value
        place, left = deck.place.value, len(deck.open_places())
        for part in (self.picture, self._right):
            part.setVisible(poll is not None)
        for other in (self._meter, self._progress, self._stepper):
            other.setVisible(bool(ballots))
        self._empty.setVisible(poll is None)
        self._resume.setVisible(poll is None and left > 0)
        self._title.setText(chosen.name if chosen else "")
        self._progress.setText(f"{len(ballots) - left:,} of {len(ballots):,} answered")
        self._meter.show_share(1 - left / max(1, len(ballots)))
        self._stepper.show_place(place, len(ballots))
        if poll:
            self._task.setText(poll.task.title)
            self.picture.show_items(poll.task, [b.item for b in ballots[place : place + _AHEAD]])
        elif ballots:
            done = "You have read this list. The Agreement page compares the readers."
            self._empty.setText(f"The end of the list, with {left:,} unanswered." if left else done)
        else:
            self._empty.setText("" if chosen else _NO_LIST)


def _delete(chosen: ReadingList | None, project: Project) -> None:
    project.delete([chosen] if chosen else [])
