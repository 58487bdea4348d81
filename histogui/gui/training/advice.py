"""What the work so far allows, and what is missing, in a pathologist's words."""

from typing import TYPE_CHECKING

from histogui.catalog.model import Model
from histogui.results.wording import counted, examples

if TYPE_CHECKING:
    from histogui.training.inventory import Evidence, Inventory

_FIRST_STEP = {
    "region": "Correct the outlines in a region of a slide, and mark it as corrected.",
    "nucleus": "Vote on the nuclei of an analysed slide, and your votes will teach the next model.",
    "tile": "Vote on tiles, or on regions that you draw, and your votes will teach the next model.",
}


def training(found: Inventory, in_use: Model | None) -> str:
    task = found.task
    if not found.items:
        first = _FIRST_STEP["region" if task.kind == "outlines" else task.unit]
        return ("" if in_use else "There is no model for this task yet. ") + first
    if not found.trainable:
        return "All the work so far is in test cases, which never teach a model; add another case."
    cases = counted(sum(not case.test for case in found.cases), "case")
    start = f"A copy of {in_use.card.version}" if in_use else "A first model"
    return (
        f"{start} learns from {examples(found.trainable, task)} of {cases}. "
        "Nothing changes until a reader approves it."
    )


def calibrating(found: Inventory) -> str:
    if found.calibrating.items_needed:
        return f"To calibrate: {_missing(found.calibrating, 'that the model has not learnt from')}"
    return f"To calibrate: enough, with {_held(found.calibrating, 'case')}."


def testing(found: Inventory) -> str:
    if found.task.kind == "outlines":
        if not found.testing.items:
            return "To compare models: correct some regions in cases set aside for testing."
        cases = counted(found.testing.groups, "test case")
        return f"To compare models: {examples(found.testing.items, found.task)} in {cases}."
    if found.testing.items_needed:
        return f"To compare models: {_missing(found.testing, 'set aside for testing')}"
    return f"To compare models: enough, with {_held(found.testing, 'test case')}."


def _held(evidence: Evidence, case: str) -> str:
    return f"{counted(evidence.items, 'check vote')} in {counted(evidence.groups, case)}"


def _missing(evidence: Evidence, which: str) -> str:
    votes, groups = counted(evidence.items_needed, "more check vote"), evidence.groups_needed
    cases = f"at least {counted(groups, 'further case' if evidence.groups else 'case')}"
    return f"{votes} needed, in {cases if groups else 'cases'} {which}."
