"""Which cases are test cases. One that is stays so, whatever is renamed, added or merged."""

import hashlib
from collections import defaultdict

from histogui.domain.lab import Case, Placement, Side, name_key
from histogui.project.cases import case_of_slides
from histogui.project.records import decode
from histogui.project.store import Edit, Project

TEST_SHARE = 0.2


def draw_side(name: str) -> Side:
    """By name and not by chance, so that workstations agree before they ever merge."""
    lot = int.from_bytes(hashlib.sha256(name_key(name).encode()).digest()[:4]) / 2**32
    return "test" if lot < TEST_SHARE else "train"


def place(project: Project, edit: Edit, slide: str) -> None:
    """Fix a slide's side when work on it first becomes training data: its case's, else its own."""
    if project.get(Placement, slide):
        return
    case_of = case_of_slides(project)
    case = project.get(Case, case_of[slide]) if slide in case_of else None
    placement = Placement(slide, slide, draw_side(case.name if case else slide))
    for other in placements(project).values() if case else ():
        if case_of.get(other.slide) == case_of[slide]:
            placement = Placement(slide, other.group, other.side)
    edit.put(placement, undoable=False)


def placements(project: Project) -> dict[str, Placement]:
    """By slide, with one group and one side for all the slides of a case.

    Where slides that were placed apart have come together, they are all test if one was. The
    group is then named after one that was not, so that a model that has seen it is still barred.
    """
    case_of = case_of_slides(project)
    together = defaultdict(list)
    for record in project.database.records("kind = 'Placement' AND body IS NOT NULL"):
        placement = decode(Placement, record.body or "")
        together[case_of.get(placement.slide, placement.slide)].append(placement)
    found: dict[str, Placement] = {}
    for members in together.values():
        group = min(members, key=lambda member: (member.side == "test", member.group)).group
        side = min((member.side for member in members), key=("test", "val", "train").index)
        found |= {member.slide: Placement(member.slide, group, side) for member in members}
    return found
