"""The photographs of one case, which share a gallery and a summary."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from histogui.results.results import Results


@dataclass(frozen=True)
class Album:
    case: str
    """By name."""
    fingerprints: tuple[str, ...]
    results: tuple[Results | None, ...]
    """Of each photograph, all from one model; None for one that has not been analysed."""
