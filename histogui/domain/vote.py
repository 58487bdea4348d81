"""What readers are asked about, and what they answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from histogui.domain.drawing import Points, require_points
from histogui.domain.region import Region
from histogui.domain.task import NOT_TARGET, Task

Answer = Literal["present", "absent", "cannot assess"]
type Answers = Mapping[str, str]
"""By question; one that is left out is unanswered.

A multi-label task asks one question per label key, answered with an `Answer`. A single-label task
asks `CLASS`, answered with a label key or `CANNOT_ASSESS`. Any task may have `NOT_TARGET.key`,
which is "present" for a white cell or debris.
"""

PRESENT: Answer = "present"
ABSENT: Answer = "absent"
CANNOT_ASSESS: Answer = "cannot assess"
CLASS = "label"

Queue = Literal[
    "most suspicious", "least certain", "random", "readers disagree", "model disagrees",
    "browsing", "imported",
]  # fmt: skip


def questions(task: Task) -> tuple[str, ...]:
    return task.keys if task.multi_label else (CLASS,)


def choices(task: Task, question: str) -> tuple[str, ...]:
    """The answers that count; `CANNOT_ASSESS` is open to every question besides."""
    return (ABSENT, PRESENT) if task.multi_label or question == NOT_TARGET.key else task.keys


@dataclass(frozen=True)
class Item:
    """A nucleus, tile or region that is voted on. It needs neither its slide nor an analysis."""

    id: str
    slide: str
    task: str
    outline: Points
    mpp: float | None
    """Of level 0, when the item was made."""
    patch: Region
    """What its picture shows: the item and its surroundings."""
    picture: str
    """The key of that picture in the project."""
    origin: str
    """The workstation and analysis that outlined it. Two items of one origin are never the same."""
    imported_as: str = ""
    """The image of a table that it came from. Its picture is then the example itself."""

    def __post_init__(self) -> None:
        require_points(self.outline, 3)


@dataclass(frozen=True)
class Circumstances:
    """How a vote came about, which decides what it may be used for."""

    queue: Queue = "browsing"
    model_visible: bool = True
    others_visible: bool = True
    model: str = ""
    """The version of the model in use, whether visible or not."""

    @property
    def blind(self) -> bool:
        return not (self.model_visible or self.others_visible)


@dataclass(frozen=True)
class Vote:
    """All that one reader has said of one item."""

    item: str
    slide: str
    reader: str
    answers: dict[str, str]
    circumstances: Circumstances
    """Of the latest change."""
    blind: dict[str, str]
    """The reader's first blind answers, which later changes of mind leave alone."""
    check: bool
    """Whether the blind answers are to an item that was drawn at random."""
    informed: bool
    """Whether the reader has voted on it with the model or other votes in view."""
    since: str
    """The time of the first answer, in UTC."""

    @property
    def id(self) -> str:
        return f"{self.item}:{self.reader}"


@dataclass(frozen=True)
class Adjudication:
    """An item's final answers, which outrank the votes and leave them as they are."""

    item: str
    slide: str
    reader: str
    answers: dict[str, str]

    @property
    def id(self) -> str:
        return self.item


@dataclass(frozen=True)
class ReadingList:
    """The same items in the same order for several readers."""

    id: str
    name: str
    task: str
    items: tuple[str, ...]
    queue: Queue
    """The queue that the items were drawn from, which votes from the list record."""
