"""Putting a model in use, with a line in the project's audit trail. No torch."""

from histogui.catalog import library
from histogui.catalog.model import Model
from histogui.domain.approval import ModelApproval
from histogui.project.store import Project, new_id


def put_in_use(project: Project, model: Model, reader: str) -> None:
    """In the name of `reader`, who need not be the one who is voting."""
    task, version = model.card.task.name, model.card.version
    so_far = library.succession(task)
    action = "roll back model" if version in so_far else "approve model"
    voting = project.reader
    approver = project.read_as(reader)
    try:
        with project.edit(action, version) as edit:
            replaced = so_far[-1] if so_far else None
            edit.put(ModelApproval(new_id(), task, version, replaced), undoable=False)
            library.approve(model, approver.name)  # last, so that a failure here leaves no line
    finally:
        project.read_as(voting)
