"""Slides that are analysed one after another, while the reader does something else."""

from PySide6.QtWidgets import QWidget

from histogui.gui.queue.entries import State
from histogui.gui.queue.keeping import QUEUE_PAGE, SlideQueue
from histogui.gui.queue.runner import QueueRunner
from histogui.gui.queue.standing import tally
from histogui.gui.review import ReviewPage
from histogui.gui.shell.actions import Action
from histogui.gui.workbench import Workbench


def plug_in(bench: Workbench) -> None:
    queue, runner, window = bench.part(SlideQueue), bench.part(QueueRunner), bench.window

    def build() -> QWidget:
        from histogui.gui.queue.page import QueuePage

        return bench.part(QueuePage)

    def add_this() -> None:
        if slide := bench.session.slide.value:
            queue.add([slide.info.path])

    def tell(_: None) -> None:
        line = queue.line.value
        if window.page.value != QUEUE_PAGE and line.entries:
            done = "has stopped" if line.having(State.WAITING) else "is done"
            window.messages.tell(f"The queue {done}: {tally(line, runner.unscaled.value)}.")

    window.add_page(QUEUE_PAGE, build)
    runner.ran_out.listen(tell)
    active = bench.part(ReviewPage).active
    bench.actions.add("Analyse", Action("Add this slide to the queue", add_this, (), active))
