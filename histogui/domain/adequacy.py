"""The rule of six: a thyroid smear needs six groups of ten well-seen follicular cells."""

from dataclasses import dataclass

from histogui.domain.drawing import Points, require_points

GROUPS_NEEDED = 6
NUCLEI_NEEDED = 10


@dataclass(frozen=True)
class GroupVerdict:
    """Whether one reader counts a group. It is told by its outline, so it fits any analysis."""

    id: str
    slide: str
    reader: str
    outline: Points
    nuclei: int
    """How many were outlined in it when it was judged."""
    confirmed: bool

    def __post_init__(self) -> None:
        require_points(self.outline, 3)


def rule_of_six(confirmed: int) -> str:
    """Too few confirmed groups is no finding of inadequacy: the reader may not have looked."""
    if confirmed >= GROUPS_NEEDED:
        return f"{confirmed:,} groups confirmed: the rule of six is met."
    return f"{confirmed} of {GROUPS_NEEDED} groups confirmed."
