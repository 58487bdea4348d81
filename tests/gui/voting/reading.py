"""Voting as a reader would: by key."""

from PySide6.QtCore import Qt

from histogui.domain.vote import Vote
from histogui.gui.gallery.panel import Gallery
from histogui.gui.library.library import Library
from histogui.gui.voting.booth import Booth
from histogui.project.store import Project

THREE = [(100, 100), (300, 300), (500, 500)]


def use(bench, qtbot, work):
    """The outcome of work on the open project, once the window has heard of it."""
    done = []
    for one in (work, lambda _: None, lambda _: None):  # and what the window reads in response
        count = len(done) + 1
        bench.part(Library).use(one, done.append)
        qtbot.waitUntil(lambda count=count: len(done) == count)
    return done[0]


def read_as(bench, qtbot, name):
    use(bench, qtbot, lambda project: project.read_as(name))
    roster = bench.part(Booth).roster
    qtbot.waitUntil(lambda: roster.value.names.get(roster.value.me) == name)
    use(bench, qtbot, lambda _: None)


def press(bench, qtbot, keys):
    """Without a pause between keys. A space stands for Enter."""
    for key in keys:
        qtbot.keyClick(bench.window, Qt.Key.Key_Return if key == " " else key)
    qtbot.waitUntil(lambda: not bench.part(Booth).pending.value)


def choose_order(bench, qtbot, title):
    items, arranged = bench.part(Gallery).items, []
    items.rearranged.listen(arranged.append)
    items.order.set(next(order for order in items.orders.value if order.title == title))
    items.arrange()
    qtbot.waitUntil(lambda: bool(arranged))


def begin_blind(bench, qtbot):
    bench.actions["Read blind, at random"].trigger()
    qtbot.waitUntil(lambda: bench.part(Booth).poll.value is not None)


def on_disk(bench, kind=Vote):
    with Project.read(bench.part(Library).folder.value) as project:
        return project.all(kind)
