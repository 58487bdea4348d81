"""How long work tells of itself."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """`done` of `total` steps. A job with more to tell reports a subclass."""

    stage: str
    done: int
    total: int


type Report = Callable[[Progress], None]
"""Called between steps. It raises `Cancelled` to stop the work."""


def silent(progress: Progress) -> None:
    """The `Report` for work that nobody watches."""
