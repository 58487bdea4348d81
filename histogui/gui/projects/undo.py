"""Undo and redo, which name the edit that they would take back or make again."""

from collections.abc import Callable

from histogui.gui.library.library import Library
from histogui.gui.library.project_state import ProjectState
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import derived
from histogui.gui.widgets import caption
from histogui.gui.workbench import Workbench
from histogui.project.store import Edit, Project


def add_undo(bench: Workbench) -> None:
    _add(bench, "Undo", "Undone", ("Ctrl+Z",), Project.undo, lambda state: state.undo)
    _add(bench, "Redo", "Redone", ("Ctrl+Shift+Z", "Ctrl+Y"), Project.redo, lambda s: s.redo)


def _add(
    bench: Workbench,
    verb: str,
    done: str,
    keys: tuple[str, ...],
    replay: Callable[[Project], Edit | None],
    next_in: Callable[[ProjectState], str | None],
) -> None:
    library = bench.part(Library)
    waiting = derived(lambda: next_in(s) if (s := library.state.value) else None, library.state)

    def tell(edit: Edit | None) -> None:
        if edit:
            bench.window.messages.tell(f"{done}: {edit.action}.")

    possible = derived(lambda: waiting.value is not None, waiting)
    action = Action(verb, lambda: library.use(replay, tell), keys, possible)
    bench.actions.add("Edit", action, separate=False)
    waiting.watch(lambda edit: bench.actions[verb].setText(caption(f"{verb} {edit or ''}".strip())))
