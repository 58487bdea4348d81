"""The project as a whole: which one is open, who is reading, and how to go back."""

from histogui.gui.projects.audit import add_audit_trail
from histogui.gui.projects.backups import add_backups
from histogui.gui.projects.reading_as import ReadingAs
from histogui.gui.projects.switching import add_switching
from histogui.gui.projects.undo import add_undo
from histogui.gui.workbench import Workbench


def plug_in(bench: Workbench) -> None:
    add_switching(bench)
    add_audit_trail(bench)
    add_backups(bench)
    add_undo(bench)
    bench.window.add_to_header(bench.part(ReadingAs))
