"""What can be done with the chosen case and slides."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from histogui.domain.lab import Case
from histogui.gui.cases.editing import ask_change, ask_new_case
from histogui.gui.cases.erasing import ask_to_erase_case, ask_to_erase_slides
from histogui.gui.library.library import Library
from histogui.gui.queue.keeping import SlideQueue
from histogui.gui.widgets import caption
from histogui.gui.workbench import Workbench
from histogui.project import cases
from histogui.project.cases import SlideEntry
from histogui.results import wording


def fill_menu(
    menu: QMenu, bench: Workbench, case: Case | None, entries: Sequence[SlideEntry]
) -> None:
    library, slides = bench.part(Library), [entry.fingerprint for entry in entries]
    these = "the slide" if len(slides) == 1 else wording.counted(len(slides), "slide")

    def move(target: Case | None) -> None:
        library.use(lambda project: cases.move_slides(project, slides, target))

    menu.clear()
    menu.addAction(
        f"New case with {these}…" if slides else "New case…", partial(ask_new_case, bench, entries)
    )
    if slides:
        targets = menu.addMenu(f"Move {these} to")
        for target in library.cases.value:
            targets.addAction(caption(target.name), partial(move, target))
        targets.addAction("No case", partial(move, None))
        menu.addAction(f"Take {these} off the list", partial(_take_off, bench, slides))
    menu.addSeparator()
    if queued := entries or (library.shelf.value.slides_of(case) if case else ()):
        add = partial(bench.part(SlideQueue).add_listed, queued)
        menu.addAction(f"Add {these if slides else 'the case'} to the queue", add)
    if case:
        name = caption(case.name)
        menu.addAction(f"Conclude and report {name}…", partial(_report, bench, case))
        menu.addAction(f"Edit {name}…", partial(ask_change, bench, case))
        menu.addAction(f"Erase {name} for good…", partial(ask_to_erase_case, bench, case))
    elif slides:
        menu.addAction(f"Erase {these} for good…", partial(ask_to_erase_slides, bench, slides))


def _report(bench: Workbench, case: Case) -> None:
    from histogui.gui.report.concluding import ask_to_report  # not worth its time at every start

    ask_to_report(bench, case)


def _take_off(bench: Workbench, slides: Sequence[str]) -> None:
    def done(_: None) -> None:
        if any(map(bench.session.shows, slides)):
            bench.session.show(None)
        bench.window.messages.tell("Off the list. Work on a slide shows when it is opened again.")

    bench.part(Library).use(lambda project: cases.remove_slides(project, slides), done)
