"""What a model says of the items that a project's readers have voted on."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from histogui.catalog.model import Model
from histogui.domain.progress import Report, silent
from histogui.examples.from_project import read_project
from histogui.project.ballots import ballots
from histogui.project.store import Project
from histogui.results.suggestions import suggestion
from histogui.training.predict import predict


def opinions(folder: Path, model: Model, report: Report = silent) -> dict[str, dict[str, str]]:
    """By item id, from the kept pictures. A region gets the mean of its tiles.

    What is unfamiliar, blurred, inked or unreadable has no answers.
    """
    with Project.read(folder) as project:
        items = [ballot.item for ballot in ballots(project, model.card.task)]
    imported = {item.imported_as: item.id for item in items if item.imported_as}
    known = {item.id for item in items}
    examples = read_project(folder, model.card.task)
    found = predict(examples, model, report=report)
    rows = defaultdict(list)
    for row, (example, status) in enumerate(zip(examples.items, found.statuses, strict=True)):
        name = imported.get(example.name, example.name)
        if status == "ok":
            rows[name if name in known else name.rpartition(":")[0]].append(row)
    return {item: {} for item in known} | {
        item: suggestion(model.card, np.mean(found.probabilities[tiles], axis=0))
        for item, tiles in rows.items()
    }
