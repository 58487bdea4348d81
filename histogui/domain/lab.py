"""The people and the material of a lab. A slide is known by its content's fingerprint."""

import unicodedata
from dataclasses import dataclass
from typing import Literal

from histogui.domain.task import Task

Side = Literal["train", "val", "test"]


@dataclass(frozen=True)
class Reader:
    id: str
    name: str


@dataclass(frozen=True)
class Case:
    id: str
    name: str
    stain: str = ""
    pooled: bool = False
    """Its slides are photographs of one specimen, with one gallery and one summary."""


@dataclass(frozen=True)
class Sameness:
    """The answer to "are these two readers, or these two cases, of one name the same?"."""

    first: str
    second: str
    same: bool

    @property
    def id(self) -> str:
        return f"{self.first}:{self.second}"


@dataclass(frozen=True)
class Location:
    """A path at which a slide was seen. Each workstation may have its own."""

    slide: str
    path: str

    @property
    def id(self) -> str:
        return f"{self.slide}:{self.path}"


@dataclass(frozen=True)
class _OnePerSlide:
    slide: str

    @property
    def id(self) -> str:
        return self.slide


@dataclass(frozen=True)
class Membership(_OnePerSlide):
    case: str


@dataclass(frozen=True)
class RecordedScale(_OnePerSlide):
    """A scale that a person gave, which outranks the file's."""

    mpp: float
    source: str
    """In words for a report: "entered by hand", or a camera preset's name."""


@dataclass(frozen=True)
class Placement(_OnePerSlide):
    """The side of every split that a slide is on, fixed when it is first used."""

    group: str
    """What model cards know its case by. Renaming the case does not change it."""
    side: Side


@dataclass(frozen=True)
class CameraPreset:
    """The scale of one microscope's camera at one objective."""

    name: str
    mpp: float

    @property
    def id(self) -> str:
        return name_key(self.name)


@dataclass(frozen=True)
class LabTask:
    """A task that is not built in, kept so that its votes can be read anywhere."""

    task: Task

    @property
    def id(self) -> str:
        return self.task.name


@dataclass(frozen=True)
class Erasure:
    """All that remains of what was erased: ids, which name nobody."""

    id: str
    cases: tuple[str, ...]
    slides: tuple[str, ...]


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, spacing or how accents are encoded."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
