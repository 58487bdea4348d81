"""A project is a set of immutable records, so that merging two is their union.

A thing (a case, a vote) is changed by adding a record that names the ones it supersedes. Its
heads are the records that nothing supersedes; there are several only after a merge.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, get_args

# Loaded now: pydantic's lazy import of it fails once PySide6 has hooked the import system.
import pydantic.types  # noqa: F401
from pydantic import TypeAdapter

from histogui.domain import adequacy, approval, conclusion, drawing, lab, vote
from histogui.domain.errors import HistoGUIError

Thing = (
    lab.Reader | lab.Case | lab.Sameness | lab.Location | lab.Membership | lab.RecordedScale
    | lab.Placement | lab.CameraPreset | lab.LabTask | lab.Erasure | approval.ModelApproval
    | drawing.Annotation | drawing.Correction | drawing.CorrectedRegion
    | vote.Item | vote.Vote | vote.Adjudication | vote.ReadingList
    | adequacy.GroupVerdict | conclusion.Conclusion
)  # fmt: skip

KINDS: dict[str, type[Thing]] = {kind.__name__: kind for kind in get_args(Thing)}


class Record(NamedTuple):
    id: str
    kind: str
    thing: str
    scope: str
    """The slide or case with which it is erased, if any."""
    supersedes: str
    """Ids, separated by spaces."""
    edit: str
    """Shared by the records that were written together."""
    action: str
    author: str
    at: str
    model: str
    body: str | None
    """The thing as JSON; None if it was deleted."""

    def value(self) -> Thing | None:
        return None if self.body is None else decode(KINDS[self.kind], self.body)


def scope_of(thing: Thing) -> str:
    if isinstance(thing, conclusion.Conclusion):
        return thing.case
    return thing.id if isinstance(thing, lab.Case) else getattr(thing, "slide", "")


def encode(thing: Thing) -> str:
    try:
        return _adapter(type(thing).__name__).dump_json(thing).decode()
    except ValueError as error:  # half a surrogate pair, as in a file's name of another encoding
        raise HistoGUIError(
            "A name or note holds a broken character, so it was not saved; retype or rename it."
        ) from error


def decode[T: Thing](kind: type[T], body: str) -> T:
    thing = _adapter(kind.__name__).validate_json(body)
    assert isinstance(thing, kind)
    return thing


@cache
def _adapter(kind: str) -> TypeAdapter[Thing]:
    return TypeAdapter(KINDS[kind])


def heads(records: Iterable[Record]) -> dict[str, list[Record]]:
    """Per thing, its heads with the one in force last. Things come in the order of that one.

    The newest is in force, except that a deletion yields to a concurrent change.
    """
    ordered = sorted(records, key=lambda record: (record.body is not None, record.at, record.id))
    superseded = {old for record in ordered for old in record.supersedes.split()}
    found: dict[str, list[Record]] = defaultdict(list)
    for record in ordered:
        if record.id not in superseded:
            found[record.thing] = [*found.pop(record.thing, ()), record]
    return dict(found)
