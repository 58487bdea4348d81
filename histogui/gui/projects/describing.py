"""A project's records, in a reader's words."""

import re

from histogui.domain.adequacy import GroupVerdict
from histogui.domain.conclusion import Conclusion
from histogui.domain.drawing import Annotation
from histogui.domain.lab import CameraPreset, Case, Membership, Reader, RecordedScale
from histogui.domain.vote import Adjudication, Vote
from histogui.gui.library.shelf import Shelf
from histogui.project.history import Revision

_NOUNS = {
    "Location": "slide",
    "Membership": "place in a case",
    "Placement": "training or test side",
    "RecordedScale": "scale",
    "Sameness": "same-name answer",
    "LabTask": "task",
    "GroupVerdict": "adequacy group",
}


def noun(kind: str) -> str:
    """For a kind of thing: "CameraPreset" is a "camera preset"."""
    return _NOUNS.get(kind) or re.sub(r"(?<=.)(?=[A-Z])", " ", kind).lower()


def subject(revision: Revision, shelf: Shelf) -> str:
    """Which thing it is, without what it says."""
    name = getattr(revision.thing, "name", "")
    owners = {case.id: case.name for case in shelf.cases if revision.kind != "Case"}
    owner = entry.name if (entry := shelf.entry(revision.scope)) else owners.get(revision.scope)
    named = f"{noun(revision.kind)} “{name}”" if name else noun(revision.kind)
    return f"{owner}: {named}" if owner else named


def content(revision: Revision, shelf: Shelf) -> str:
    """What the revision says, to tell it from another of the same thing."""
    match thing := revision.thing:
        case None:
            parts = ["deleted"]
        case Case():
            parts = [thing.name, thing.stain, "one gallery" * thing.pooled]
        case Membership():
            parts = [f"in {case.name}" for case in shelf.cases if case.id == thing.case]
        case RecordedScale() | CameraPreset():
            parts = [f"{thing.mpp:.4g} µm/px"]
        case Annotation():
            x, y = thing.points[0]
            parts = [f"{thing.shape} at {x:.0f}, {y:.0f}", thing.name, thing.note]
        case Vote() | Adjudication():
            parts = [f"{question}: {answer}" for question, answer in thing.answers.items()]
        case GroupVerdict():
            parts = ["confirmed" if thing.confirmed else "rejected"]
        case Conclusion():
            parts = [thing.category, thing.comment]
        case Reader():
            parts = [thing.name]
        case _:
            parts = []
    return "; ".join(filter(None, parts)) or revision.action
