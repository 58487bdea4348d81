"""Making a reading list from the slide in view."""

import random
from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtWidgets import QSpinBox

from histogui.domain.errors import HistoGUIError
from histogui.domain.vote import Queue, ReadingList
from histogui.gui.gallery.panel import Gallery
from histogui.gui.library.library import Library
from histogui.gui.question import Question, form, text_field
from histogui.gui.state.lineup import Lineup, Order, line_up
from histogui.gui.state.observable import Value
from histogui.gui.voting.deck import Deck
from histogui.gui.voting.on_slide import SlideVoting
from histogui.gui.voting.poll import MOST_AT_ONCE, Subject, stored_item
from histogui.gui.voting.queues import drawn_at_random
from histogui.gui.widgets import Choice, label
from histogui.gui.workbench import Workbench
from histogui.project.store import Project
from histogui.project.voting import make_reading_list
from histogui.results import wording

NEW_LIST = "New reading list…"
_HELP = (
    "Every reader gets the same items, and reads them blind on the Read page. The list carries "
    "its own pictures, so it can be read on a workstation that lacks the slide."
)
_AT_RANDOM = Order("Drawn at random (gives check votes)", lambda found, _: drawn_at_random(found))
_Source = tuple[Queue, Callable[[int], list[Subject]]]
"""The queue that votes will record, and a way to draw so many items; it may take a while."""


def ask_for_list(bench: Workbench) -> None:
    sources, task = _sources(bench), bench.part(SlideVoting).task.value
    if not sources:
        bench.window.messages.tell("A reading list is drawn from a slide: open and analyse one.")
        return
    name, source = text_field(example="Tuesday’s smears"), Value(sources[0][1])
    choice = Choice("Items", source)
    choice.offer(sources)
    count = QSpinBox(minimum=1, maximum=MOST_AT_ONCE, value=50)
    count.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)

    def made(reading_list: ReadingList) -> None:
        bench.part(Deck).chosen.set(reading_list)
        items = wording.counted(len(reading_list.items), "item")
        bench.window.messages.tell(f"“{reading_list.name}”, of {items}, is on the Read page.")

    def make(title: str, queue: Queue, subjects: list[Subject], project: Project) -> ReadingList:
        items = [stored_item(subject, project) for subject in subjects]
        random.shuffle(items)  # the order of a ranked queue would give the model away
        return make_reading_list(project, title, task, items, queue)

    def answer() -> None:
        title, (queue, draw) = name.text(), source.value
        if not title.strip():
            raise HistoGUIError("A reading list needs a name; type one.")
        bench.background.read(
            partial(draw, count.value()),
            lambda subjects: bench.part(Library).use(partial(make, title, queue, subjects), made),
        )

    fields = form({"Name": name, "Items": choice, "At most": count})
    about = label(f"{task.title}. {_HELP}", "muted", wrap=True)
    Question(bench.window, "New reading list", about, fields, confirm="Make", answer=answer).open()


def _sources(bench: Workbench) -> list[tuple[str, _Source]]:
    voting, items = bench.part(SlideVoting), bench.part(Gallery).items
    spanned, card, poll = bench.session.spanned.value, items.card.value, voting.poll.value
    order = items.order.value

    def first(by: Order, having: Collection[str], count: int) -> list[Subject]:
        lineup = line_up(spanned, by, having, Lineup())
        found = map(lineup.at, range(min(count, len(lineup))))
        return [voting.subject(item) for item in found if item]

    sources: list[tuple[str, _Source]] = []
    if card and card.task.unit == voting.task.value.unit:
        sources.append((_AT_RANDOM.title, ("random", partial(first, _AT_RANDOM, ()))))
        if order.queue != "random":
            ranked = partial(first, order, items.having.value)
            sources.append((f"The first by: {order.title}", (order.queue, ranked)))
    if poll:
        selected = list(poll.subjects)
        sources.append(("What is selected", ("browsing", lambda count: selected[:count])))
    return sources
