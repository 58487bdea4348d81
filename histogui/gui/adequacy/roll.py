"""The groups of the slide in view, or of all its case's photographs, in one order. No widgets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from histogui.domain.adequacy import GroupVerdict
from histogui.domain.arrays import Ints
from histogui.domain.drawing import Points
from histogui.results.adequacy import Candidates, candidates
from histogui.results.results import Results


@dataclass(frozen=True)
class Group:
    place: int
    slide: str
    outline: Points
    nuclei: int


@dataclass(frozen=True, eq=False)
class Roll:
    """The judged groups, then the candidates; each kind the largest first.

    So judging a group moves none of those after it.
    """

    judged: tuple[GroupVerdict, ...]
    proposed: tuple[Candidates, ...]
    order: Ints
    """For each candidate, which of `proposed` holds it, and where."""
    confirmed: int
    """In the whole case, which may have other slides."""

    def __len__(self) -> int:
        return len(self.judged) + len(self.order)

    def group(self, place: int) -> Group:
        """Traces a candidate's outline, which is too slow for the UI thread."""
        if place < len(self.judged):
            verdict = self.judged[place]
            return Group(place, verdict.slide, verdict.outline, verdict.nuclei)
        owner, at = self.order[place - len(self.judged)].tolist()
        among = self.proposed[owner]
        slide = among.results.request.fingerprint
        return Group(place, slide, among.outline(at), int(among.sizes[at]))

    def verdict_on(self, group: Group) -> bool | None:
        same = (v for v in self.judged if (v.slide, v.outline) == (group.slide, group.outline))
        return next((verdict.confirmed for verdict in same), None)


def roll_of(spanned: Sequence[Results], of_case: Sequence[GroupVerdict]) -> Roll:
    """Of at least one analysed slide."""
    own = [[v for v in of_case if v.slide == each.request.fingerprint] for each in spanned]
    proposed = tuple(map(candidates, spanned, own, strict=True))
    owners = np.repeat(np.arange(len(proposed)), [len(each) for each in proposed])
    places = np.concatenate([np.arange(len(each)) for each in proposed])
    largest_first = np.argsort(-np.concatenate([each.sizes for each in proposed]), kind="stable")
    judged = sorted((verdict for some in own for verdict in some), key=lambda v: -v.nuclei)
    order = np.column_stack([owners, places])[largest_first]
    return Roll(tuple(judged), proposed, order, sum(verdict.confirmed for verdict in of_case))
