"""The items of the slide in a row, the most notable first, each one click from its place."""

from histogui.gui.gallery.panel import Gallery
from histogui.gui.review import ReviewPage
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import derived
from histogui.gui.workbench import Workbench


def plug_in(bench: Workbench) -> None:
    gallery, page = bench.part(Gallery), bench.part(ReviewPage)
    page.add("bottom", gallery)
    lineup = gallery.items.lineup
    filled = derived(lambda: page.active.value and bool(len(lineup.value)), page.active, lineup)
    bench.actions.add(
        "Gallery",
        Action("Next item", lambda: gallery.items.step(1), ("Return", "Enter"), filled),
        Action("Previous item", lambda: gallery.items.step(-1), ("Shift+Return",), filled),
        Action("Rank again", gallery.items.arrange, (), filled),
    )
    bench.actions.describe("Gallery", "Arrows", "Move through the gallery")
    bench.actions.describe("Gallery", "Shift or Ctrl + click", "Select several")
