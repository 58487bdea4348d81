"""Voting on any task: by key or click, in the open or blind, on a slide or from a reading list."""

from functools import partial

from histogui.gui.shell.actions import Action
from histogui.gui.voting.blindness import add_blind_switch, watch_the_model
from histogui.gui.voting.commands import add_commands
from histogui.gui.voting.deck import READ, Deck
from histogui.gui.voting.in_review import add_to_gallery, add_to_inspector
from histogui.gui.voting.new_list import NEW_LIST, ask_for_list
from histogui.gui.voting.queues import Queues, open_check_queue
from histogui.gui.voting.read_page import ReadPage
from histogui.gui.workbench import Workbench


def plug_in(bench: Workbench) -> None:
    add_commands(bench)
    add_to_gallery(bench)
    add_to_inspector(bench)
    add_blind_switch(bench)
    watch_the_model(bench)
    bench.part(Queues)
    bench.part(Deck)
    bench.actions.add(
        "Gallery",
        Action("Read blind, at random", partial(open_check_queue, bench), ("Ctrl+B",)),
        Action(NEW_LIST, partial(ask_for_list, bench), ("Ctrl+L",)),
    )
    bench.window.add_page(READ, lambda: bench.part(ReadPage))
